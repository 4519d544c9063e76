// Runs in a copy of this folder, in which the packed package is installed under fast-fuzz's two names.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { fuzz } = require("fast-fuzz-shim");
const { Tank } = require("./dist/tank.js");

test("the command writes fast-fuzz's results", () => {
  const output = execFileSync("node_modules/.bin/fast-fuzz", ["-i", ".", "-m", "fill", "-q", "true"]);
  const [{ name, className, file, results }] = JSON.parse(output.toString());
  assert.deepEqual([name, className, file], ["fill", "Tank", path.resolve("dist/tank.js")]);
  assert.ok(results.some(({ result }) => result.message === "overflow"));
});

test("with no threads, the API gives live objects", async () => {
  const found = [];
  const results = await fuzz(".", 0, 1000, /fill/, undefined, undefined, "src", "dist", false, false, found);
  assert.deepEqual(found, results);
  const filled = results[0].results.find(({ threw }) => !threw);
  assert.ok(filled.instance instanceof Tank && filled.result instanceof Tank);
  assert.equal(filled.result.level, filled.instance.level + filled.args[0]);
});

test("the API rejects with the cause", () => assert.rejects(fuzz("nowhere"), /cannot open nowhere/));
