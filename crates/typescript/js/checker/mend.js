// Makes written tests pass the project's compiler, each error by the smallest change that a person would make.

const ts = require("./compiler.js");

/** @import { Diagnostic, Node, SourceFile, TypeChecker, TypeReference } from "typescript" */
/** @import { Draft, Mended } from "../protocol" */
/** @import { Project } from "./project.js" */

/**
 * Text to put around a node. An honest one tells the compiler only what is true.
 * @typedef {{ node: Node, before?: string, after: string, honest?: boolean }} Change
 */

/** One change can bring out the need for another. */
const ROUNDS = 3;
/** Not `@ts-expect-error`, which fails under a compiler that finds no error there. */
const LAST_RESORT = "// @ts-ignore: outside the declared types";

// TypeScript's error codes.
const MAY_BE_NULLISH = [2531, 2532, 2533, 2721, 2722, 2723, 18047, 18048, 18049];
const HAS_NO_TYPE = [2571, 7005, 7006, 7034, 18046];
const LACKS_MEMBER = [2339, 2341, 2445, 2540, 2551];
const CANNOT_BE_USED_SO = [2349, 2488, 2504, 2684, 7053];
const WRONG_COUNT = [2554, 2555, 2575];

/** @param {Project} project @param {Draft[]} drafts @returns {Mended[]} */
function mend(project, drafts) {
  const files = drafts.map(({ path, fixed, text }) => ({ path, text: fixed + text, from: fixed.length, typed: true }));
  let open = files.filter(({ text, from }) => text.length > from);
  for (let round = 0; open.length > 0; round++) {
    const program = project.programWith(files);
    open = open.filter((draft) => {
      const file = /** @type {SourceFile} */ (program.getSourceFile(draft.path));
      const errors = program.getSemanticDiagnostics(file).filter(({ start = 0 }) => start >= draft.from);
      const changes = round < ROUNDS ? errors.flatMap((error) => remedy(program.getTypeChecker(), file, error)) : [];
      draft.text = changes.length > 0 ? apply(file, changes) : excuse(file, errors);
      draft.typed &&= changes.length > 0 ? changes.every(({ honest }) => honest) : errors.length === 0;
      return changes.length > 0;
    });
  }
  return files.map(({ text, from, typed }) => ({ text: text.slice(from), typed }));
}

/** @param {TypeChecker} checker @param {SourceFile} file @param {Diagnostic} error @returns {Change[]} */
function remedy(checker, file, { code, start = 0, length = 0 }) {
  const node = nodeAt(file, start, start + length);
  const access = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : undefined;
  if (WRONG_COUNT.includes(code)) {
    // The error is at the callee or at one argument, or spans several.
    const call = node.getStart() === start ? (access ?? node).parent : node;
    return isCall(call) ? loosen(checker, call.expression) : [];
  }
  if (MAY_BE_NULLISH.includes(code)) return [present(checker, access ?? node)];

  const honest = HAS_NO_TYPE.includes(code);
  const callback = ts.findAncestor(node.parent, ts.isArrowFunction);
  const untyped = callback?.parameters.filter((parameter) => !parameter.type) ?? [];
  if (untyped.length > 0) return untyped.map((parameter) => ({ node: parameter, after: ": any", honest }));
  if (LACKS_MEMBER.includes(code) && access) return loosen(checker, access.expression);
  if (honest || CANNOT_BE_USED_SO.includes(code)) return loosen(checker, access ?? node, honest);
  return misfits(access ?? node).flatMap((value) => {
    if (isNullableResult(checker, value)) return present(checker, value);
    return widen(checker, value) ?? widen(checker, value.parent) ?? loosen(checker, value);
  });
}

/** The innermost node that holds a span. @param {Node} node @param {number} start @param {number} end @returns {Node} */
function nodeAt(node, start, end) {
  const inner = ts.forEachChild(node, (child) => (child.getStart() <= start && end <= child.end ? child : undefined));
  return inner ? nodeAt(inner, start, end) : node;
}

/** The arguments, or the assigned value, that an error at this node is about. @param {Node} node @returns {readonly Node[]} */
function misfits(node) {
  const { parent } = node;
  if (isCall(parent)) {
    return node === parent.expression ? (parent.arguments ?? []) : [node];
  }
  if (ts.isBinaryExpression(parent)) return [parent.right];
  if (ts.isArrowFunction(parent) || ts.isReturnStatement(parent)) return [node];
  return ts.isExpression(parent) || ts.isPropertyAssignment(parent) ? misfits(parent) : [];
}

/** A call that makes an argument never gave null or undefined, whatever its type allows. @param {TypeChecker} checker @param {Node} node */
function isNullableResult(checker, node) {
  const made = constantOf(checker, node)?.initializer ?? node;
  if (!ts.isCallExpression(made) && !ts.isPropertyAccessExpression(made)) return false;
  const type = checker.getTypeAtLocation(node);
  return type.isUnion() && type.types.some(({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined));
}

/** @param {TypeChecker} checker @param {Node} node @returns {Change} */
function present(checker, node) {
  const value = constantOf(checker, node)?.initializer ?? node;
  const change = ts.isLeftHandSideExpression(value) ? { after: "!" } : { before: "(", after: ")!" };
  return { node: value, ...change, honest: true };
}

/**
 * Gives `any` to a `new Stack()` for which the compiler has inferred nothing of use.
 * @param {TypeChecker} checker @param {Node} node It, or something that hangs from it. @returns {Change | undefined}
 */
function widen(checker, node) {
  const made = constantOf(checker, node)?.initializer ?? node;
  if (ts.isCallExpression(made) || ts.isPropertyAccessExpression(made) || ts.isNonNullExpression(made)) {
    return widen(checker, made.expression);
  }
  if (!ts.isNewExpression(made) || made.typeArguments) return undefined;
  const type = /** @type {TypeReference} */ (checker.getTypeAtLocation(made));
  const inferred = type.target ? checker.getTypeArguments(type).slice(0, type.target.typeParameters?.length ?? 0) : [];
  if (!inferred.some(({ flags }) => flags & (ts.TypeFlags.Unknown | ts.TypeFlags.Never))) return undefined;
  return { node: made.expression, after: `<${inferred.map(() => "any").join(", ")}>`, honest: true };
}

/** Gives an expression the type `any`: where it is declared, if it hangs from a constant. @param {TypeChecker} checker @param {Node} node @returns {Change[]} */
function loosen(checker, node, honest = false) {
  if (ts.isAsExpression(ts.isParenthesizedExpression(node) ? node.expression : node)) return [];
  let root = node;
  while (ts.isPropertyAccessExpression(root) || ts.isElementAccessExpression(root) || ts.isNonNullExpression(root)) {
    root = root.expression;
  }
  const constant = constantOf(checker, root);
  if (constant) return constant.type ? [] : [{ node: constant.name, after: ": any", honest }];
  // `any` fits all but `never`.
  const cast = ts.isExpression(node) && checker.getContextualType(node) === checker.getNeverType() ? "never" : "any";
  if (ts.isArrowFunction(node)) return [{ node, before: "(", after: `) as ${cast}`, honest }];
  const { parent } = node;
  const isOperand = (ts.isPropertyAccessExpression(parent) || isCall(parent)) && parent.expression === node;
  return [isOperand ? { node, before: "(", after: " as any)", honest } : { node, after: ` as ${cast}`, honest }];
}

/** @param {Node} node */
function isCall(node) {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

/** The declaration in the test that a name refers to. @param {TypeChecker} checker @param {Node} node */
function constantOf(checker, node) {
  const declaration = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node)?.valueDeclaration : undefined;
  const isLocal = declaration?.getSourceFile() === node.getSourceFile();
  return isLocal && ts.isVariableDeclaration(declaration) ? declaration : undefined;
}

/** @param {SourceFile} file @param {Change[]} changes */
function apply(file, changes) {
  const once = [...new Map(changes.map((change) => [change.node, change])).values()];
  // Where two nodes end together, the inner one closes first.
  once.sort((a, b) => b.node.pos - a.node.pos);
  const insertions = once.flatMap(({ node, before = "", after }) => [
    { at: node.getStart(), text: before },
    { at: node.end, text: after },
  ]);
  return insert(file.text, insertions);
}

/** Puts a comment above each line with an error. @param {SourceFile} file @param {Diagnostic[]} errors */
function excuse(file, errors) {
  const starts = new Set(errors.map(({ start = 0 }) => file.text.lastIndexOf("\n", start) + 1));
  const comment = (/** @type {number} */ at) => `${" ".repeat(file.text.slice(at).search(/\S/))}${LAST_RESORT}\n`;
  const insertions = Array.from(starts, (at) => ({ at, text: comment(at) }));
  return insert(file.text, insertions);
}

/** @param {string} text @param {{ at: number, text: string }[]} insertions */
function insert(text, insertions) {
  insertions.sort((a, b) => a.at - b.at);
  const parts = insertions.map(({ at, text: added }, index) => text.slice(insertions[index - 1]?.at, at) + added);
  return parts.join("") + text.slice(insertions.at(-1)?.at);
}

module.exports = { mend };
