// The part of the harness that all stock engines share. Each engine's part follows it, and defines `ask`, which
// sends a request to `preload/requests.c` and returns the answer.
"use strict";

const OK = 0, THREW = 1, INTERRUPTED = 2;

// Sends a request that carries any text.
function say(kind, text) {
  ask(kind + ":" + encodeURIComponent(text.toWellFormed?.() ?? text.replace(/\p{Surrogate}/gu, "\ufffd")));
}

// Is compiled anew in each script's realm, so that what it defines leads to no object of the harness.
// Nothing that the host returns or throws gets through to the script.
function furnish(say, helpers) {
  "use strict";
  const text = String, define = Object.defineProperty;
  const provide = (name, value) => define(globalThis, name, { value, writable: true, configurable: true });
  const sealed = (host) => (first, second) => { try { host(first, second); } catch {} };
  const send = sealed(say);

  provide("print", function print(...values) {
    let line = "";
    for (let index = 0; index < values.length; index++) line += (index ? " " : "") + text(values[index]);
    send("stdout", line);
  });
  provide("console", { log: print });
  provide("fuzzilli", function fuzzilli(operation, value) {
    if (operation === "FUZZILLI_PRINT") send("print", text(value));
    if (operation === "FUZZILLI_CRASH") send("crash", value ? "abort" : "trap");
  });
  for (const name in helpers) provide(name, sealed(helpers[name]));
}

const FURNISH = `(${furnish})`;

function describeError(error) {
  try {
    return String(error);
  } catch {
    return "an uncaught value that cannot be printed";
  }
}

// `prepare` makes a realm, and returns a function that runs one script in it, between `open` and `close`.
function serve(prepare, isInterruption = () => false) {
  for (;;) {
    const run = prepare();
    ask("wait");
    let status = OK;
    try {
      run(JSON.parse(ask("script")));
    } catch (error) {
      status = isInterruption(error) ? INTERRUPTED : THREW;
      if (status === THREW) say("stderr", describeError(error));
    }
    ask("reply:" + status);
  }
}
