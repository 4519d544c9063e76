// Records all that a test can assert about one case.

const { setTimeout: sleep } = require("node:timers/promises");
const { snapshot, wellFormed } = require("./snapshot.js");

/** @import { Call, Tagged } from "../protocol" */
/** @import { Prepared } from "./builder.js" */
/** @import { Session } from "./session.js" */

const GRACE_MILLISECONDS = 30;
const countRealWork = () => process.getActiveResourcesInfo().filter((kind) => kind !== "Immediate").length;

/** @param {Session} session @param {Call} call */
async function record(session, call) {
  const take = (/** @type {unknown} */ value) => snapshot(value, session.bundle.classes);
  const state = (/** @type {Prepared} */ { receiver, args }) => ({ receiver: take(receiver), args: args.map(take) });
  let before = { receiver: take(undefined), args: /** @type {Tagged[]} */ ([]) };
  let after = before;
  /** @type {Tagged} */
  let value = null;
  await session.flush();
  const realWork = countRealWork();
  const run = await session.run(call, {
    before: (prepared) => void (before = state(prepared)),
    after(prepared, { ending, value: result }) {
      if (ending !== "unsettled")
        value = result !== undefined && result === prepared.receiver ? { $this: null } : take(result);
      after = state(prepared);
    },
  });
  // A real timer would go on where nobody watches, and Node.js's own threads may yet settle a promise.
  const leavesWork = countRealWork() > realWork;
  if (run.ending === "unsettled") await sleep(GRACE_MILLISECONDS);
  const { awaited = false, iterated = null, endless = false } = run;
  // To a test, a crash is an error like any other.
  const ending = leavesWork ? "escaped" : run.ending === "crashed" ? "threw" : run.ending;
  const stack = run.value instanceof Error ? wellFormed(run.value.stack) : "";
  return { outcome: { ending, value, awaited, iterated, endless, before, after, virtual: session.world.used }, stack };
}

module.exports = { record };
