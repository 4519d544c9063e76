// What instrumented code calls: counters, comparisons and the fuel that ends an endless loop.

/** Thrown through the code under test to end a case. */
const STOP = Symbol("the case was stopped");
const FUEL = 50_000;
const MOST_HINTS = 48;

/** @typedef {string | number} Operand */

/** @param {number} size */
function createProbes(size) {
  const counts = new Int32Array(size);
  const touched = new Int32Array(size);
  /** For the outcome of a comparison that this case did not take: how near it came. */
  const distances = new Float64Array(size);
  /** The least distance of any case so far; 0 once the outcome has been taken. */
  const nearest = new Float64Array(size).fill(Infinity);

  const state = {
    counts,
    touched,
    distances,
    nearest,
    length: 0,
    fuel: FUEL,
    /** Operands of comparisons that have gone only one way, while they are wanted. @type {[Operand, Operand][] | undefined} */
    hints: undefined,
    reset() {
      for (let index = 0; index < state.length; index++) counts[touched[index]] = 0;
      state.length = 0;
      state.refuel();
    },
    refuel() {
      state.fuel = FUEL;
    },
  };

  /** @param {number} probe */
  function hit(probe) {
    if (counts[probe]++ === 0) {
      touched[state.length++] = probe;
      distances[probe ^ 1] = Infinity;
    }
    if (--state.fuel < 0) throw STOP;
  }

  /** A comparison has an even probe for true and the next for false. @param {number} site @param {boolean} result @param {unknown} a @param {unknown} b */
  function compared(site, result, a, b) {
    const taken = result ? site : site + 1;
    hit(taken);
    if (nearest[taken ^ 1] !== 0) distances[taken ^ 1] = Math.min(distances[taken ^ 1], distance(a, b));
    if (state.hints) note(state.hints, nearest[taken ^ 1] !== 0, counts[taken], a, b);
    return result;
  }

  /** The value under each `switch`. @type {unknown[]} */
  const subjects = [];

  /** @type {Record<string, (site: number, a: any, b: any) => unknown>} */
  const calls = {
    hit,
    branch: (site, test) => (hit(test ? site : site + 1), test),
    after: (_, value) => value,
    subject: (site, value) => (subjects[site] = value),
    label: (site, subject, value) => (compared(site, subjects[subject] === value, subjects[subject], value), value),
    same: (site, a, b) => compared(site, a === b, a, b),
    notSame: (site, a, b) => compared(site, a !== b, a, b),
    equal: (site, a, b) => compared(site, a == b, a, b),
    notEqual: (site, a, b) => compared(site, a != b, a, b),
    less: (site, a, b) => compared(site, a < b, a, b),
    atMost: (site, a, b) => compared(site, a <= b, a, b),
    greater: (site, a, b) => compared(site, a > b, a, b),
    atLeast: (site, a, b) => compared(site, a >= b, a, b),
  };
  return { state, calls };
}

/** Always above 0. @param {unknown} a @param {unknown} b */
function distance(a, b) {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) + 1 || Infinity;
  if (typeof a === "bigint" && typeof b === "bigint") return Math.abs(Number(a - b)) + 1;
  if (typeof a !== "string" || typeof b !== "string") return Infinity;
  let common = 0;
  while (common < a.length && a[common] === b[common]) common++;
  return a.length + b.length - 2 * common + 1;
}

/** @param {[Operand, Operand][]} hints @param {boolean} open @param {number} count @param {unknown} a @param {unknown} b */
function note(hints, open, count, a, b) {
  if (a === b || count > (open ? 3 : 1) || hints.length >= (open ? MOST_HINTS : MOST_HINTS / 4)) return;
  const [left, right] = [a, b].map((value) => (typeof value === "bigint" ? Number(value) : value));
  if (isOperand(right) && isOperand(left)) hints.push([left, right]);
}

/** @param {unknown} value @returns {value is Operand} */
function isOperand(value) {
  return typeof value === "string" ? value.length < 200 && !/\p{Surrogate}/u.test(value) : Number.isFinite(value);
}

module.exports = { STOP, createProbes };
