// The platform's classes that can be arguments. Each is made by a call like any of the project's.

const ts = require("./compiler.js");

/** @import * as TS from "typescript" */
/** @import { Api, ClassView, Form, ObjectType, TypeId } from "../protocol" */
/** @import { TypeTable } from "./types.js" */

/** @typedef {keyof ReturnType<typeof parameterTypes>} Parameter */
/**
 * @typedef {object} Maker
 * @property {Form} form
 * @property {string} path Within the global object, the module or the receiver.
 * @property {Parameter[]} [takes]
 * @property {string} [module]
 * @property {string} [receiver]
 */

/** @type {(path: string, ...takes: Parameter[]) => Maker} */
const construct = (path, ...takes) => ({ form: "constructor", path, takes });
const PASS_THROUGH = { ...construct("PassThrough"), module: "node:stream" };

/** @type {Record<string, Maker[]>} */
const MAKERS = {
  AbortController: [construct("AbortController")],
  AbortSignal: [
    { form: "function", path: "AbortSignal.abort" },
    { form: "getter", path: "signal", receiver: "AbortController" },
  ],
  Collator: [construct("Intl.Collator", "locale")],
  DataView: [construct("DataView", "buffer")],
  DateTimeFormat: [construct("Intl.DateTimeFormat", "locale")],
  Duplex: [PASS_THROUGH],
  Event: [construct("Event", "text")],
  EventEmitter: [{ ...construct("EventEmitter"), module: "node:events" }],
  EventTarget: [construct("EventTarget")],
  FormData: [construct("FormData")],
  Headers: [construct("Headers", "entries")],
  NumberFormat: [construct("Intl.NumberFormat", "locale")],
  Readable: [{ form: "function", path: "Readable.from", takes: ["chunks"], module: "node:stream" }],
  ReadableStream: [{ form: "getter", path: "body", receiver: "Response" }],
  Request: [construct("Request", "url"), construct("Request", "url", "request")],
  Response: [construct("Response", "text"), construct("Response", "text", "response")],
  TextDecoder: [construct("TextDecoder")],
  TextEncoder: [construct("TextEncoder")],
  URL: [construct("URL", "url")],
  URLSearchParams: [construct("URLSearchParams", "entries")],
  WeakMap: [construct("WeakMap")],
  WeakSet: [construct("WeakSet")],
  Writable: [PASS_THROUGH],
  WritableStream: [construct("WritableStream")],
};

/** What a test asserts of one that is a result. @type {Record<string, string[]>} */
const GETTERS = {
  AbortSignal: ["aborted"],
  DataView: ["buffer"],
  Event: ["type"],
  Request: ["method", "url"],
  Response: ["status"],
  URL: ["href"],
  URLSearchParams: ["size"],
};

/** Offered where a parameter takes a class. */
const CLASSES = ["Error", "TypeError", "Map"];
const OWN_DECLARATIONS = /\/lib\.[\w.]+\.d\.ts$|\/node_modules\/(@types\/node|undici-types)\//;

/** The name under which a symbol is made, if it is one of these classes. @param {TS.Symbol} symbol */
function platformName({ name, declarations = [] }) {
  const declaration = declarations.find((node) => OWN_DECLARATIONS.test(node.getSourceFile().fileName));
  // `NodeJS.ReadableStream` is no web stream.
  const isNodeStream = declaration && ts.findAncestor(declaration, ts.isModuleDeclaration)?.name.text === "NodeJS";
  const made = isNodeStream ? name.replace(/Stream$/, "") : name;
  return declaration && Object.hasOwn(MAKERS, made) ? made : undefined;
}

/** @param {TypeTable} table */
function parameterTypes(table) {
  const text = table.add({ kind: "string" });
  const anyOf = (/** @type {TypeId[]} */ ...members) => table.add({ kind: "union", members });
  const literals = (/** @type {string[]} */ ...values) =>
    anyOf(...values.map((value) => table.add({ kind: "literal", value })));
  const options = (/** @type {Record<string, TypeId>} */ types) => {
    const properties = Object.entries(types).map(([name, type]) => ({ name, type, optional: true }));
    return table.add({ ...table.shape("options"), literal: true, properties });
  };
  const entries = table.add({ ...table.shape("entries"), literal: true, index: text });
  return {
    text,
    entries,
    buffer: table.add({ kind: "bytes", class: "ArrayBuffer" }),
    chunks: table.add({ kind: "array", element: text }),
    locale: literals("en-US", "de-DE"),
    url: anyOf(text, table.add({ kind: "template", texts: ["https://example.com/", ""], holes: [text] })),
    request: options({ method: literals("GET", "POST", "PUT", "DELETE"), headers: entries, body: text }),
    response: options({ status: table.add({ kind: "number", integer: true, min: 200, max: 599 }), headers: entries }),
  };
}

class Platform {
  /** @param {TypeTable} table @param {Api[]} apis Added to. */
  constructor(table, apis) {
    this.table = table;
    this.apis = apis;
  }

  /** Adds the calls that make the classes which the project's types mention. @param {Record<string, ClassView>} views */
  addMakers(views) {
    const { table } = this;
    const types = parameterTypes(table);
    // A receiver is one more class, and the loop sees that too.
    for (const [name, id] of table.platformTypes) {
      /** @type {ObjectType} */ (table.types[id]).makers = MAKERS[name].map((maker) => {
        const parameters = (maker.takes ?? []).map((name) => ({ name, type: types[name], optional: false }));
        return this.#add(`${name}(${maker.takes ?? ""}) by ${maker.path}`, maker, { parameters, returns: id });
      });
      views[name] ??= { hidden: [], getters: GETTERS[name] ?? [] };
    }
  }

  /** Classes as values, each with its type. @returns {{ api: number, type: TS.Type }[]} */
  addClasses() {
    const { checker, any } = this.table;
    return CLASSES.flatMap((path) => {
      const symbol = checker.resolveName(path, undefined, ts.SymbolFlags.Value, false);
      if (!symbol) return [];
      const api = this.#add(path, { form: "constant", path }, { parameters: [], returns: any });
      return [{ api, type: checker.getTypeOfSymbol(symbol) }];
    });
  }

  /** @param {string} label @param {Maker} maker @param {Pick<Api, "parameters" | "returns">} signature */
  #add(label, { form, path: dotted, module = "", receiver }, signature) {
    const path = dotted.split(".");
    const name = path[path.length - 1];
    const index = this.apis.push({
      ...signature,
      key: `#${label}`,
      file: module,
      path,
      form,
      name,
      className: form === "constructor" ? name : undefined,
      namespaces: [],
      source: "",
      line: 0,
      receiver: receiver === undefined ? undefined : this.table.platformType(receiver),
      mutates: false,
      selected: false,
    });
    return index - 1;
  }
}

module.exports = { Platform, platformName };
