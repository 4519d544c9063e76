// Runs one case at a time, and says how it ended.

const { isProxy } = require("node:util").types;
const { compileFunction } = require("node:vm");
const { Builder } = require("./builder.js");
const { isFault } = require("./faults.js");
const { Loader } = require("./loader.js");
const { outside } = require("./outside.js");
const { createProbes } = require("./probes.js");

/** @import { Bundle, Call, Ending } from "../protocol" */
/** @import { Prepared } from "./builder.js" */

/**
 * @typedef {object} Run
 * @property {Ending} ending
 * @property {unknown} value What was returned or thrown.
 * @property {boolean} [awaited]
 * @property {"sync" | "async"} [iterated] `value` is a list of what an iterator gave.
 * @property {boolean} [endless] The iterator was stopped.
 */

/** @typedef {{ before(prepared: Prepared): void, after(prepared: Prepared, run: Run): void }} Observer */

/** How the sandbox answers what got past `outside.js`. */
const REFUSALS = ["EACCES", "EPERM", "ENOSYS"];
/** `write/test.rs` has the same number. */
const MOST_YIELDS = 32;

class Session {
  /** A promise was rejected or a timer threw with nobody to hear it, which fails a test run. */
  stray = false;
  /** @type {Map<string, unknown>} */
  #exports = new Map();

  #isAbroad;

  /** @param {Bundle} bundle @param {boolean} isAbroad Modules load on another day, which shows the results that depend on that. */
  constructor(bundle, isAbroad) {
    this.#isAbroad = isAbroad;
    const { state, calls } = createProbes(bundle.probes);
    /** @type {typeof import("../virtual-world")} */
    const virtual = /** @type {any} */ ({});
    compileFunction(bundle.world, ["exports", "require"])(virtual, require);
    this.bundle = bundle;
    this.probes = state;
    this.flush = virtual.flush;
    this.world = new virtual.VirtualWorld();
    this.loader = new Loader(bundle, calls);
    this.builder = new Builder(bundle.apis, (file) => this.#exports.get(file) ?? this.#load(file));
    this.world.install();
    for (const event of ["unhandledRejection", "uncaughtException"]) process.on(event, () => (this.stray = true));
  }

  /** Loads a file for the first time. @param {string} file */
  async prepare(file) {
    await this.#asImport(() => this.loader.prepare(file));
    this.#load(file);
  }

  resetModules() {
    this.#exports.clear();
    return this.#asImport(() => this.loader.reset());
  }

  /** @param {string} file */
  #load(file) {
    const resume = this.#pause();
    try {
      this.#exports.set(file, this.loader.load(file));
      return this.#exports.get(file);
    } finally {
      resume();
    }
  }

  /** @param {() => Promise<void>} work */
  #asImport(work) {
    const resume = this.#pause();
    return work().finally(resume);
  }

  /** Modules load in the real world, as they do in a test. Gives the way back. */
  #pause() {
    const { watching } = outside;
    outside.watching = false;
    this.world.uninstall();
    if (this.#isAbroad) this.world.installClock();
    this.probes.fuel = 2 ** 30;
    return () => {
      this.probes.refuel();
      this.world.uninstall();
      this.world.install();
      outside.watching = watching;
    };
  }

  /** Gives a promise only where it must, since most cases are over in a microsecond. @param {Call} call @param {Observer} [observer] @returns {Run | Promise<Run>} */
  run(call, observer) {
    this.probes.reset();
    this.world.reset();
    this.stray = this.builder.failed = false;
    outside.ending = undefined;
    outside.watching = true;
    if (this.builder.waits(call)) return this.#runLater(call, observer);
    let prepared;
    try {
      prepared = this.builder.prepare(call);
    } catch (value) {
      return this.#conclude({ ending: "invalid", value });
    }
    return this.#call(prepared, observer);
  }

  /** @param {Call} call @param {Observer} [observer] */
  async #runLater(call, observer) {
    /** @type {Run | Promise<Run> | undefined} */
    let run;
    const refuse = () => (run ??= this.#conclude({ ending: "invalid", value: undefined }));
    // One that is ready only after its case has been given up must not run into another.
    this.builder.prepareThen(call, (prepared) => (run ??= this.#call(prepared, observer))).catch(refuse);
    await this.world.runUntil(() => run !== undefined).catch(() => (this.stray = true));
    return refuse();
  }

  /** @param {Prepared} prepared @param {Observer} [observer] @returns {Run | Promise<Run>} */
  #call(prepared, observer) {
    observer?.before(prepared);
    /** @type {Run} */
    const run = { ending: "returned", value: undefined };
    try {
      const value = (run.value = this.builder.invoke(prepared));
      // Looking into a proxy would run code that the test does not.
      if (typeof value === "object" && value !== null && !isProxy(value)) {
        run.awaited = typeof value.then === "function";
        if (isIterator(value)) run.iterated = Symbol.iterator in value ? "sync" : "async";
        if (run.iterated === "sync") run.value = drain(value, run);
      }
    } catch (error) {
      this.#threw(run, error);
    }
    if (!observer && !run.awaited && run.iterated !== "async" && this.world.timers.length === 0)
      return this.#conclude(run);
    return this.#settle(run, () => observer?.after(prepared, run));
  }

  /** @param {Run} run @param {() => void} observe */
  async #settle(run, observe) {
    try {
      if (run.awaited || run.iterated === "async") {
        const promise = run.awaited ? Promise.resolve(run.value) : drainAsync(/** @type {any} */ (run.value), run);
        run.ending = "unsettled";
        // A test looks at once, before other callbacks have run.
        promise.then(
          (value) => (Object.assign(run, { ending: "returned", value }), observe()),
          (error) => (this.#threw(run, error), observe()),
        );
        await this.world.runUntil(() => run.ending !== "unsettled");
        if (run.ending === "unsettled") observe();
      } else observe();
      await this.world.runUntil(() => false);
    } catch {
      this.stray = true;
    }
    return this.#conclude(run);
  }

  /** @param {Run} run @param {unknown} error */
  #threw(run, error) {
    run.ending = isFault(error) ? "crashed" : "threw";
    run.value = error;
    if (error instanceof Error && REFUSALS.includes(Reflect.get(error, "code"))) outside.ending ??= "escaped";
  }

  /** @param {Run} run */
  #conclude(run) {
    outside.watching = false;
    if (this.builder.failed || this.stray) run.ending = "invalid";
    else if (outside.ending) run.ending = outside.ending;
    else if (this.probes.fuel < 0) run.ending = "hung";
    return run;
  }
}

/** @param {any} value */
function isIterator(value) {
  return typeof value.next === "function" && (Symbol.iterator in value || Symbol.asyncIterator in value);
}

/** @param {Iterable<unknown>} iterator @param {Run} run */
function drain(iterator, run) {
  const items = [];
  for (const item of iterator) if ((run.endless = items.push(item) === MOST_YIELDS)) break;
  return items;
}

/** @param {AsyncIterable<unknown>} iterator @param {Run} run */
async function drainAsync(iterator, run) {
  const items = [];
  for await (const item of iterator) if ((run.endless = items.push(item) === MOST_YIELDS)) break;
  return items;
}

module.exports = { Session };
