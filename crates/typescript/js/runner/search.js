// Runs batches on instrumented code, and reports only the cases that did something new.

const { snapshot } = require("./snapshot.js");

/** @import { Call, Ending } from "../protocol" */
/** @import { Run, Session } from "./session.js" */

const now = performance.now.bind(performance);
/** A feature is a probe, with how often it was hit in its low bits. */
const COUNT_BITS = 3;
const BATCH_MILLISECONDS = 25;
/** Of processor time, which a batch reaches only if one of its calls is very slow. */
const SLOW_MICROSECONDS = 200_000;

class Search {
  /** The kinds of outcome that each function has had. @type {Map<string, Set<string>>} */
  #outcomes = new Map();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** The best grade of a case with each feature. */
    this.grades = new Uint8Array(session.bundle.probes << COUNT_BITS);
  }

  /** @param {Call[]} calls All of one function. @param {boolean} loose They break its types. */
  async batch(calls, loose) {
    const { session } = this;
    const outcomes = this.#outcomes.get(calls[0].api) ?? new Set();
    this.#outcomes.set(calls[0].api, outcomes);
    const deadline = now() + BATCH_MILLISECONDS;
    const usage = process.cpuUsage();
    const finds = [];
    let ran = 0;
    let late = false;
    while (ran < calls.length && !late) {
      const index = ran++;
      const started = session.run(calls[index]);
      const run = started instanceof Promise ? await started : started;
      late = (ran % 8 === 0 || run.ending === "hung") && now() > deadline;
      if (!this.#isNew(run, loose, outcomes)) continue;
      // Again and in peace, since callbacks that earlier cases left behind may have done it.
      const trace = await this.trace(calls[index], loose, (again) => this.#remember(again, loose, outcomes));
      finds.push([index, trace]);
    }
    session.probes.refuel();
    await session.flush();
    const { user, system } = process.cpuUsage(usage);
    return { ran, finds, slow: user + system > SLOW_MICROSECONDS };
  }

  /** @param {Call} call @param {boolean} loose @param {(run: Run) => void} [remember] */
  async trace(call, loose, remember) {
    const { probes, bundle } = this.session;
    probes.refuel();
    await this.session.flush();
    const hints = (probes.hints = remember && []);
    /** The hits that went into making the receiver and the arguments. @type {Map<number, number>} */
    const setUp = new Map();
    const before = () =>
      probes.touched.subarray(0, probes.length).forEach((probe) => setUp.set(probe, probes.counts[probe]));
    const run = await this.session.run(call, { before, after() {} });
    probes.hints = undefined;
    const grade = gradeOf(run.ending, loose);
    const touched = grade > 0 ? Array.from(probes.touched.subarray(0, probes.length)) : [];
    const features = touched.map((probe) => feature(probe, probes.counts[probe]));
    const nearer = touched
      .filter((probe) => this.#cameNearer(probe ^ 1))
      .map((probe) => [probe ^ 1, probes.distances[probe ^ 1]]);
    const direct = touched.filter((probe) => probes.counts[probe] !== setUp.get(probe));
    remember?.(run);
    probes.refuel();
    const value = remember && run.ending === "returned" ? snapshot(run.value, bundle.classes) : null;
    return { ending: run.ending, outcome: outcomeOf(run), grade, features, direct, nearer, hints: hints ?? [], value };
  }

  /** @param {number} probe */
  #cameNearer(probe) {
    const { distances, nearest, counts } = this.session.probes;
    // By a margin, or a number could creep towards its goal in endless steps.
    return distances[probe] < nearest[probe] * 0.98 && counts[probe] === 0;
  }

  /** @param {Run} run @param {boolean} loose @param {Set<string>} outcomes */
  #isNew(run, loose, outcomes) {
    const { touched, counts, length } = this.session.probes;
    if (!loose && !outcomes.has(outcomeOf(run))) return true;
    const grade = gradeOf(run.ending, loose);
    for (let index = 0; grade > 0 && index < length; index++) {
      const probe = touched[index];
      if (this.grades[feature(probe, counts[probe])] < grade || (!loose && this.#cameNearer(probe ^ 1))) return true;
    }
    return false;
  }

  /** @param {Run} run @param {boolean} loose @param {Set<string>} outcomes */
  #remember(run, loose, outcomes) {
    const { touched, counts, length, nearest, distances } = this.session.probes;
    if (!loose) outcomes.add(outcomeOf(run));
    const grade = gradeOf(run.ending, loose);
    for (const probe of touched.subarray(0, grade > 0 ? length : 0)) {
      const index = feature(probe, counts[probe]);
      this.grades[index] = Math.max(this.grades[index], grade);
      if (loose) continue;
      nearest[probe] = 0;
      if (this.#cameNearer(probe ^ 1)) nearest[probe ^ 1] = distances[probe ^ 1];
    }
  }
}

/** @param {number} probe @param {number} count */
function feature(probe, count) {
  return (probe << COUNT_BITS) | (count < 4 ? count - 1 : Math.min(32 - Math.clz32(count), 5));
}

/** How good a test the case makes. At 0 its coverage does not count. @param {Ending} ending @param {boolean} loose */
function gradeOf(ending, loose) {
  if (ending === "crashed") return 1;
  if (ending !== "returned" && ending !== "threw") return 0;
  return loose ? 2 : 3;
}

/** @param {Run} run */
function outcomeOf({ ending, value }) {
  return ending !== "returned" ? ending : value === null ? "null" : typeof value;
}

module.exports = { Search };
