import { useCampaign } from "../api/session";

export function campaignPath(campaign: string, rest = "", query: Record<string, string> = {}): string {
  const search = String(new URLSearchParams(query));
  return `/c/${encodeURIComponent(campaign)}${rest}${search && `?${search}`}`;
}

/** Makes the URLs of the screens of the campaign in view. */
export function usePath() {
  const campaign = useCampaign();
  return (rest: string, query?: Record<string, string>) => campaignPath(campaign, rest, query);
}
