// Runs a bundle's modules, and can forget them so that their state starts anew.

const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");

/** @import { Bundle } from "../protocol" */

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname", "__importMeta", "__espalier"];

/** fast-fuzz's decorators are read from the source, so the package need not be installed. */
const DECORATOR_PACKAGES = ["fast-fuzz", "fast-fuzz-shim", "espalier"];
const inert = (/** @type {unknown} */ first) => (typeof first === "string" ? () => undefined : undefined);
const decorators = new Proxy({}, { get: (_, name) => name === "__esModule" || inert });

class Loader {
  /** @type {Map<string, { exports: any }>} */
  #loaded = new Map();
  /** @type {Map<string, Function>} */
  #compiled = new Map();

  /** @param {Bundle} bundle @param {unknown} [probes] What instrumented code reports to. */
  constructor(bundle, probes) {
    this.bundle = bundle;
    this.probes = probes;
  }

  forget() {
    this.#loaded.clear();
  }

  /** @param {string} name @returns {any} */
  load(name) {
    const known = this.#loaded.get(name);
    if (known) return known.exports;
    const { code, imports } = this.bundle.modules[name];
    const filename = path.join(this.bundle.root, name);
    const dirname = path.dirname(filename);
    const run = this.#compiled.get(name) ?? compileFunction(code, PARAMETERS, { filename });
    this.#compiled.set(name, run);
    const load = (/** @type {string} */ specifier) => {
      if (Object.hasOwn(imports, specifier)) return this.load(imports[specifier]);
      return DECORATOR_PACKAGES.includes(specifier) ? decorators : createRequire(filename)(specifier);
    };
    const module = { exports: {} };
    this.#loaded.set(name, module);
    try {
      const meta = { url: pathToFileURL(filename).href, filename, dirname };
      run(module.exports, load, module, filename, dirname, meta, this.probes);
    } catch (error) {
      this.#loaded.delete(name);
      throw error;
    }
    return module.exports;
  }
}

module.exports = { Loader };
