// Runs the binary for `fuzz()`.

const { once } = require("node:events");
const fs = require("node:fs/promises");
const os = require("node:os");
const path = require("node:path");
const { createInterface } = require("node:readline");
const { start } = require("./binary.js");
const { revive } = require("./live.js");

/** @import { Results } from "./types" */

/** @param {Record<string, unknown>} flags @param {Results[]} resultsOut */
async function run(flags, resultsOut) {
  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), "espalier-"));
  const bundle = flags.threads === 0 ? path.join(scratch, "bundle.json") : undefined;
  const first = resultsOut.length;
  try {
    const results = await search({ ...flags, bundle }, (found) => resultsOut.push(...found));
    if (bundle) await revive(JSON.parse(await fs.readFile(bundle, "utf8")), results);
    resultsOut.splice(first, Infinity, ...results);
    return results;
  } finally {
    await fs.rm(scratch, { recursive: true });
  }
}

/** Each line of output is a find, but the last, which is the results. @param {Record<string, unknown>} flags @param {(found: Results[]) => void} onFind */
async function search(flags, onFind) {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const args = given.map(([name, value]) => `--${name}=${value instanceof RegExp ? value.source : value}`);
  const child = start([...args, "--json", "--stream"], ["ignore", "pipe", "inherit"]);
  let last;
  createInterface(/** @type {NodeJS.ReadableStream} */ (child.stdout)).on("line", (line) => {
    last = JSON.parse(line);
    if (Array.isArray(last)) onFind(last);
  });
  const [status, signal] = await once(child, "close");
  if (status !== 0) throw new Error(Object(last).error ?? `Espalier ended with ${signal ?? status}`);
  return /** @type {Results[]} */ (last ?? []);
}

module.exports = { run };
