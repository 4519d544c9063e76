// Makes the kept cases again in the caller's process, for `threads = 0`.

const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");
const { VENDOR } = require("./binary.js");

/** @import { Bundle } from "../../crates/typescript/js/protocol" */
/** @import { Result, Results } from "./types" */

/** @param {Bundle} bundle @param {Results[]} results Changed in place. */
async function revive(bundle, results) {
  /** @type {typeof import("../../crates/typescript/js/runner/builder.js")} */
  const { Builder } = require(path.join(VENDOR, "builder.js"));
  /** @type {typeof import("../../crates/typescript/js/virtual-world")} */
  const virtual = /** @type {any} */ ({});
  compileFunction(bundle.world, ["exports", "require"])(virtual, require);
  const builder = new Builder(bundle.apis, await loaderFor(bundle, results));

  /** @param {Result} pair */
  const replay = async (pair) => {
    try {
      // In a list, since a class of the project's may have a `then`.
      const [result] = await builder.prepareThen(pair.call, (prepared) => [builder.invoke(prepared)]);
      pair.result = result instanceof Promise ? await result : result;
    } catch (error) {
      pair.result = error;
    }
    // Made again, since the call may have changed the first ones.
    const { receiver, args } = await builder.prepareThen(pair.call, (prepared) => prepared);
    pair.args = args;
    if (receiver !== undefined) pair.instance = receiver;
  };
  for (const pair of results.flatMap((entry) => entry.results)) {
    if (pair.bug === "hang" || pair.bug === "neverSettles") continue;
    await (pair.virtual ? virtual.inVirtualWorld(() => replay(pair)) : replay(pair));
  }
}

/**
 * The caller's own classes are those of the build, so it is used if there is one.
 * @param {Bundle} bundle @param {Results[]} results @returns {Promise<(file: string) => unknown>}
 */
async function loaderFor(bundle, results) {
  const calls = JSON.stringify(results.flatMap((entry) => entry.results.map((pair) => pair.call)));
  const called = bundle.apis.filter((api) => api.source && calls.includes(JSON.stringify(api.key)));
  const files = [...new Set(called.map((api) => api.file))];
  if (files.every((file) => /\.[cm]?js$/.test(bundle.modules[file].built))) {
    const built = new Map();
    for (const file of files) {
      const name = bundle.modules[file].built;
      const namespace = await import(pathToFileURL(name).href);
      built.set(file, require.cache[name]?.exports ?? namespace);
    }
    return (file) => built.get(file);
  }
  /** @type {typeof import("../../crates/typescript/js/runner/loader.js")} */
  const { Loader } = require(path.join(VENDOR, "loader.js"));
  const loader = new Loader(bundle);
  for (const file of files) await loader.prepare(file);
  return (file) => loader.load(file);
}

module.exports = { revive };
