// Small questions about TypeScript's symbols and types.

const ts = require("./compiler.js");

/** @import { Declaration, Symbol, Type, TypeChecker } from "typescript" */

/** @param {Declaration | undefined} declaration */
function modifiersOf(declaration) {
  return declaration ? ts.getCombinedModifierFlags(declaration) : ts.ModifierFlags.None;
}

/** @param {Declaration | undefined} declaration */
function isHidden(declaration) {
  return (modifiersOf(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

/** Its key is a string: neither a symbol nor a `#private` name. @param {Symbol} member */
function hasPlainName(member) {
  return !/^__[@#]/.test(String(member.escapedName));
}

/**
 * The members that a test can name, by their keys. That of a well-known symbol is as in `[Symbol.iterator]`.
 * @param {TypeChecker} checker @param {Type} type @returns {[string, Symbol][]}
 */
function membersOf(checker, type) {
  return checker.getPropertiesOfType(type).flatMap((member) => {
    if (hasPlainName(member)) return [[member.name, member]];
    const key = member.valueDeclaration && ts.getNameOfDeclaration(member.valueDeclaration)?.getText();
    return key && /^\[Symbol\.\w+\]$/.test(key) ? [[key, member]] : [];
  });
}

/** @param {Type} type */
function isObject(type) {
  return (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;
}

/** @param {Type} type */
function isClassInstance(type) {
  const symbol = type.getSymbol();
  const flags =
    type.flags & ts.TypeFlags.Object ? /** @type {import("typescript").ObjectType} */ (type).objectFlags : 0;
  return symbol !== undefined && (symbol.flags & ts.SymbolFlags.Class) !== 0 && !(flags & ts.ObjectFlags.Anonymous);
}

/** @param {Symbol} symbol */
function nameOf(symbol) {
  const declaration = symbol.valueDeclaration;
  const name = symbol.name === "default" && declaration ? ts.getNameOfDeclaration(declaration) : undefined;
  return name && ts.isIdentifier(name) ? name.text : symbol.name;
}

/** @param {TypeChecker} checker @param {Symbol} symbol */
function resolveAlias(checker, symbol) {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** The types that a value of this type may really have. @param {TypeChecker} checker @param {Type} type */
function alternatives(checker, type) {
  const bound = checker.getBaseConstraintOfType(type) ?? type;
  return bound.isUnion() ? bound.types : [bound];
}

/**
 * A type's symbol, and those of all that it extends or implements.
 * @param {TypeChecker} checker @param {Type} type @param {Set<Symbol>} found
 */
function lineage(checker, type, found = new Set()) {
  if (type.isIntersection()) type.types.forEach((part) => lineage(checker, part, found));
  // `Omit<Class, ...>` and its like keep the methods, and so need a real instance.
  if (/** @type {import("typescript").ObjectType} */ (type).objectFlags & ts.ObjectFlags.Mapped) {
    for (const { flags, declarations: [node] = [] } of checker.getPropertiesOfType(type)) {
      const isMethod = node && ts.isMethodDeclaration(node) && !(flags & ts.SymbolFlags.Optional);
      if (isMethod && ts.isClassDeclaration(node.parent))
        lineage(checker, checker.getTypeAtLocation(node.parent), found);
    }
  }
  const symbol = type.getSymbol();
  if (!symbol || found.has(symbol)) return found;
  found.add(symbol);
  for (const declaration of symbol.declarations ?? []) {
    if (!(ts.isInterfaceDeclaration(declaration) || (ts.isClassLike(declaration) && isClassInstance(type)))) continue;
    for (const parent of declaration.heritageClauses?.flatMap((clause) => [...clause.types]) ?? []) {
      lineage(checker, checker.getTypeAtLocation(parent), found);
    }
  }
  return found;
}

module.exports = {
  alternatives,
  hasPlainName,
  isClassInstance,
  isHidden,
  isObject,
  lineage,
  membersOf,
  modifiersOf,
  nameOf,
  resolveAlias,
};
