import type { ReactNode } from "react";
import { key } from "../api/session";
import { createSavedStore, useStore } from "../ui/store";
import { isEqual, merge, type Json } from "./json";

interface Stored {
  version: string | number;
  value: Json | undefined;
}

/** Unsaved edits by name, with what they began from. They last as long as the browser's tab. */
const drafts = createSavedStore<Record<string, { base: Stored; value?: Json } | undefined>>(
  sessionStorage,
  "drafts",
  {},
);
key.subscribe(() => key.get() ?? drafts.set({}));

export type Draft = ReturnType<typeof useDraft>;

/** Edits to something that others may change on the server meanwhile. */
export function useDraft(name: string, stored: Stored) {
  const saved = useStore(drafts)[name];
  const draft = saved && !isSame(saved.value, stored.value) ? saved : undefined;
  const base = draft && !isSame(draft.base.value, stored.value) ? draft.base : stored;
  const keep = (base: Stored, value: Json | undefined) =>
    drafts.set({ ...drafts.get(), [name]: isSame(base.value, value) ? undefined : { base, value } });
  return {
    value: draft ? draft.value : stored.value,
    base,
    isChanged: draft !== undefined,
    isOutdated: base !== stored,
    set: (value: Json | undefined) => keep(base, value),
    discard: () => keep(stored, stored.value),
    /** Whatever was edited since this value was sent stays a draft. */
    markSaved: () => keep({ ...base, value: draft?.value }, (drafts.get()[name] ?? draft)?.value),
    rebase: () => keep(stored, merge(base.value, draft?.value, stored.value)),
  };
}

const isSame = (a: Json | undefined, b: Json | undefined) => isEqual(a ?? {}, b ?? {});

/** Shows the other change, and lets the user settle it. */
export function Conflict({ draft, what, children }: { draft: Draft; what: string; children: ReactNode }) {
  if (!draft.isOutdated) return null;
  return (
    <div className="notice caution stack" role="alert">
      <div className="row">
        <strong className="grow">Someone else has changed {what} since you began. Theirs:</strong>
        <button onClick={draft.rebase}>Put my changes on top</button>
        <button onClick={draft.discard}>Discard mine</button>
      </div>
      {children}
    </div>
  );
}
