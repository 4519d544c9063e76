// Finds every way to call into a project.

const ts = require("./compiler.js");
const { decoratedType, isSkipped } = require("./decorators.js");
const { Effects } = require("./effects.js");
const {
  alternatives,
  isClassInstance,
  isHidden,
  isObject,
  lineage,
  membersOf,
  modifiersOf,
  nameOf,
} = require("./symbols.js");

/** @import * as TS from "typescript" */
/** @import { Access, Api, ClassView, Form, Slot, TypeId } from "../protocol" */
/** @import { TypeTable } from "./types.js" */

/**
 * Where a callable sits.
 * @typedef {Access & { label: string, name: string, className?: string, namespaces: string[], receiver?: TypeId, awaited?: boolean }} Place
 */

const MOST_NESTING = 4;

class ApiFinder {
  /** @type {Api[]} */
  apis = [];
  /** What each of `apis` gives. @type {TS.Type[]} */
  results = [];
  /** Indices into `apis`, by the declaration of a class's member. @type {Map<TS.Node, number[]>} */
  members = new Map();
  /** @type {Record<string, ClassView>} */
  classes = Object.create(null);
  /** @type {Set<TS.Symbol>} */
  #visited = new Set();
  /** @type {Map<string, number>} */
  #keys = new Map();
  /** Exported classes, which can be arguments too. @type {{ place: Place, node: TS.Declaration, type: TS.Type }[]} */
  #constructible = [];
  #effects;
  /** Exported classes and all that they extend or implement, whose methods are reached directly. */
  #implemented;

  /** @param {TypeTable} table */
  constructor(table) {
    this.table = table;
    this.checker = table.checker;
    this.project = table.project;
    const classes = [...table.exported.keys()].filter((symbol) => symbol.flags & ts.SymbolFlags.Class);
    const instances = classes.map((symbol) => table.checker.getDeclaredTypeOfSymbol(symbol));
    this.#implemented = new Set(instances.flatMap((type) => [...lineage(table.checker, type)]));
    this.#effects = new Effects(table.checker);
  }

  /**
   * An exported value, and all that hangs from it.
   * @param {TS.Symbol} symbol @param {Access} access @param {Pick<Place, "className" | "namespaces">} owner
   */
  addValue(symbol, access, owner = { namespaces: [] }) {
    const { checker } = this;
    const node = symbol.valueDeclaration;
    if (!node || !this.project.owns(node.getSourceFile()) || isHidden(node) || symbol.flags & ts.SymbolFlags.Enum)
      return;
    if (modifiersOf(node) & ts.ModifierFlags.Ambient || access.path.length > MOST_NESTING) return;
    const name = access.path.length === 1 ? nameOf(symbol) : access.path[access.path.length - 1];
    const place = { ...access, ...owner, name, label: access.path.join(".") };
    const type = checker.getTypeOfSymbol(symbol);
    if (!isObject(type)) {
      if (symbol.flags & ts.SymbolFlags.GetAccessor) this.#add("getter", place, node, [], type);
      return;
    }
    const [calls, constructions] = [type.getCallSignatures(), type.getConstructSignatures()];
    for (const signature of calls) this.#addSignature("function", place, node, signature);
    if (symbol.flags & ts.SymbolFlags.Class) this.table.idOf(checker.getDeclaredTypeOfSymbol(symbol));
    const isAbstract = modifiersOf(node) & ts.ModifierFlags.Abstract;
    const usable = isAbstract ? [] : constructions.filter((signature) => !isHidden(signature.declaration));
    for (const signature of usable) {
      this.#addSignature("constructor", { ...place, name: "constructor", className: name }, node, signature);
    }
    if (usable.length > 0) this.#constructible.push({ place, node, type });
    const isClass = constructions.length > 0 || (symbol.flags & ts.SymbolFlags.Class) !== 0;
    const isNamespace = (symbol.flags & ts.SymbolFlags.ValueModule) !== 0;
    if (calls.length === 0 && !isClass && !isNamespace) this.#add("constant", place, node, [], type);
    if (isClassInstance(type)) return;
    const namespaces = owner.className ? [...owner.namespaces, owner.className] : owner.namespaces;
    const inner = isNamespace && !isClass ? { namespaces: [...namespaces, name] } : { className: name, namespaces };
    for (const [key, member] of membersOf(checker, type)) {
      const isInherited = symbol.flags & ts.SymbolFlags.Class && isInheritedBy(node, member);
      if (!isInherited) this.addValue(member, { ...access, path: [...access.path, key] }, inner);
    }
  }

  /** Classes as values, each with its type. */
  addClasses() {
    const any = this.checker.getAnyType();
    return this.#constructible.map(({ place, node, type }) => ({
      api: this.#add("constant", place, node, [], any),
      type,
    }));
  }

  /** The instance members that a class declares itself. @param {TS.Symbol} symbol */
  addClass(symbol) {
    const { checker, table } = this;
    const declaration = symbol.valueDeclaration;
    if (this.#visited.has(symbol) || !declaration || !this.project.owns(declaration.getSourceFile())) return;
    this.#visited.add(symbol);
    const instance = checker.getDeclaredTypeOfSymbol(symbol);
    const className = nameOf(symbol);
    const view = (this.classes[className] ??= { hidden: [], getters: [] });
    const namespaces = namespacesAround(declaration);
    const file = this.project.nameOf(declaration.getSourceFile());
    for (const [name, member] of membersOf(checker, instance)) {
      const node = member.valueDeclaration;
      if (!node) continue;
      if (isHidden(node)) view.hidden.push(name);
      else if (member.flags & ts.SymbolFlags.GetAccessor && name === member.name) view.getters.push(name);
      if (ts.findAncestor(node, ts.isClassLike) !== declaration) continue;

      const label = [...namespaces, className, "prototype", name].join(".");
      const place = { file, path: [name], label, name, className, namespaces, receiver: table.idOf(instance) };
      const type = checker.getTypeOfSymbol(member);
      const decorated = decoratedType(table, node);
      if (isHidden(node) && decorated === undefined) continue;
      const first = this.apis.length;
      const isMethod = member.flags & ts.SymbolFlags.Method || (!isAccessor(member) && isFunctionValued(node));
      const value = (/** @type {boolean} */ optional) => [{ name, type: decorated ?? table.idOf(type), optional }];
      if (isMethod) {
        for (const signature of type.getCallSignatures()) this.#addSignature("method", place, node, signature);
      } else if (isAccessor(member)) {
        if (member.flags & ts.SymbolFlags.GetAccessor) this.#add("getter", place, node, [], type);
        const setter = member.declarations?.find(ts.isSetAccessor);
        if (setter && !isHidden(setter))
          this.#add("setter", { ...place, label: `${label}=` }, setter, value(false), checker.getVoidType());
      } else if (decorated !== undefined || isAssignable(node, member, type)) {
        const optional = decorated === undefined && !isLeftUnset(node, member);
        this.#add("field", place, node, value(optional), checker.getVoidType());
      }
      this.members.set(
        node,
        Array.from({ length: this.apis.length - first }, (_, offset) => first + offset),
      );
    }
  }

  /** @param {Form} form @param {Place} place @param {TS.Declaration} node @param {TS.Signature} signature */
  #addSignature(form, place, node, signature) {
    const parameters = this.table.parametersOf(signature);
    let result = signature.getReturnType();
    let maker = this.#add(form, place, node, parameters, result);
    if (result.getSymbol()?.name === "Promise" && form !== "constructor") {
      // Its twin, with which an argument is made or a receiver prepared.
      result = this.checker.getAwaitedType(result) ?? this.checker.getAnyType();
      maker = this.#add(form, { ...place, label: `await ${place.label}`, awaited: true }, node, parameters, result);
    }
    // A method with a `this` parameter suits only some receivers, so it is not used to make arguments.
    if (signature.thisParameter) this.results[maker] = this.checker.getAnyType();
    if (form === "constructor" || place.label.split("()").length > 2 || isSkipped(node)) return;

    const functions = this.#functionsIn(result);
    if (functions.length === 0) return;
    const made = { ...this.table.shape("made"), makers: [maker] };
    const receiver = this.table.add(made);
    for (const { path, inner } of functions) {
      const [label, name] = [place.label, place.name].map((text) => [`${text}()`, ...path].join("."));
      made.methods.push(this.apis.length);
      this.#addSignature(path.length > 0 ? "method" : "invoke", { ...place, path, label, name, receiver }, node, inner);
    }
  }

  /** The functions that a result is or holds, where they can be reached only through it. @param {TS.Type} result */
  #functionsIn(result) {
    const { checker, project } = this;
    const [type, ...others] = alternatives(checker, result);
    if (result.flags & ts.TypeFlags.Instantiable || this.#implemented.has(result.symbol)) return [];
    if (others.length > 0 || isClassInstance(type) || !isObject(type)) return [];
    // One that is not iterable has to be stepped by hand.
    const isBareIterator = /^(Async)?Iterator$/.test(type.getSymbol()?.name ?? "");
    const isOwn = (/** @type {TS.Declaration} */ part) =>
      project.owns(part.getSourceFile()) && !ts.isClassElement(part);
    const members = membersOf(checker, type)
      .filter(([key, member]) => (isBareIterator && key === "next") || member.declarations?.some(isOwn))
      .map(([key, member]) => ({ path: [key], type: checker.getTypeOfSymbol(member) }));
    return [{ path: [], type }, ...members].flatMap(({ path, type }) =>
      type.getCallSignatures().map((inner) => ({ path, inner })),
    );
  }

  /** @param {Form} form @param {Place} place @param {TS.Declaration} node @param {Slot[]} parameters @param {TS.Type} result */
  #add(form, { label, ...place }, node, parameters, result) {
    const { methods, classes } = this.project.selection;
    const file = node.getSourceFile();
    const stem = `${place.file}#${form === "constructor" ? "new " : ""}${label}`;
    const overload = (this.#keys.get(stem) ?? 0) + 1;
    this.#keys.set(stem, overload);
    const selected =
      form !== "constant" &&
      form !== "field" &&
      !place.awaited &&
      this.project.isSelected(file) &&
      new RegExp(methods ?? "").test(place.name.split("()")[0]) &&
      new RegExp(classes ?? "").test(place.className ?? "");
    this.results.push(result);
    const index = this.apis.push({
      ...place,
      key: overload > 1 ? `${stem}/${overload}` : stem,
      form,
      source: this.project.nameOf(file),
      line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1,
      parameters,
      returns: this.table.idOf(result),
      mutates: place.receiver !== undefined && (label.includes("()") || this.#effects.mutates(node)),
      selected,
      skipped: isSkipped(node) ? "it is marked @fuzzSkipMethod" : undefined,
    });
    return index - 1;
  }
}

/** @param {TS.Symbol} member */
function isAccessor(member) {
  return (member.flags & ts.SymbolFlags.Accessor) !== 0;
}

/** @param {TS.Declaration} owner A class. @param {TS.Symbol} member A static one. */
function isInheritedBy(owner, { valueDeclaration: node }) {
  return node !== undefined && ts.isClassElement(node) && node.parent !== owner;
}

/**
 * Users keep off a name with a leading underscore, and replace a function only where one is optional or missing.
 * @param {TS.Declaration} node @param {TS.Symbol} member @param {TS.Type} type
 */
function isAssignable(node, member, type) {
  if (modifiersOf(node) & (ts.ModifierFlags.Readonly | ts.ModifierFlags.Ambient) || member.name.startsWith("_")) {
    return false;
  }
  return type.getCallSignatures().length === 0 || isLeftUnset(node, member);
}

/** @param {TS.Declaration} node */
function isFunctionValued(node) {
  return ts.isPropertyDeclaration(node) && node.initializer !== undefined && ts.isFunctionLike(node.initializer);
}

/** A required property that its class never assigns, so that users must. @param {TS.Declaration} node @param {TS.Symbol} member */
function isLeftUnset(node, member) {
  if (!ts.isPropertyDeclaration(node) || node.initializer || node.questionToken) return false;
  return !node.parent.getText().includes(`this.${member.name} =`);
}

/** @param {TS.Node} node @returns {string[]} */
function namespacesAround(node) {
  const outer = ts.findAncestor(node.parent, ts.isModuleDeclaration);
  return outer ? [...namespacesAround(outer), outer.name.text] : [];
}

module.exports = { ApiFinder };
