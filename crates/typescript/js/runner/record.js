// Records all that a test can assert about one case.

const { snapshot, wellFormed } = require("./snapshot.js");

/** @import { Call, Tagged } from "../protocol" */
/** @import { Prepared } from "./builder.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session @param {Call} call */
async function record(session, call) {
  const take = (/** @type {unknown} */ value) => snapshot(value, session.bundle.classes);
  const state = (/** @type {Prepared} */ { receiver, args }) => ({ receiver: take(receiver), args: args.map(take) });
  let before = { receiver: take(undefined), args: /** @type {Tagged[]} */ ([]) };
  let after = before;
  /** @type {Tagged} */
  let value = null;
  await session.flush();
  const run = await session.run(call, {
    before: (prepared) => void (before = state(prepared)),
    after(prepared, { ending, value: result }) {
      if (ending !== "unsettled")
        value = result !== undefined && result === prepared.receiver ? { $this: null } : take(result);
      after = state(prepared);
    },
  });
  const { awaited = false, iterated = null } = run;
  // Without probes, a deliberate `TypeError` looks like the engine's.
  const ending = run.ending === "crashed" ? "threw" : run.ending;
  const stack = run.value instanceof Error ? wellFormed(run.value.stack) : "";
  return { outcome: { ending, value, awaited, iterated, before, after, virtual: session.world.used }, stack };
}

module.exports = { record };
