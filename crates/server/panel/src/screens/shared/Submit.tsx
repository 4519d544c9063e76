import { useState } from "react";
import { queries, useAction } from "../../api/hooks";
import type { Operation, Request, Schemas } from "../../api/types";
import type { Draft } from "../../forms/draft";
import { Ask } from "../../ui/actions";
import { Field, Text } from "../../ui/controls";
import { useShortcut } from "../../ui/hooks";
import { announce } from "../../ui/Toasts";

interface Props<O extends Operation> {
  draft: Draft;
  verb: string;
  operation: O;
  request: Request<O>;
  /** The operation that reads what this one changes. */
  reader: Operation;
  done: string;
  /** The same change, for a key that may only propose it. */
  proposal?: Schemas["ProposedChange"];
}

/** The buttons that end a draft. */
export function Submit<O extends Operation>({ draft, verb, operation, request, reader, done, proposal }: Props<O>) {
  const action = useAction(operation);
  const [reason, setReason] = useState("");
  const isReady = draft.isChanged && !draft.isOutdated && !action.isPending;
  const save = () => {
    if (!isReady || !action.isAllowed) return;
    // The draft stays until the new version is read, or the old one would show for a moment.
    action.start(request, () => {
      void queries.refetchQueries({ queryKey: [reader], type: "active" }, { cancelRefetch: false }).then(() => {
        draft.markSaved();
        announce(done);
      });
    });
  };
  useShortcut("Mod+s", save);

  return (
    <>
      <button disabled={!draft.isChanged} onClick={draft.discard}>
        Discard
      </button>
      {action.isAllowed && (
        <button className="primary" title="Ctrl S" disabled={!isReady} onClick={save}>
          {verb}
        </button>
      )}
      {!action.isAllowed && proposal && (
        <Ask
          primary
          title="Propose"
          verb="Leave for review"
          disabled={!isReady}
          operation="propose"
          request={{ change: proposal, reason }}
          onDone={draft.discard}
          done="It waits for review."
        >
          <Field label="Reason">
            <Text required value={reason} onChange={setReason} />
          </Field>
        </Ask>
      )}
    </>
  );
}
