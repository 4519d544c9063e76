// Finds every way to call into a project.

const ts = require("./compiler.js");
const { decoratedType, isSkipped } = require("./decorators.js");
const { Effects } = require("./effects.js");
const { alternatives, hasPlainName, isClassInstance, isHidden, lineage, modifiersOf, nameOf } = require("./symbols.js");

/** @import * as TS from "typescript" */
/** @import { Access, Api, ClassView, Form, Slot, TypeId } from "../protocol" */
/** @import { TypeTable } from "./types.js" */

/**
 * Where a callable sits.
 * @typedef {Access & { label: string, name: string, className?: string, namespaces: string[], receiver?: TypeId }} Place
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
    const name = access.path.length === 1 ? nameOf(symbol) : symbol.name;
    const place = { ...access, ...owner, name, label: access.path.join(".") };
    const type = checker.getTypeOfSymbol(symbol);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) {
      if (symbol.flags & ts.SymbolFlags.GetAccessor) this.#add("getter", place, node, [], type);
      return;
    }
    const [calls, constructions] = [type.getCallSignatures(), type.getConstructSignatures()];
    for (const signature of calls) this.#addSignature("function", place, node, signature);
    if (symbol.flags & ts.SymbolFlags.Class) this.table.idOf(checker.getDeclaredTypeOfSymbol(symbol));
    for (const signature of constructions) {
      if (isHidden(signature.declaration) || modifiersOf(node) & ts.ModifierFlags.Abstract) continue;
      this.#addSignature("constructor", { ...place, name: "constructor", className: name }, node, signature);
    }
    const isClass = constructions.length > 0 || (symbol.flags & ts.SymbolFlags.Class) !== 0;
    const isNamespace = (symbol.flags & ts.SymbolFlags.ValueModule) !== 0;
    if (calls.length === 0 && !isClass && !isNamespace) this.#add("constant", place, node, [], type);
    if (isClassInstance(type)) return;
    const namespaces = owner.className ? [...owner.namespaces, owner.className] : owner.namespaces;
    const inner = isNamespace && !isClass ? { namespaces: [...namespaces, name] } : { className: name, namespaces };
    for (const member of checker.getPropertiesOfType(type).filter(hasPlainName)) {
      const isInherited = isClass && symbol.flags & ts.SymbolFlags.Class && !symbol.exports?.has(member.escapedName);
      if (!isInherited) this.addValue(member, { ...access, path: [...access.path, member.name] }, inner);
    }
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
    for (const member of checker.getPropertiesOfType(instance).filter(hasPlainName)) {
      const { name, valueDeclaration: node } = member;
      if (!node) continue;
      if (isHidden(node)) view.hidden.push(name);
      else if (member.flags & ts.SymbolFlags.GetAccessor) view.getters.push(name);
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
      } else if (decorated !== undefined || !(modifiersOf(node) & ts.ModifierFlags.Readonly)) {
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
    const result = signature.getReturnType();
    const maker = this.#add(form, place, node, this.table.parametersOf(signature), result);
    if (form === "constructor" || place.label.split("()").length > 2 || isSkipped(node)) return;

    // The functions that it returns, alone or in an object, can be reached only through it.
    const bound = alternatives(this.checker, result);
    if (result.flags & ts.TypeFlags.Instantiable || this.#implemented.has(result.symbol)) return;
    if (
      bound.length > 1 ||
      isClassInstance(bound[0]) ||
      !(bound[0].flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))
    )
      return;
    const own = (/** @type {TS.Symbol} */ member) =>
      member.declarations?.some((part) => this.project.owns(part.getSourceFile()) && !ts.isClassElement(part));
    /** @type {[string[], TS.Type][]} */
    const parts = [[[], bound[0]]];
    for (const member of this.checker.getPropertiesOfType(bound[0]).filter(hasPlainName).filter(own)) {
      parts.push([[member.name], this.checker.getTypeOfSymbol(member)]);
    }
    let receiver;
    for (const [path, type] of parts) {
      for (const inner of type.getCallSignatures()) {
        receiver ??= this.table.add({
          kind: "object",
          name: "made",
          properties: [],
          literal: false,
          makers: [maker],
          methods: [],
          fields: [],
        });
        const [label, name] = [place.label, place.name].map((text) => [`${text}()`, ...path].join("."));
        const made = this.table.types[receiver];
        if (made.kind === "object") made.methods.push(this.apis.length);
        this.#addSignature(
          path.length > 0 ? "method" : "invoke",
          { ...place, path, label, name, receiver },
          node,
          inner,
        );
      }
    }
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
