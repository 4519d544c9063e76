const { types } = require("util"), vm = require("vm"), { env } = process;
const { internalBinding } = require("internal/test/binding");
const ask = (request) => env["espalier:" + request];

// Otherwise a second run of a script would not compile its WebAssembly. The flag has had two names, and here one that V8
// does not know is only reported.
for (const suffix of ["", "-enabled"]) require("v8").setFlagsFromString("--no-wasm-native-module-cache" + suffix);

// The window opens around the two native calls, and no JavaScript of Node.js is entered while it is open.
// Otherwise V8 would in time optimise that JavaScript, and a script would get the credit.
const windowed = (call, native) => function (...values) {
  env["espalier:open"];
  try {
    return new.target ? call(native, values, new.target) : call(native, this, values);
  } finally {
    env["espalier:close"];
  }
};
const NativeScript = Object.getPrototypeOf(vm.Script);
const furnishing = new vm.Script(`[${FURNISH}, () => Promise.reject(new TypeError("there are no modules"))]`);

let refuseImport;
internalBinding("module_wrap").setImportModuleDynamicallyCallback(() => refuseImport());
// Node.js would keep each rejected promise, and so its realm, for an event loop that never runs.
internalBinding("task_queue").setPromiseRejectCallback(Function.prototype);
// Otherwise `breakOnSigint` starts a thread for each script.
internalBinding("contextify").startSigintWatchdog();
// A stack that overflows inside a callback of Node.js throws an error of this realm. It must lead nowhere.
for (const kind of [function () {}, function* () {}, async function () {}, async function* () {}]) {
  Object.defineProperty(Object.getPrototypeOf(kind), "constructor", { value: undefined });
}

const runPlain = NativeScript.prototype.runInContext, runWindowed = windowed(Reflect.apply, runPlain);
NativeScript.prototype.runInContext = function (...values) {
  return Reflect.apply(this === furnishing ? runPlain : runWindowed, this, values);
};
Object.setPrototypeOf(vm.Script, windowed(Reflect.construct, NativeScript));

function prepare() {
  // The globals of an ordinary context go through interceptors, which are slow and which no browser has.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? { __proto__: null }, {
    microtaskMode: "afterEvaluate",
  });
  const inside = furnishing.runInContext(context);
  inside[0](say);
  refuseImport = inside[1];
  return (source) => new vm.Script(source).runInContext(context, { breakOnSigint: true, displayErrors: false });
}

const isInterruption = (error) =>
  types.isNativeError(error) && Object.getOwnPropertyDescriptor(error, "code")?.value === "ERR_SCRIPT_EXECUTION_INTERRUPTED";

serve(prepare, isInterruption);
