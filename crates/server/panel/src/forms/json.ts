export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asNumber = (value: Json | undefined) =>
  ["number", "boolean"].includes(typeof value) ? Number(value) : undefined;
export const asText = (value: Json | undefined) => (typeof value === "string" ? value : undefined);

/** Only own keys count, as `constructor` is a name like any other here. */
export function at(value: unknown, ...path: string[]): Json | undefined {
  const step = (inner: unknown, key: string) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined);
  return path.reduce(step, value as Json | undefined);
}

/** A copy with one value replaced. Whatever that leaves empty is removed. */
export function put(value: unknown, [key, ...rest]: string[], leaf: Json | undefined): Json | undefined {
  if (key === undefined) return leaf;
  return pruned({ ...asObject(value), [key]: put(at(value, key), rest, leaf) });
}

function pruned(object: JsonObject): JsonObject | undefined {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const keysOf = (...values: unknown[]) => [...new Set(values.flatMap((value) => Object.keys(asObject(value))))];

export function isEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((it, index) => isEqual(it, b[index]));
  return isObject(a) && isObject(b) ? keysOf(a, b).every((key) => isEqual(at(a, key), at(b, key))) : a === b;
}

/** Makes my changes to `base` again on top of theirs. Where both changed one value, mine holds. */
export function merge(base: Json | undefined, mine: Json | undefined, theirs: Json | undefined): Json | undefined {
  if (isEqual(base, mine)) return theirs;
  if (isEqual(base, theirs)) return mine;
  const present = [mine, theirs].filter((value) => value !== undefined);
  if (present.every(isObject)) {
    const entries = keysOf(mine, theirs).map(
      (key) => [key, merge(at(base, key), at(mine, key), at(theirs, key))] as const,
    );
    return pruned(Object.fromEntries(entries));
  }
  // Rules and flags are sets, while a list of numbers is a range.
  if (!present.every((value) => Array.isArray(value) && value.every((it) => typeof it !== "number"))) return mine;
  const has = (list: Json | undefined, item: Json) => asList(list).some((it) => isEqual(it, item));
  const kept = asList(theirs).filter((item) => has(mine, item) || !has(base, item));
  return [...kept, ...asList(mine).filter((item) => !has(base, item) && !has(theirs, item))];
}
