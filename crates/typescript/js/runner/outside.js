// Notices a case that reaches outside the process. The sandbox is what stops it; but its test would
// run with no sandbox, so such a case must be known and never written.

const { STOP } = require("./probes.js");

/** @import { Ending } from "../protocol" */

const MODULES = [
  "os",
  "fs",
  "fs/promises",
  "child_process",
  "net",
  "tls",
  "http",
  "https",
  "http2",
  "dgram",
  "dns",
  "dns/promises",
];
const PROCESS_CALLS = ["kill", "abort", "chdir", "cwd", "umask", "setuid", "setgid", "dlopen", "binding"];
const HARMLESS = /^(isIP|isIPv4|isIPv6|validateHeader\w+|_.*)$/;

const outside = {
  /** Off while modules load, which reads files. */
  watching: false,
  /** @type {Ending | undefined} */
  ending: undefined,
};

/** @param {any} owner @param {string} name @param {Ending} ending */
function guard(owner, name, ending) {
  const check = () => {
    if (!outside.watching && ending !== "exited") return;
    outside.ending ??= ending;
    throw STOP;
  };
  owner[name] = new Proxy(owner[name], {
    apply: (real, self, args) => (check(), Reflect.apply(real, self, args)),
    construct: (real, args, target) => (check(), Reflect.construct(real, args, target)),
  });
}

/** @param {string[]} variables The names that are set for the user, and so would be for a test. */
function watchOutside(variables) {
  const owners = MODULES.map((name) => require(`node:${name}`));
  for (const owner of owners) {
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === "function" && writable && !HARMLESS.test(name)) guard(owner, name, "escaped");
    }
  }
  guard(require("node:v8"), "writeHeapSnapshot", "escaped");
  for (const name of PROCESS_CALLS) guard(process, name, "escaped");
  guard(require("node:worker_threads"), "Worker", "escaped");
  guard(globalThis, "fetch", "escaped");
  guard(process, "exit", "exited");

  const reach = () => void (outside.watching && (outside.ending ??= "escaped"));
  // A function's text depends on the compiler that the tests will run under.
  Function.prototype.toString = new Proxy(Function.prototype.toString, {
    apply: (real, self) => (reach(), Reflect.apply(real, self, [])),
  });
  const isSet = (/** @type {string | symbol} */ name) => name !== "NODE_ENV" && variables.includes(String(name));
  process.env = new Proxy(process.env, {
    get: (real, name) => (isSet(name) && reach(), Reflect.get(real, name)),
    has: (real, name) => (isSet(name) && reach(), Reflect.has(real, name)),
    ownKeys: (real) => (reach(), Reflect.ownKeys(real)),
    set: (real, name, value) => (reach(), outside.watching || Reflect.set(real, name, value)),
  });
}

module.exports = { outside, watchOutside };
