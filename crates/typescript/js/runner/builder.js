// Makes live values and calls out of their tagged form.

/** @import { Api, Call, Callback, Tagged } from "../protocol" */

/** @typedef {{ api: Api & { keys: PropertyKey[] }, receiver: any, args: any[] }} Prepared */

const WELL_KNOWN = /^\[Symbol\.(\w+)\]$/;

class Builder {
  /** A call that was meant to make an argument did not. */
  failed = false;
  /** What `prepareThen` has made ahead, by the content of its `$call` or `$after`. @type {WeakMap<object, unknown>} */
  #ahead = new WeakMap();
  #hasAwaited;

  /** @param {Api[]} apis @param {(file: string) => any} load */
  constructor(apis, load) {
    this.apis = new Map(apis.map((api) => [api.key, { ...api, keys: api.path.map(keyOf) }]));
    this.load = load;
    this.#hasAwaited = apis.some((api) => api.awaited);
  }

  /** Whether a call needs `prepareThen`. @param {any} part A call, or a part of one. @returns {boolean} */
  waits(part) {
    if (!this.#hasAwaited || typeof part !== "object" || part === null) return false;
    return (
      (part.$call && this.apis.get(part.$call.api)?.awaited) || Object.values(part).some((inner) => this.waits(inner))
    );
  }

  /** Makes a call's receiver and arguments. @param {Call} call @param {unknown} [self] @returns {Prepared} */
  prepare(call, self) {
    const receiver = call.receiver === undefined ? undefined : this.build(call.receiver, self);
    return this.#prepareOn(receiver, call, self);
  }

  /**
   * Like `prepare`, where that takes `await`. It waits just as often as a test, since other work goes on meanwhile.
   * @template T @param {Call} call @param {(prepared: Prepared) => T} next
   */
  async prepareThen(call, next) {
    const work = this.#prepareAhead(call, undefined);
    let step = work.next();
    while (!step.done) step = work.next(await step.value);
    return next(step.value);
  }

  /** @param {Call} call @param {unknown} self @returns {Generator<unknown, Prepared>} */
  *#prepareAhead(call, self) {
    yield* this.#makeAhead(call.receiver, self);
    const receiver = call.receiver === undefined ? undefined : this.build(call.receiver, self);
    yield* this.#makeAhead(call.args, receiver ?? self);
    return this.#prepareOn(receiver, call, self);
  }

  /** Makes the calls within a value in order, and yields each promise to await. @param {any} value @param {unknown} self @returns {Generator<unknown, void>} */
  *#makeAhead(value, self) {
    if (typeof value !== "object" || value === null || value.$function) return;
    if (value.$call) {
      const prepared = yield* this.#prepareAhead(value.$call, self);
      const result = this.invoke(prepared);
      this.#ahead.set(value.$call, prepared.api.awaited ? yield result : result);
    } else if (value.$after) {
      yield* this.#makeAhead(value.$after.object, self);
      const object = this.build(value.$after.object, self);
      yield* this.#makeAhead(value.$after.steps, object);
      this.#ahead.set(value.$after, object);
    } else for (const inner of Object.values(value)) yield* this.#makeAhead(inner, self);
  }

  /** @param {unknown} receiver @param {Call} call @param {unknown} self @returns {Prepared} */
  #prepareOn(receiver, call, self) {
    const api = this.apis.get(call.api);
    if (!api) throw new ReferenceError(`${call.api} no longer exists`);
    return { api, receiver, args: call.args.map((argument) => this.build(argument, receiver ?? self)) };
  }

  /** @param {Prepared} prepared */
  invoke({ api, receiver, args }) {
    const { form, keys: path, file, source } = api;
    if (form === "invoke") return receiver(...args);
    let owner = receiver ?? (source ? this.load(file) : file ? require(file) : globalThis);
    for (let step = 0; step < path.length - 1; step++) owner = owner[path[step]];
    const name = path[path.length - 1];
    switch (form) {
      case "constructor":
        return new owner[name](...args);
      case "constant":
      case "getter":
        return owner[name];
      case "setter":
      case "field":
        return void (owner[name] = args[0]);
      default:
        return Reflect.apply(owner[name], receiver || path.length > 1 ? owner : undefined, args);
    }
  }

  /** @param {Tagged} value @param {unknown} self What `$this` stands for. @returns {any} */
  build(value, self) {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((element) => this.build(element, self));
    /** @type {Record<string, unknown>} */
    const object = {};
    for (const key in value) {
      if (key[0] === "$" && key[1] !== "$") return this.#tagged(key, value[key], self);
      object[key[0] === "$" ? key.slice(1) : key] = this.build(value[key], self);
    }
    return object;
  }

  /** @param {string} tag @param {any} content @param {unknown} self @returns {unknown} */
  #tagged(tag, content, self) {
    switch (tag) {
      case "$undefined":
        return undefined;
      case "$number":
        return Number(content);
      case "$bigint":
        return BigInt(content);
      case "$utf16":
        return String.fromCharCode(...content);
      case "$symbol":
        return Symbol(content);
      case "$date":
        return new Date(this.build(content, self));
      case "$regexp":
        return new RegExp(content[0], content[1]);
      case "$map":
        return new Map(this.build(content, self));
      case "$set":
        return new Set(this.build(content, self));
      case "$bytes":
        return bytes(content[0], this.build(content[1], self));
      case "$error":
        return new (Reflect.get(globalThis, content.name))(content.message);
      case "$iterator":
        return (content.async ? yieldAsync : yieldEach)(this.build(content.items, self));
      case "$resolved":
        return Promise.resolve(this.build(content, self));
      case "$rejected":
        return Promise.reject(this.build(content, self));
      case "$function":
        return this.#callback(content, self);
      case "$this":
        return self ?? this.#fail();
      case "$call":
        return (this.#ahead.has(content) ? this.#ahead.get(content) : this.#nested(content, self)) ?? this.#fail();
      case "$after": {
        if (this.#ahead.has(content)) return this.#ahead.get(content);
        const object = this.build(content.object, self);
        for (const step of content.steps) this.#nested(step.$call, object);
        return object;
      }
      default:
        return this.#fail();
    }
  }

  /** @param {Call} call @param {unknown} self */
  #nested(call, self) {
    try {
      const prepared = this.prepare(call, self);
      return prepared.api.awaited ? this.#fail() : this.invoke(prepared);
    } catch {
      return this.#fail();
    }
  }

  /** @returns {never} */
  #fail() {
    this.failed = true;
    throw "an argument could not be made";
  }

  /** @param {Callback} callback @param {unknown} self */
  #callback({ does, key, async }, self) {
    const read = (/** @type {any} */ argument) => (key === undefined ? argument : (argument ?? this.#fail())[key]);
    const body = this.#behaviour(does, read, self);
    return async ? async (/** @type {unknown[]} */ ...args) => body(...args) : body;
  }

  /**
   * Each has the parameters that a test spells, since code may look at `length`.
   * @param {Callback["does"]} does @param {(argument: any) => any} read @param {unknown} self
   * @returns {(...args: any[]) => unknown}
   */
  #behaviour(does, read, self) {
    if ("return" in does) return () => this.build(does.return, self);
    if ("argument" in does) return does.argument === 0 ? (a) => read(a) : (_, b) => read(b);
    if ("compare" in does) return (a, b) => (read(a) < read(b) ? -does.compare : read(a) > read(b) ? does.compare : 0);
    if ("above" in does) return (a) => read(a) > this.build(does.above, self);
    if ("equal" in does) return (a) => read(a) === this.build(does.equal, self);
    if ("assign" in does) {
      const [key, value] = does.assign;
      return (a) => void ((Object(a) === a && Reflect.set(a, key, this.build(value, self))) || this.#fail());
    }
    if ("invoke" in does) {
      const [position, value] = does.invoke;
      const call = (/** @type {unknown} */ given) =>
        typeof given === "function" ? given(this.build(value, self)) : this.#fail();
      return position === 0 ? (a) => call(a) : (_, b) => call(b);
    }
    return () => {
      throw new Error(does.throw);
    };
  }
}

/** @param {string} name @returns {PropertyKey} */
function keyOf(name) {
  const symbol = WELL_KNOWN.exec(name)?.[1];
  return symbol ? Reflect.get(Symbol, symbol) : name;
}

/** @param {unknown[]} items */
function* yieldEach(items) {
  yield* items;
}

/** @param {unknown[]} items */
async function* yieldAsync(items) {
  yield* items;
}

/** @param {string} kind @param {number[]} elements */
function bytes(kind, elements) {
  if (kind === "ArrayBuffer") return Uint8Array.from(elements).buffer;
  return Reflect.get(globalThis, kind).from(kind.startsWith("Big") ? elements.map(BigInt) : elements);
}

module.exports = { Builder };
