import { useCampaign } from "../../api/session";
import type { Result } from "../../api/types";
import { useDraft } from "../../forms/draft";
import { asObject } from "../../forms/json";

/** The user's edits to the configuration, and the file that they amount to. */
export function useConfigDraft(inForce: Result<"get_config"> | undefined) {
  const draft = useDraft(`configuration of ${useCampaign()}`, {
    version: inForce?.revision ?? 0,
    value: asObject(inForce?.config),
  });
  return { draft, source: { name: "the panel's edits", text: JSON.stringify(draft.value ?? {}) } };
}
