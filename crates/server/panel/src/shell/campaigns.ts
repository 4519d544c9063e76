import { useRead } from "../api/hooks";

export function useCampaignNames(): string[] {
  return useRead("list_campaigns", { limit: 1000 }).data?.items.map(({ name }) => name) ?? [];
}
