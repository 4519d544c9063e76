// Data: the values that probes try. Sources that an engine cannot run are left out on that engine.

// One or more values of each type that syntax makes, or that a constructor makes only in a dull form.
// A type's first value is the one that most probes use. Contents are mixed, so that no element type
// is inferred by accident, and sizes are small, so that the offsets that fit them fit most values.
var SPECIMENS = [
  "undefined", "null", "true", "false",
  "1", "-1", "1.5", "NaN", "Infinity",
  "1n", "-1n", "2n ** 64n",
  "'abcabc'", "''",
  "Symbol('a')", "Symbol()", "Symbol.for('a')",
  "{ a: 1, b: 'b' }", "{}",
  "[1, 'a', 2]", "[]",
  "function () { note(this, arguments); return 1; }", "function () { return 'a'; }", "() => 1",
  "function* () {}", "async function () {}", "async function* () {}",
  "(function* () { yield 1; yield 'a'; yield 2; })()",
  "(async function* () { yield 1; yield 'a'; })()",
  "[1, 'a'][Symbol.iterator]()",
  "/a/", "/a/g",
  "new Date(0)",
  "new Map([[1, 'a'], ['a', 1]])", "new Set([1, 'a'])",
  "Promise.resolve(1)",
  "new WeakRef(Math)", "new WeakRef(Symbol.iterator)",
  "new ArrayBuffer(16)", "new ArrayBuffer(16, { maxByteLength: 16 })",
  "new DataView(new ArrayBuffer(12))",
  "new SharedArrayBuffer(16)", "new SharedArrayBuffer(16, { maxByteLength: 32 })",
];

// What is tried first where nothing is known about a parameter.
var SEEDS = [
  "4", "'0'", "function () { return typeof Set === 'function' ? new Set().keys() : []; }",
  "{}", "[]", "undefined", "''", "Symbol()", "1n",
];

// Strings that no parser takes all of.
var ARBITRARY_STRINGS = ["a", "", "%(", "\ud800\u20ac"];

// Each kind of text has an example that the parsers of the kinds after it refuse.
var TEXTS = {
  source: ["'(\ud800'.length % 2;", "[]"],
  pattern: ["a|(\ud800%)+", "x"],
  json: ['{"a": [1, "%\ud800"]}', "1"],
  uri: ["a%20b/%E2%82%AC?c"],
  base64: ["YWI+/w==", ""],
  hex: ["00ff", ""],
  integer: ["-12", "0x1f"],
  flags: ["gi", "m", ""],
  word: ["a", "foo"],
  number: ["1.5e3", "-7"],
  date: ["2000-01-02T03:04:05.006Z"],
  replacement: ["$1$&$`"],
};

// Strings to which ECMA-262, ECMA-402 or WebAssembly gives a meaning.
var KEYWORDS = (
  "default string number NFC NFD NFKC NFKD base64 base64url loose strict stop-before-partial shortest longest " +
  "only-full allow-partial US Latn lookup sort search upper lower false base accent case " +
  "variant narrow short long full medium numeric 2-digit digital decimal percent currency unit USD JPY meter " +
  "code symbol name standard accounting scientific engineering compact auto always never exceptZero negative min2 " +
  "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven cardinal ordinal conjunction " +
  "disjunction grapheme word sentence language region script calendar collation timeZone h11 h12 h23 h24 latn " +
  "gregory iso8601 UTC Asia/Tokyo year month week day hour minute second millisecond microsecond nanosecond " +
  "constrain reject compatible earlier later use prefer ignore next previous critical 2000-01-02 03:04:05 P1DT2H " +
  "2000-01-02T03:04:05Z 2000-01-02T03:04:05+00:00[UTC] i32 i64 f32 f64 anyfunc externref"
).split(" ");

// Most keywords are well-formed language tags too, so these are tried before them.
var LOCALES = ["en-US", "de", "ja", "ar-EG", "th-u-nu-thai"];

// The keys that a spy can notice on an engine without `Proxy`.
var ES5_KEYS = ["length", "0", "1", "enumerable", "configurable", "value", "writable", "get", "set", "toJSON"];

// Built-ins that wait for another thread. A program that called them would only time out.
var BLOCKING = ["Atomics.wait", "Atomics.waitAsync"];

// Compiles expressions into makers: functions that give a fresh value each time, since probes spoil values.
function makers(sources) {
  return flatMap(sources, function (source) {
    try {
      var make = Function("note", "return function () { return " + source + "; };")(note);
      make();
      return [make];
    } catch (error) {
      return [];
    }
  });
}

function constant(value) {
  return function () { return value; };
}

function make(maker) {
  return maker();
}

var seeds = makers(SEEDS);
var seedsAndKeywords = seeds.concat(LOCALES.concat(KEYWORDS).map(constant));
