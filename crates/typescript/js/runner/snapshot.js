// Writes a live value in its tagged form.

const { types } = require("node:util");

/** @import { ClassView, Tagged } from "../protocol" */

const MOST_VALUES = 3000;
const MOST_DEPTH = 24;
const MOST_CHARACTERS = 20000;
const LONE_SURROGATE = /\p{Surrogate}/u;
const ERROR_KEYS = ["name", "message", "stack"];
const TOO_LARGE = { $opaque: "large" };

class Snapshot {
  #left = MOST_VALUES;
  /** Where the enclosing objects and all instances so far were met. @type {Map<object, string[]>} */
  #places = new Map();

  /** @param {Record<string, ClassView>} classes */
  constructor(classes) {
    this.classes = classes;
  }

  /** @param {any} value @param {string[]} path @returns {Tagged} */
  of(value, path) {
    if (this.#left-- <= 0 || path.length > MOST_DEPTH) return TOO_LARGE;
    switch (typeof value) {
      case "undefined":
        return { $undefined: null };
      case "number":
        return Object.is(value, -0) ? { $number: "-0" } : Number.isFinite(value) ? value : { $number: String(value) };
      case "bigint":
        return { $bigint: String(value) };
      case "string":
        if (value.length > MOST_CHARACTERS) return TOO_LARGE;
        return LONE_SURROGATE.test(value) ? { $utf16: value.split("").map((unit) => unit.charCodeAt(0)) } : value;
      case "symbol":
        return { $symbol: wellFormed(value.description ?? "") };
      case "function":
        return { $opaque: "function" };
      case "boolean":
        return value;
    }
    if (value === null) return null;
    if (types.isProxy(value)) return { $opaque: "object" };
    const place = this.#places.get(value);
    if (place) return { $ref: place };
    this.#places.set(value, path);
    const tagged = this.#object(value, path);
    if (!(typeof tagged === "object" && tagged && "$class" in tagged)) this.#places.delete(value);
    return tagged;
  }

  /** @param {any} value @param {string[]} path @returns {Tagged} */
  #object(value, path) {
    const prototype = Object.getPrototypeOf(value);
    const name = wellFormed(prototype?.constructor?.name ?? "");
    const list = (/** @type {Iterable<unknown>} */ items) =>
      Array.from(items, (item, index) => this.of(item, [...path, `${index}`]));
    if ((Array.isArray(value) || ArrayBuffer.isView(value) ? Reflect.get(value, "length") : 0) > this.#left)
      return TOO_LARGE;
    if (types.isTypedArray(value) && name in globalThis) return { $bytes: [name, list(value)] };
    if (prototype === ArrayBuffer.prototype)
      return value.byteLength > this.#left ? TOO_LARGE : { $bytes: [name, list(new Uint8Array(value))] };
    if (types.isNativeError(value)) {
      const others = Object.keys(value).filter((key) => !ERROR_KEYS.includes(key) && !LONE_SURROGATE.test(key));
      const details = this.#fields(value, others, path);
      return { $error: { name: wellFormed(value.name), message: wellFormed(value.message), details } };
    }
    if (types.isPromise(value)) return { $opaque: "object" };
    const keys = Object.keys(value);
    const hasSymbols = Object.getOwnPropertySymbols(value).length > 0;
    // Indices come first, so a hole or another property shows in the count or in the last key.
    const isDense = () => keys.length === value.length && (keys.at(-1) ?? "-1") === String(keys.length - 1);
    if (prototype === Array.prototype && !hasSymbols && isDense()) return list(value);
    if (keys.length === 0) {
      if (prototype === Date.prototype) return { $date: this.of(value.getTime(), path) };
      if (prototype === RegExp.prototype) return { $regexp: [wellFormed(value.source), value.flags] };
      if (prototype === Set.prototype) return value.size > this.#left ? TOO_LARGE : { $set: list(value) };
      if (prototype === Map.prototype) {
        if (value.size > this.#left) return TOO_LARGE;
        return { $map: Array.from(value, (/** @type {unknown[]} */ entry) => list(entry)) };
      }
    }

    if (Array.isArray(value)) keys.push("length");
    // What a class shows through getters is often all that can be seen of its state.
    if (path.length <= 1 && Object.hasOwn(this.classes, name)) keys.unshift(...this.classes[name].getters);
    if (keys.length > MOST_VALUES || keys.some((key) => LONE_SURROGATE.test(key))) return TOO_LARGE;
    const fields = this.#fields(value, keys, path);
    return prototype !== Object.prototype || hasSymbols ? { $class: name, ...fields } : fields;
  }

  /** @param {any} value @param {string[]} keys @param {string[]} path */
  #fields(value, keys, path) {
    /** @type {Record<string, Tagged>} */
    const fields = Object.create(null);
    for (const key of new Set(keys)) {
      try {
        fields[key[0] === "$" ? `$${key}` : key] = this.of(value[key], [...path, key]);
      } catch {
        // A getter that throws has no value to record.
      }
    }
    return fields;
  }
}

/** @param {unknown} text */
function wellFormed(text) {
  return Buffer.from(String(text)).toString("utf8", 0, MOST_CHARACTERS);
}

/** @param {unknown} value @param {Record<string, ClassView>} classes */
function snapshot(value, classes) {
  try {
    return new Snapshot(classes).of(value, []);
  } catch {
    // A class that only pretends to be a built-in one.
    return { $opaque: typeof value };
  }
}

module.exports = { snapshot, wellFormed };
