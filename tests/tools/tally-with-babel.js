// Reads a JSON array of programs, and prints what Babel finds in them and in the source that they give to `eval`.
// Keys are `Kind`, `Kind.field.Child`, `Kind.field.none` and `Kind.property.value`.
const { parse } = require("@babel/parser");

const uses = {};
const programs = {};
const refused = [];

function read(source, inEval) {
  const lenient = { allowNewTargetOutsideFunction: inEval, allowSuperOutsideMethod: inEval };
  return parse(source, { sourceType: process.argv[2], plugins: ["v8intrinsic"], attachComment: false, ...lenient }).program;
}

function visit(node, keys) {
  keys.push(node.type);
  for (const [field, content] of Object.entries(node)) {
    if (["type", "start", "end", "loc", "extra"].includes(field)) continue;
    for (const part of Array.isArray(content) ? content : [content]) {
      keys.push(`${node.type}.${field}.${part?.type ?? (typeof part === "object" ? "none" : part)}`);
      if (part?.type) visit(part, keys);
    }
  }
}

function visitEvalSource(source, keys) {
  for (const [, literal] of source.matchAll(/\beval\(("(?:[^"\\]|\\.)*")\)/g)) {
    try {
      visit(read(JSON.parse(literal), true), keys);
    } catch {
      // Source that is broken on purpose has no nodes.
    }
  }
}

for (const source of JSON.parse(require("node:fs").readFileSync(0, "utf8"))) {
  const keys = [];
  try {
    visit(read(source, false), keys);
  } catch (error) {
    refused.push(`${error.message}\n${source}`);
  }
  visitEvalSource(source, keys);
  const named = keys.filter((key) => /^[ -~]{1,70}$/.test(key));
  for (const key of named) uses[key] = (uses[key] ?? 0) + 1;
  for (const key of new Set(named)) programs[key] = (programs[key] ?? 0) + 1;
}
console.log(JSON.stringify({ uses, programs, refused: refused.map((text) => text.toWellFormed()) }));
