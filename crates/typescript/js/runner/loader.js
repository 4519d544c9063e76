// Runs a bundle's modules, and can forget them so that their state starts anew.

const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction, constants } = require("node:vm");

/** @import { Bundle } from "../protocol" */

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname", "__importMeta", "__espalier"];
/** How the compiler writes an import. Those of types are gone by then. */
const IMPORT = /\brequire\(["']([^"']+)["']\)/g;

/** fast-fuzz's decorators are read from the source, so the package need not be installed. */
const DECORATOR_PACKAGES = ["fast-fuzz", "fast-fuzz-shim", "espalier"];
const inert = (/** @type {unknown} */ first) => (typeof first === "string" ? () => undefined : undefined);
const decorators = new Proxy({}, { get: (_, name) => name === "__esModule" || inert });

class Loader {
  /** @type {Map<string, { exports: any, finished?: Promise<void> }>} */
  #loaded = new Map();
  /** @type {Map<string, Function>} */
  #compiled = new Map();
  /** For each file that has been prepared, the packages that only `import` can load. @type {Map<string, Map<string, object>>} */
  #imported = new Map();
  /** The files with top-level `await`, each after those that it imports. @type {string[]} */
  #awaiting = [];

  /** @param {Bundle} bundle @param {unknown} [probes] What instrumented code reports to. */
  constructor(bundle, probes) {
    this.bundle = bundle;
    this.probes = probes;
  }

  /** Does all the waiting that a file needs, so that `load` needs none. @param {string} name */
  async prepare(name) {
    if (this.#imported.has(name)) return this.#loaded.get(name)?.finished;
    const packages = new Map();
    this.#imported.set(name, packages);
    const { code, imports, awaits } = this.bundle.modules[name];
    for (const [, specifier] of code.matchAll(IMPORT)) {
      if (Object.hasOwn(imports, specifier)) await this.prepare(imports[specifier]);
      else if (!DECORATOR_PACKAGES.includes(specifier)) {
        packages.set(specifier, await importIfNeeded(specifier, path.join(this.bundle.root, name)));
      }
    }
    if (!awaits) return;
    await this.#start(name).finished;
    this.#awaiting.push(name);
  }

  async reset() {
    this.#loaded.clear();
    for (const name of this.#awaiting) await this.#start(name).finished;
  }

  /** @param {string} name @returns {any} */
  load(name) {
    return this.#start(name).exports;
  }

  /** @param {string} name */
  #start(name) {
    const known = this.#loaded.get(name);
    if (known) return known;
    const { code, imports, awaits } = this.bundle.modules[name];
    const filename = path.join(this.bundle.root, name);
    const dirname = path.dirname(filename);
    const body = awaits ? `return (async () => {${code}\n})();` : code;
    const run = this.#compiled.get(name) ?? compileFunction(body, PARAMETERS, { filename });
    this.#compiled.set(name, run);
    const load = (/** @type {string} */ specifier) => {
      if (Object.hasOwn(imports, specifier)) return this.load(imports[specifier]);
      if (DECORATOR_PACKAGES.includes(specifier)) return decorators;
      return this.#imported.get(name)?.get(specifier) ?? createRequire(filename)(specifier);
    };
    const module = { exports: {}, finished: undefined };
    this.#loaded.set(name, module);
    try {
      const meta = { url: pathToFileURL(filename).href, filename, dirname };
      module.finished = run(module.exports, load, module, filename, dirname, meta, this.probes);
    } catch (error) {
      this.#loaded.delete(name);
      throw error;
    }
    return module;
  }
}

/**
 * A package's exports if `import` can load it and `require` cannot. If neither can, that is the importer's to handle.
 * @param {string} specifier @param {string} filename The importer.
 */
async function importIfNeeded(specifier, filename) {
  try {
    createRequire(filename)(specifier);
    return undefined;
  } catch {
    const options = { filename, importModuleDynamically: constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER };
    /** @type {Promise<object>} */
    const namespace = compileFunction("return import(specifier)", ["specifier"], options)(specifier);
    return namespace.then(
      (exports) => Object.defineProperty({ ...exports }, "__esModule", { value: true }),
      () => undefined,
    );
  }
}

module.exports = { Loader };
