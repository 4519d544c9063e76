// fast-fuzz's decorators, read from the source as ranges, types and skips.

const ts = require("./compiler.js");
const { resolveAlias } = require("./symbols.js");

/** @import { Expression, Node } from "typescript" */
/** @import { Type, TypeId } from "../protocol" */
/** @import { TypeTable } from "./types.js" */

/**
 * The arguments of a node's decorator whose name matches.
 * @param {Node | undefined} node @param {RegExp} name @returns {readonly Expression[] | undefined}
 */
function decorator(node, name) {
  for (const { expression } of (node && ts.canHaveDecorators(node) && ts.getDecorators(node)) || []) {
    const isCall = ts.isCallExpression(expression);
    const callee = isCall ? expression.expression : expression;
    const last = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    if (ts.isIdentifier(last) && name.test(last.text)) return isCall ? expression.arguments : [];
  }
  return undefined;
}

/** @param {Node | undefined} node */
function isSkipped(node) {
  return decorator(node, /^fuzzSkipMethod$/) !== undefined;
}

/**
 * The type that decorators give to a parameter or a property.
 * @param {TypeTable} table @param {Node | undefined} node @returns {TypeId | undefined}
 */
function decoratedType(table, node) {
  table.decorated ||= decorator(node, /^fuzz/) !== undefined;
  if (decorator(node, /^fuzzSkip(Arg|Prop)$/)) return table.add({ kind: "literal", value: { $undefined: null } });
  const args = decorator(node, /^fuzz(Arg|Prop)(Type)?$/);
  if (!node || !args) return undefined;
  const [name, dimension, ...bounds] = args.map((argument) => constant(table, argument));
  const [min, max] = bounds.map((bound) => (typeof bound === "string" ? Date.parse(bound) : bound));
  /** @type {Record<string, Type>} */
  const kinds = {
    integer: { kind: "number", integer: true, min, max },
    float: { kind: "number", min, max },
    string: { kind: "string", min, max },
    date: { kind: "date", min, max },
  };
  let id = Object.hasOwn(kinds, String(name)) ? table.add(kinds[String(name)]) : namedType(table, node, String(name));
  for (let level = 0; id !== undefined && level < Number(dimension ?? 0); level++) {
    id = table.add({ kind: "array", element: id });
  }
  return id;
}

/** @param {TypeTable} table @param {Node} place @param {string} name */
function namedType(table, place, name) {
  const { checker } = table;
  if (name === "boolean") return table.idOf(checker.getBooleanType());
  const symbol =
    checker.resolveName(name, place, ts.SymbolFlags.Type | ts.SymbolFlags.Alias, false) ??
    [...table.exported.keys()].find((exported) => exported.name === name);
  return symbol && table.idOf(checker.getDeclaredTypeOfSymbol(resolveAlias(checker, symbol)));
}

/** @param {TypeTable} table @param {Expression} node @returns {string | number | undefined} */
function constant(table, node) {
  const type = table.checker.getTypeAtLocation(node);
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  if (ts.isPropertyAccessExpression(node)) {
    const owner = node.expression.getText();
    if (node.name.text === "name") return owner;
    if (owner === "Number") return Reflect.get(Number, node.name.text);
  }
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    return node.expression.name.text === "getTime" ? constant(table, node.expression.expression) : undefined;
  }
  if (ts.isNewExpression(node) && node.expression.getText() === "Date") {
    const parts = node.arguments?.map((part) => constant(table, part)) ?? [];
    return parts.length > 1 ? Reflect.apply(Date.UTC, Date, parts) : new Date(parts[0] ?? NaN).getTime();
  }
  if (ts.isBinaryExpression(node)) {
    const [left, right] = [node.left, node.right].map((side) => Number(constant(table, side)));
    return { "+": left + right, "-": left - right, "*": left * right, "/": left / right, "**": left ** right }[
      node.operatorToken.getText()
    ];
  }
  return undefined;
}

module.exports = { decoratedType, isSkipped };
