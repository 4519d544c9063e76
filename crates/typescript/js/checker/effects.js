// Guesses which methods change their object, since those are the ones worth calling before another.

const ts = require("./compiler.js");

/** @import { Declaration, Node, TypeChecker } from "typescript" */

const CHANGING_CALLS = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;

class Effects {
  /** @type {Map<Node, boolean>} */
  #known = new Map();

  /** @param {TypeChecker} checker */
  constructor(checker) {
    this.checker = checker;
  }

  /** @param {Declaration} member @returns {boolean} */
  mutates(member) {
    if (!this.#known.has(member)) {
      this.#known.set(member, false);
      const name = ts.getNameOfDeclaration(member);
      const overloads = (name && this.checker.getSymbolAtLocation(name)?.declarations) ?? [];
      this.#known.set(
        member,
        overloads.some((node) => this.#changesThis(node)),
      );
    }
    return this.#known.get(member) ?? false;
  }

  /** @param {Node} node @returns {boolean} */
  #changesThis(node) {
    const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken, ThisKeyword, SuperKeyword } =
      ts.SyntaxKind;
    if (
      ts.isBinaryExpression(node) &&
      node.operatorToken.kind >= FirstAssignment &&
      node.operatorToken.kind <= LastAssignment
    ) {
      if (startsAtThis(node.left)) return true;
    } else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      if ([PlusPlusToken, MinusMinusToken].includes(node.operator) && startsAtThis(node.operand)) return true;
    } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const { expression: owner, name } = node.expression;
      if (owner.kind === ThisKeyword || owner.kind === SuperKeyword) {
        const callee = this.checker.getSymbolAtLocation(name)?.valueDeclaration;
        if (callee && this.mutates(callee)) return true;
      } else if (CHANGING_CALLS.test(name.text) && startsAtThis(owner)) return true;
    }
    return ts.forEachChild(node, (child) => this.#changesThis(child)) ?? false;
  }
}

/** @param {Node} node @returns {boolean} */
function startsAtThis(node) {
  const isAccess =
    ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) || ts.isNonNullExpression(node);
  return isAccess ? startsAtThis(node.expression) : node.kind === ts.SyntaxKind.ThisKeyword;
}

module.exports = { Effects };
