import { useState } from "react";
import type { Schemas } from "../../api/types";
import type { Draft } from "../../forms/draft";
import { Ask } from "../../ui/actions";
import { Field, Text } from "../../ui/controls";

/** For a key that may not make the change itself. */
export function Propose({ change, draft }: { change: Schemas["ProposedChange"]; draft: Draft }) {
  const [reason, setReason] = useState("");
  return (
    <Ask
      primary
      title="Propose"
      verb="Leave for review"
      disabled={!draft.isChanged || draft.isOutdated}
      operation="propose"
      request={{ change, reason }}
      onDone={draft.discard}
      done="It waits for review."
    >
      <Field label="Reason">
        <Text required value={reason} onChange={setReason} />
      </Field>
    </Ask>
  );
}
