// Counts what Babel finds in programs, and in the source that they give to `eval`.
// Keys are `Kind`, `Kind.field.Child`, `Kind.field.none` and `Kind.property.value`.
const { parse } = require("@babel/parser");

const POSITIONS = new Set(["type", "start", "end", "loc", "extra"]);

function read(source, options) {
  return parse(source, { plugins: ["v8intrinsic"], attachComment: false, ...options }).program;
}

function visit(node, keys) {
  keys.push(node.type);
  for (const field in node) {
    if (POSITIONS.has(field) || (field === "name" || node.type.endsWith("Literal")) && typeof node[field] === "string") continue;
    for (const part of Array.isArray(node[field]) ? node[field] : [node[field]]) {
      keys.push(`${node.type}.${field}.${part?.type ?? (typeof part === "object" ? "none" : part)}`);
      if (part?.type) visit(part, keys);
    }
  }
}

function visitEvalSource(source, keys) {
  for (const [, literal] of source.matchAll(/\beval\(("(?:[^"\\]|\\.)*")\)/g)) {
    try {
      const { body } = read(JSON.parse(literal), { allowNewTargetOutsideFunction: true, allowSuperOutsideMethod: true });
      for (const statement of body) visit(statement, keys);
    } catch {
      // Source that is broken on purpose has no nodes.
    }
  }
}

module.exports = function tally(request) {
  const { sources, sourceType } = JSON.parse(request);
  const [uses, programs, refused] = [{}, {}, []];
  for (const source of sources) {
    const keys = [];
    try {
      visit(read(source, { sourceType }), keys);
    } catch (error) {
      refused.push(`${error.message}\n${source}`.toWellFormed());
    }
    visitEvalSource(source, keys);
    for (const key of keys) uses[key] = (uses[key] ?? 0) + 1;
    for (const key of new Set(keys)) programs[key] = (programs[key] ?? 0) + 1;
  }
  return { uses, programs, refused };
};
