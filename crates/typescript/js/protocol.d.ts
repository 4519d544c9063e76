// What the scripts and the Rust side say to each other. `catalog.rs`, `value.rs` and `runner.rs` mirror it.

export type TypeId = number;

/** A value in the tagged JSON form that docs/typescript.md describes. */
export type Tagged = null | boolean | number | string | Tagged[] | { [key: string]: Tagged };

export interface Range {
  min?: number;
  max?: number;
}

export interface Slot {
  name: string;
  type: TypeId;
  optional: boolean;
  rest?: boolean;
}

/** Where a test imports something from: a file, the name of an export, then keys. A global has no file. */
export interface Access {
  file: string;
  path: string[];
}

export interface ObjectType {
  kind: "object";
  name: string;
  properties: Slot[];
  index?: TypeId;
  /** What its type parameters stand for, by name, where that is settled. */
  arguments: [string, TypeId][];
  /** An object literal can have this type. */
  literal: boolean;
  thenable?: boolean;
  /** These three hold indices into `Catalog.apis`. */
  makers: number[];
  methods: number[];
  fields: number[];
}

export type Type =
  | { kind: "any" | "never" | "void" | "bigint" | "symbol" | "regexp" | "error" }
  | ({ kind: "number"; integer?: boolean } & Range)
  | ({ kind: "string" | "date" } & Range)
  | { kind: "literal"; value: Tagged; member?: Access }
  | { kind: "template"; texts: string[]; holes: TypeId[] }
  | { kind: "array" | "set" | "promise"; element: TypeId }
  | { kind: "iterator"; element: TypeId; async: boolean }
  | { kind: "tuple"; elements: Slot[] }
  | { kind: "union"; members: TypeId[] }
  | { kind: "map"; key: TypeId; value: TypeId }
  | { kind: "bytes"; class: string }
  | { kind: "function"; parameters: TypeId[]; returns: TypeId }
  | { kind: "generic" | "unsupported"; name: string }
  | ObjectType;

export type Form = "function" | "constructor" | "constant" | "method" | "getter" | "setter" | "field" | "invoke";

/** One way to call into the project: a function with three overloads is three of these. */
export interface Api extends Access {
  key: string;
  form: Form;
  name: string;
  className?: string;
  namespaces: string[];
  /** The file and line of its declaration. One of the platform's has none. */
  source: string;
  line: number;
  receiver?: TypeId;
  parameters: Slot[];
  returns: TypeId;
  /** Its promise is awaited, and `returns` is what that gives. */
  awaited?: boolean;
  /** It seems to change its receiver. */
  mutates: boolean;
  /** The filters choose it. */
  selected: boolean;
  skipped?: string;
}

/** What a class shows to its users. */
export interface ClassView {
  hidden: string[];
  getters: string[];
}

export interface SourceFile {
  path: string;
  text: string;
  /** The built file if there is one, or else the source, as an absolute path. */
  built: string;
  selected: boolean;
  /** The project's files by the specifiers that name them here. */
  imports: Record<string, string>;
  /** It has top-level `await`. */
  awaits: boolean;
  /** What its default export is called in it. */
  defaultName?: string;
}

export interface Catalog {
  files: SourceFile[];
  types: Type[];
  apis: Api[];
  classes: Record<string, ClassView>;
  importStyle: "bare" | "js" | "ts";
  sourceFolder: string;
  strictNulls: boolean;
  /** The project uses fast-fuzz's decorators. */
  decorated: boolean;
}

export interface Selection {
  root: string;
  source?: string;
  dist: string;
  out: string;
  methods?: string;
  classes?: string;
  files?: string;
}

/** A test file that is not on disk. Only `text`, which follows `fixed`, may change. */
export interface Draft {
  path: string;
  fixed: string;
  text: string;
}

export interface Mended {
  text: string;
  /** Its calls keep to the declared types. */
  typed: boolean;
}

export interface Module extends Pick<SourceFile, "built" | "imports" | "awaits"> {
  code: string;
}

/** Everything that it takes to run a project. */
export interface Bundle {
  root: string;
  modules: Record<string, Module>;
  apis: Api[];
  classes: Record<string, ClassView>;
  /** The code of `virtual-world.ts`. */
  world: string;
  probes: number;
  /** The names that are set in the user's environment. */
  variables: string[];
}

export interface Call {
  api: string;
  receiver?: Tagged;
  args: Tagged[];
}

export interface Callback {
  async: boolean;
  /** It looks at this property of each argument. */
  key?: string;
  does:
    | { return: Tagged }
    | { argument: number }
    | { compare: number }
    | { above: Tagged }
    | { equal: Tagged }
    | { throw: string }
    | { assign: [string, Tagged] }
    | { invoke: [number, Tagged] };
}

export type Ending = "returned" | "threw" | "crashed" | "hung" | "exited" | "unsettled" | "escaped" | "invalid";
