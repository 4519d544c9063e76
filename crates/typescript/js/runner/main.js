// The confined process that runs a project's code. It reads requests on descriptor 3 and answers on 4.

const { readFileSync } = require("node:fs");
const { serve } = require("../channel.js");
const { watchErrors } = require("./faults.js");
const { watchOutside } = require("./outside.js");
const { STOP } = require("./probes.js");
const { record } = require("./record.js");
const { Search } = require("./search.js");
const { Session } = require("./session.js");
const { wellFormed } = require("./snapshot.js");

/** @import { Bundle, Call } from "../protocol" */
/** @typedef {{ calls: Call[], loose: boolean, fresh: boolean }} Request */

/** @type {Bundle} */
const bundle = JSON.parse(readFileSync(process.argv[2], "utf8"));
const exit = process.exit.bind(process);
watchOutside(bundle.variables);
watchErrors();
for (const name of /** @type {const} */ (["log", "info", "warn", "error", "debug", "trace", "table", "dir"])) {
  console[name] = () => undefined;
}
const session = new Session(bundle, process.argv[3] === "abroad");
const search = new Search(session);

/** @template T @param {Request} request @param {(call: Call) => Promise<T>} run */
async function each({ calls, fresh }, run) {
  const answers = [];
  for (const call of calls) {
    if (fresh) await session.resetModules();
    answers.push(await run(call));
  }
  return answers;
}

void serve(3, 4, {
  /** @param {{ file: string }} request */
  async load({ file }) {
    const { probes } = session;
    probes.reset();
    try {
      await session.prepare(file);
      return { probes: Array.from(probes.touched.subarray(0, probes.length)) };
    } catch (error) {
      return { probes: [], error: error === STOP ? "it calls process.exit" : wellFormed(error).split("\n")[0] };
    }
  },
  /** @param {Request} request */
  search: ({ calls, loose }) => search.batch(calls, loose),
  /** @param {Request} request */
  trace: (request) => each(request, (call) => search.trace(call, false)),
  /** @param {Request} request */
  record: (request) => each(request, (call) => record(session, call)),
}).then(() => exit());
