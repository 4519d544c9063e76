// Runs a program once in each tier, and prints the values that it computes. `engine` says how to reach the tiers.
(function (engine, aliasesFloats, makeProgram) {
  "use strict";
  // Past this many values in a round, only their digest is printed.
  const LINES = 1500, KEYS = 12, DEPTH = 2, LETTERS = 80;
  const { apply, ownKeys, getOwnPropertyDescriptor: property, defineProperty, construct } = Reflect;
  const { isArray } = Array, { isView } = ArrayBuffer, { is } = Object, { imul } = Math, quote = JSON.stringify;
  const method = (original) => (self, ...values) => apply(original, self, values);
  const slice = method(String.prototype.slice), includes = method(String.prototype.includes);
  const code = method(String.prototype.charCodeAt), text = String, realm = globalThis, print = engine.print;

  // Time, randomness and the collector.
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const now = (Date.now = () => 1e12), RealDate = Date;
  realm.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    __proto__: null,
    apply: () => text(new RealDate(now())),
    construct: (target, values, heir) => construct(target, values.length ? values : [now()], heir),
  });
  for (const name of ["performance", "Temporal"]) delete realm[name];
  if (realm.WeakRef) WeakRef.prototype.deref = () => undefined;
  if (realm.FinalizationRegistry) FinalizationRegistry.prototype.register = () => undefined;
  Error.stackTraceLimit = 0;

  // The bits of a NaN are the engine's choice, and show when a float's bytes are read as something else.
  if (aliasesFloats) {
    for (const bits of [16, 32, 64]) {
      const set = DataView.prototype["setFloat" + bits];
      if (!set) continue;
      realm[`Float${bits}Array`] = bits === 16 ? Int16Array : Int32Array;
      DataView.prototype["setFloat" + bits] = function (offset, value, order) {
        value = +value;
        return apply(set, this, [offset, value === value ? value : 0, order]);
      };
    }
  }

  function describe(value, depth) {
    if (typeof value === "string") return quote(slice(value, 0, LETTERS)) + (value.length > LETTERS ? value.length : "");
    if (typeof value === "bigint") return slice(text(value), 0, LETTERS) + "n";
    if (typeof value === "symbol") return quote(text(value));
    if (typeof value === "function") return "function";
    if (typeof value !== "object" || value === null) return is(value, -0) ? "-0" : text(value);
    if (depth === 0) return "{..}";
    // Listing the keys of a long array would take longer than the program.
    const keys = isArray(value) || isView(value) ? ["length", 0, 1, 2, 3, 4, 5, 6, 7] : ownKeys(value);
    let fields = "";
    for (let index = 0; index < keys.length && index < KEYS; index++) {
      const key = keys[index], found = key !== "stack" && key !== "message" && property(value, key);
      if (found) fields += ` ${describe(key)}: ${describe(found.value, depth - 1)}`;
    }
    return `{${fields} }`;
  }

  let log = "", lines = 0, digest = 0, busy = false, tier = null, inRound = false;

  function see(site, value) {
    // The traps of a proxy run while it is described.
    if (busy) return value;
    busy = true;
    let line = `${site}\t${typeof value}\t`;
    try {
      line += describe(value, lines < LINES ? DEPTH : 0);
    } catch (error) {
      line += "unreadable";
    }
    busy = false;
    if (lines++ < LINES) log += `\n${line}`;
    else for (let index = 0; index < line.length; index++) digest = (imul(digest, 31) + code(line, index)) | 0;
    // What the program declares follows it into the tier.
    if (typeof value === "function" && lines < LINES) {
      engine.prepare(value);
      if (tier) tier.enter(value);
    }
    if (!inRound) flush();
    return value;
  }

  // The wording of a message is the engine's choice, and so is the depth at which the stack overflows.
  function caught(site, error) {
    try {
      const message = property(error, "message").value;
      if (includes(message, "stack size") || includes(message, "stack overflow") || includes(message, "recursion")) print("!overflow");
      defineProperty(error, "message", { __proto__: null, value: "" });
    } catch (notAnError) {}
    see(site, error);
  }

  function flush() {
    if (log) print(log);
    log = "";
  }

  function written(...values) {
    for (let index = 0; index < values.length; index++) see("print", values[index]);
  }

  const program = makeProgram(see, caught, written, { log: written });
  function round(name, next) {
    tier = next;
    engine.prepare(program);
    if (tier) tier.enter(program);
    // This call returns at once, so that the tier is asked for before anything can make the program leave it.
    apply(program, realm, [true]);
    print(`#${name}`);
    if (tier && tier.confirm(program)) print(`!in ${name}`);
    inRound = true;
    try {
      apply(program, realm, [false]);
    } catch (error) {
      caught("uncaught", error);
    }
    if (lines > LINES) log += `\ndigest of the rest\tvalue\t${digest}`;
    flush();
    (inRound = false), (lines = 0), (digest = 0);
  }

  for (const own of [see, caught, describe, round]) engine.exclude(own);
  round("the first run", null);
  if (!engine.tiers.length) round("the second run", null);
  for (let index = 0; index < engine.tiers.length; index++) round(engine.tiers[index].name, engine.tiers[index]);
  tier = null;
  print("#a promise job");
})
