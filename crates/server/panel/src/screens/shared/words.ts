import type { Schemas } from "../../api/types";

/** The type check fails here when the server gains a word, or loses one. */
const all = <Word extends string>(words: Record<Word, 0>) => Object.keys(words) as Word[];

export const PRIORITIES = all<Schemas["Priority"]>({ high: 0, normal: 0, low: 0, off: 0 });
export const ORIGINS = all<Schemas["Origin"]>({ generated: 0, mutated: 0, imported: 0, minimised: 0 });
export const OUTCOMES = all<Schemas["Ending"]>({ ok: 0, threw: 0, timed_out: 0, crashed: 0 });
export const ORDERS = all<Schemas["SampleOrder"]>({ newest: 0, oldest: 0, smallest: 0, largest: 0, most_edges: 0 });
export const RELATIONS = all<Schemas["Relation"]>({ pattern: 0, ancestor: 0, coverage: 0 });
export const FINDING_KINDS = all<Schemas["FindingKind"]>({ crash: 0, bytecode: 0, jit: 0 });
export const FINDING_STATUSES = all<Schemas["FindingStatus"]>({
  new: 0,
  confirmed: 0,
  reported: 0,
  fixed: 0,
  ignored: 0,
});
export const PROPOSAL_STATES = all<Schemas["ProposalState"]>({
  pending: 0,
  stale: 0,
  accepted: 0,
  rejected: 0,
  withdrawn: 0,
  applied: 0,
});
export const GROUPINGS = all<Schemas["Grouping"]>({ folder: 0, file: 0, namespace: 0, function: 0 });
