import { expect, test } from "@playwright/test";
import { at, merge, put, type Json } from "../src/forms/json";

type Value = Json | undefined;

test("an edit is made again on top of another's", () => {
  const check = (base: Value, mine: Value, theirs: Value, merged: Value) =>
    expect(merge(base, mine, theirs)).toEqual(merged);
  check({ a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 });
  check({ a: 1 }, { a: 2 }, { a: 3 }, { a: 2 });
  check({ a: { b: 1 } }, undefined, { a: { b: 1, c: 2 } }, { a: { c: 2 } });
  check(undefined, { rule: [{ at: "x" }] }, { rule: [{ at: "y" }] }, { rule: [{ at: "y" }, { at: "x" }] });
  check(["a", "b"], ["b"], ["a", "b", "c"], ["b", "c"]);
  check([0, 3], [1, 3], [0, 5], [1, 3]);
  check("goal", "mine", "theirs", "mine");
});

test("any name can be a key", () => {
  expect(at({}, "constructor")).toBeUndefined();
  expect(JSON.stringify(put({}, ["__proto__", "a"], 1))).toBe('{"__proto__":{"a":1}}');
  expect(put({ a: { b: 1 } }, ["a", "b"], undefined)).toBeUndefined();
});
