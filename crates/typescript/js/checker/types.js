// Turns the checker's types into a flat table that can describe recursion.

const ts = require("./compiler.js");
const { decoratedType } = require("./decorators.js");
const { platformName } = require("./platform.js");
const { hasPlainName, isClassInstance, lineage, nameOf } = require("./symbols.js");

/** @import * as TS from "typescript" */
/** @import { Access, ObjectType, Slot, Type, TypeId } from "../protocol" */
/** @import { Project } from "./project.js" */

const { TypeFlags } = ts;
const OPEN = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never;
/** Generic types can unfold without end. */
const MOST_INSTANCES = 150;
const MOST_DEPTH = 40;
const ARRAYS = /^(Readonly)?Array$|^ArrayLike$/;
const ITERATORS = /^AsyncIterable$|Iterator(Object)?$|^(Async)?Generator$/;
const BYTES = /^((Big)?(Int|Uint|Float)\d+(Clamped)?Array|ArrayBuffer|Buffer)$/;

/** @type {[number, Type][]} */
const BY_FLAG = [
  [TypeFlags.Any | TypeFlags.Unknown, { kind: "any" }],
  [TypeFlags.Never, { kind: "never" }],
  [TypeFlags.Void, { kind: "void" }],
  [TypeFlags.Undefined, { kind: "literal", value: { $undefined: null } }],
  [TypeFlags.Null, { kind: "literal", value: null }],
  [TypeFlags.String | TypeFlags.StringMapping, { kind: "string" }],
  [TypeFlags.Number, { kind: "number" }],
  [TypeFlags.BigInt, { kind: "bigint" }],
  [TypeFlags.ESSymbolLike, { kind: "symbol" }],
];

class TypeTable {
  /** @type {Type[]} */
  types = [];
  /** Object types, whose makers are known only at the end. @type {{ entry: ObjectType, type: TS.Type }[]} */
  objects = [];
  /** Likewise, the types whose values are classes. @type {{ entry: ObjectType, type: TS.Type }[]} */
  constructorTypes = [];
  /** And the platform's classes, by name. @type {Map<string, TypeId>} */
  platformTypes = new Map();
  /** @type {Map<TS.Type | TS.Symbol, TypeId>} */
  #ids = new Map();
  /** @type {Map<TS.Symbol, number>} */
  #instances = new Map();
  #depth = 0;
  decorated = false;

  /** @param {Project} project @param {Map<TS.Symbol, Access>} exported */
  constructor(project, exported) {
    this.project = project;
    this.exported = exported;
    this.checker = project.program.getTypeChecker();
    this.any = this.add({ kind: "any" });
  }

  /** @param {Type} type */
  add(type) {
    return this.types.push(type) - 1;
  }

  /** An object type that nothing makes yet. @param {string} name @returns {ObjectType} */
  shape(name) {
    return { kind: "object", name, properties: [], arguments: [], literal: false, makers: [], methods: [], fields: [] };
  }

  /** @param {string} name */
  platformType(name) {
    const id = this.platformTypes.get(name) ?? this.add(this.shape(name));
    this.platformTypes.set(name, id);
    return id;
  }

  /** @param {TS.Type} type @returns {TypeId} */
  idOf(type) {
    // `Stack<T>` and `Stack<U>` are made in the same ways.
    const key = isClassInstance(type) && this.#settledArguments(type).length === 0 ? type.symbol : type;
    const known = this.#ids.get(key);
    if (known !== undefined) return known;
    if (this.#depth >= MOST_DEPTH) return this.any;
    const id = this.add({ kind: "any" });
    this.#ids.set(key, id);
    this.#depth++;
    this.types[id] = this.#describe(type);
    this.#depth--;
    return id;
  }

  /** @param {TS.Signature} signature @returns {Slot[]} */
  parametersOf(signature) {
    return signature.parameters.flatMap((parameter) => {
      const node = /** @type {TS.ParameterDeclaration | undefined} */ (parameter.valueDeclaration);
      const decorated = decoratedType(this, node);
      const type = decorated ?? this.idOf(this.checker.getTypeOfSymbol(parameter));
      const name = parameter.name.startsWith("__") ? "options" : parameter.name;
      const described = this.types[type];
      if (!node?.dotDotDotToken) {
        const optional = node !== undefined && ts.isParameter(node) && this.checker.isOptionalParameter(node);
        return [{ name, type, optional }];
      }
      if (described.kind === "tuple") return described.elements;
      return [{ name, type: described.kind === "array" ? described.element : this.any, optional: true, rest: true }];
    });
  }

  /** @param {TS.Type} type @returns {Type} */
  #describe(type) {
    const { checker } = this;
    const simple = BY_FLAG.find(([flags]) => type.flags & flags);
    if (simple) return simple[1];
    if (type.flags & TypeFlags.BooleanLiteral) return { kind: "literal", value: checker.typeToString(type) === "true" };
    if (type.isLiteral()) return this.#literal(type);
    if (type.isUnion()) return { kind: "union", members: type.types.map((member) => this.idOf(member)) };
    if (type.flags & TypeFlags.Enum) return { kind: "number" };
    if (type.flags & TypeFlags.TemplateLiteral) {
      const { texts, types } = /** @type {TS.TemplateLiteralType} */ (type);
      return { kind: "template", texts: [...texts], holes: types.map((hole) => this.idOf(hole)) };
    }
    if (type.flags & TypeFlags.Instantiable) return this.#bounded(type);
    if (type.isIntersection()) {
      // A brand or a refinement is made like the thing that it narrows.
      const core = type.types.find(
        (part) => !(part.flags & TypeFlags.Object) || this.#special(part) || isClassInstance(part),
      );
      if (core) return this.#alias(core);
    }
    const family = type.aliasSymbol ?? type.getSymbol();
    const special = this.#special(type);
    if (special) return special;
    if (family) {
      const count = (this.#instances.get(family) ?? 0) + 1;
      this.#instances.set(family, count);
      if (count > MOST_INSTANCES && this.#depth > 4) return { kind: "any" };
    }
    if (type.getConstructSignatures().length > 0) {
      const entry = this.shape("class");
      this.constructorTypes.push({ entry, type });
      return entry;
    }
    const signature = type.getCallSignatures()[0];
    if (!signature) return this.#object(type);
    const parameters = this.parametersOf(signature).map((parameter) => parameter.type);
    return { kind: "function", parameters, returns: this.idOf(signature.getReturnType()) };
  }

  /** @param {TS.Type} type @returns {Type} */
  #alias(type) {
    return { kind: "union", members: [this.idOf(type)] };
  }

  /** A type that depends on a type parameter stands for its constraint. @param {TS.Type} type @returns {Type} */
  #bounded(type) {
    const bound = this.checker.getBaseConstraintOfType(type);
    const isOpen = !bound || bound === type || bound.flags & OPEN;
    const name = type.getSymbol()?.name ?? "";
    return isOpen || this.checker.typeToString(bound) === "{}" ? { kind: "generic", name } : this.#alias(bound);
  }

  /** The type arguments that leave no choice, by the names of their parameters. @param {TS.Type} type */
  #settledArguments(type) {
    const reference = /** @type {TS.TypeReference} */ (type);
    const isOpen = (/** @type {TS.Type} */ part) => part.flags & (TypeFlags.Instantiable | OPEN);
    return (reference.target?.typeParameters ?? [])
      .map(({ symbol }, index) => ({ name: symbol.name, type: this.checker.getTypeArguments(reference)[index] }))
      .filter(({ type }) => !(type.isUnionOrIntersection() ? type.types : [type]).some(isOpen));
  }

  /** @param {TS.LiteralType} type @returns {Type} */
  #literal(type) {
    const { value } = type;
    if (typeof value === "object")
      return { kind: "literal", value: { $bigint: (value.negative ? "-" : "") + value.base10Value } };
    if (/\p{Surrogate}/u.test(String(value))) return { kind: "string" };
    const node = type.getSymbol()?.valueDeclaration;
    const member = node && ts.isEnumDeclaration(node) ? node.members[0] : node;
    if (!member || !ts.isEnumMember(member)) return { kind: "literal", value };
    const [owner, name] = [member.parent.name, member.name].map((part) => this.checker.getSymbolAtLocation(part));
    const access = owner && this.exported.get(owner);
    return { kind: "literal", value, member: access && name && { ...access, path: [...access.path, name.name] } };
  }

  /** The language's own containers and classes. @param {TS.Type} type @returns {Type | undefined} */
  #special(type) {
    const { checker } = this;
    const reference = /** @type {TS.TypeReference} */ (type);
    const argument = (/** @type {number} */ index) => {
      const found = reference.target && checker.getTypeArguments(reference)[index];
      return found ? this.idOf(found) : this.any;
    };
    if (checker.isTupleType(type)) {
      const elements = /** @type {TS.TupleType} */ (reference.target).elementFlags.map((flags, index) => ({
        name: "value",
        type: flags & ts.ElementFlags.Variadic ? this.any : argument(index),
        optional: !(flags & ts.ElementFlags.Required),
        rest: (flags & ts.ElementFlags.Variable) !== 0,
      }));
      return { kind: "tuple", elements };
    }
    const symbol = type.getSymbol();
    if (!symbol || this.#isOwn(symbol)) return undefined;
    const { name } = symbol;
    const array = () => /** @type {const} */ ({ kind: "array", element: argument(0) });
    const iterator = () =>
      /** @type {const} */ ({ kind: "iterator", element: argument(0), async: /^Async/.test(name) });
    if (ARRAYS.test(name)) return array();
    if (ITERATORS.test(name)) return iterator();
    if (name === "Iterable") return { kind: "union", members: [this.add(array()), this.add(iterator())] };
    if (BYTES.test(name)) return { kind: "bytes", class: name };
    if (name === "ArrayBufferView") return { kind: "bytes", class: "Uint8Array" };
    if (/^(Readonly)?Map$/.test(name)) return { kind: "map", key: argument(0), value: argument(1) };
    if (/^(Readonly)?Set$/.test(name)) return { kind: "set", element: argument(0) };
    if (/^Promise(Like)?$/.test(name)) return { kind: "promise", element: argument(0) };
    if (/^(Type|Range|Syntax)?Error$/.test(name)) return { kind: "error" };
    if (name === "Date") return { kind: "date" };
    if (name === "RegExp") return { kind: "regexp" };
    if (name === "Object") return { kind: "any" };
    if (name === "Function") return { kind: "function", parameters: [], returns: this.any };
    const platform = platformName(symbol);
    if (platform) return { kind: "union", members: [this.platformType(platform)] };
    return symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Variable) ? { kind: "unsupported", name } : undefined;
  }

  /** @param {TS.Symbol} symbol */
  #isOwn(symbol) {
    return symbol.declarations?.every((node) => this.project.owns(node.getSourceFile())) ?? true;
  }

  /** @param {TS.Type} type @returns {Type} */
  #object(type) {
    const { checker } = this;
    const symbol = type.aliasSymbol ?? type.getSymbol();
    const name = isClassInstance(type)
      ? nameOf(type.symbol)
      : symbol && !symbol.name.startsWith("__")
        ? symbol.name
        : "object";
    const literal = ![...lineage(checker, type)].some((parent) => parent.flags & ts.SymbolFlags.Class);
    const entry = { ...this.shape(name), literal, thenable: type.getProperty("then") !== undefined };
    this.objects.push({ entry, type });
    if (!literal) {
      entry.arguments = this.#settledArguments(type).map(({ name, type }) => [name, this.idOf(type)]);
      return entry;
    }
    entry.properties = checker
      .getPropertiesOfType(type)
      .filter(hasPlainName)
      .map((property) => ({
        name: property.name,
        type: this.idOf(checker.getTypeOfSymbol(property)),
        optional: (property.flags & ts.SymbolFlags.Optional) !== 0,
      }));
    const index = checker.getIndexInfosOfType(type)[0];
    if (index) entry.index = this.idOf(index.type);
    else if (entry.properties.length === 0) entry.index = this.add({ kind: "generic", name: "" });
    return entry;
  }
}

module.exports = { TypeTable };
