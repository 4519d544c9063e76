// Usage: node compare-with-babel.js BABEL_PARSER_DIR < cases
//
// Each input line is {source, sourceType, tree}. Each output line is empty where Babel's tree for that
// source equals `tree`, and otherwise names the first difference. A null `tree` expects a refusal.
"use strict";

const { parse } = require(require("node:path").resolve(process.argv[2]));

const IGNORED = new Set(["start", "end", "loc", "extra", "leadingComments", "innerComments", "trailingComments"]);
const isObject = (value) => typeof value === "object" && value !== null;

function difference(babel, ours, path) {
  if (!isObject(babel) || !isObject(ours) || Array.isArray(babel) !== Array.isArray(ours)) {
    const [expected, actual] = [babel, ours].map((value) => JSON.stringify(value));
    return expected === actual ? "" : `${path}: Babel has ${expected?.slice(0, 80)}, Espalier ${actual?.slice(0, 80)}`;
  }
  for (const key of new Set([...Object.keys(babel), ...Object.keys(ours)])) {
    const found = !IGNORED.has(key) && difference(babel[key], ours[key], `${path}.${key}`);
    if (found) return found;
  }
  return "";
}

function compare({ source, sourceType, tree }) {
  let program;
  try {
    ({ program } = parse(source, { sourceType, plugins: ["v8intrinsic"] }));
  } catch (error) {
    return tree === null ? "" : `Babel refuses it: ${error.message}`;
  }
  return difference(program, tree, "program");
}

const lines = require("node:fs").readFileSync(0, "utf8").split("\n").filter(Boolean);
process.stdout.write(lines.map((line) => `${compare(JSON.parse(line)).replaceAll("\n", " ")}\n`).join(""));
