// Data: what probing cannot see, such as a parameter that takes any string but means a date, or a
// callback that is called only after the script has ended.
//
// A hint names built-ins by a pattern, and a parameter by its position. Its shapes come `instead` of
// the inferred ones, or are `also` offered. Each shape is used only if the built-in accepts all its
// witnesses and, where the hint has a `confirm`, that holds for every result.

var OBJECT = type("Object");
var TRUTHY = integer(1, 1);
var REACTION = callback(["any"], ANY);
var JSON_LEAF = oneOf([type("number"), type("string"), type("boolean"), type("null"), type("undefined")]);
var JSON_VALUE = oneOf([JSON_LEAF, list(JSON_LEAF), dictionary(JSON_LEAF)]);

// A target's fixed properties must be among the keys, and a key too many does no harm.
var OWN_KEYS = tuple([["a", "b", "0"], ["length"], ["prototype"], ["arguments"], ["caller"]].map(word));

// The results keep the invariants of proxies while the target is extensible and the property configurable.
var PROXY_HANDLER = record([
  field("get", callback(["Object", "any", "any"], ANY)),
  field("set", callback(["Object", "any", "any", "any"], TRUTHY)),
  field("has", callback(["Object", "any"], TRUTHY)),
  field("deleteProperty", callback(["Object", "any"], TRUTHY)),
  field("defineProperty", callback(["Object", "any", "Object"], TRUTHY)),
  field("getOwnPropertyDescriptor", callback(["Object", "any"], type("undefined"))),
  field("ownKeys", callback(["Object"], OWN_KEYS)),
  field("getPrototypeOf", callback(["Object"], OBJECT)),
  field("setPrototypeOf", callback(["Object", "any"], TRUTHY)),
  field("isExtensible", callback(["Object"], TRUTHY)),
  field("preventExtensions", callback(["Object"], integer(0, 0))),
  field("apply", callback(["Function", "any", "Array"], ANY)),
  field("construct", callback(["Function", "Array", "Function"], OBJECT)),
]);

// Throws if a trap breaks an invariant.
function survivesUse(proxy) {
  proxy.a = proxy.b;
  delete proxy.a;
  return [Object.keys(proxy), "a" in proxy, Object.getPrototypeOf(proxy), Object.isExtensible(proxy)];
}

function isNumber(result) {
  return !isNaN(result);
}

// Multiples of every element size, so that any view fits the buffer.
var BUFFER_SIZES = [integer(16, 16), integer(32, 32), integer(64, 64)];

var BUFFERS = [type("ArrayBuffer"), type("SharedArrayBuffer")];

// A shape cannot refer to a receiver's length, so an index that must be in bounds gets the safest value.
var FIRST_INDEX = integer(0, 0);

// Copies from one typed array to another take a path of their own.
var VIEWS = [type("Uint8Array"), type("Float64Array"), type("BigInt64Array")];

var FINISHED_ITERATOR = record([
  field("next", callback([], record([field("done", TRUTHY, true), field("value", ANY)])), true),
  field("return", callback([], OBJECT)),
]);

var HINTS = [
  { of: /^Date(\.parse)?$/, at: 0, also: [text("date")], confirm: isNumber },
  { of: /^(Number|(Number\.)?parse(Int|Float))$/, at: 0, also: [text("number")], confirm: isNumber },
  { of: /parseInt$/, at: 1, instead: [integer(0, 36)] },
  { of: /^BigInt$/, at: 0, also: [text("integer"), type("bigint"), type("boolean")] },
  { of: /^BigInt\.as/, at: 0, instead: [integer(0, 200)] },
  { of: /^String$/, at: 0, instead: [TEXTUAL, type("symbol")] },
  { of: /^String\.fromCodePoint$/, at: 0, instead: [integer(0, 0x10ffff)] },
  { of: /^unescape$/, at: 0, also: [text("uri")] },
  { of: /\.replace(All|\])?$/, at: 1, also: [text("replacement")] },
  { of: /^JSON\.rawJSON$/, at: 0, instead: [word(["1", "-0.5e3", "null", "true", '"a"'])] },
  { of: /^JSON\.stringify$/, at: 0, instead: [dictionary(JSON_VALUE), list(JSON_VALUE), JSON_LEAF, OBJECT] },
  { of: /^JSON\.stringify$/, at: 1, instead: [callback(["string", "any"], JSON_LEAF), list(KEY), type("null")] },
  { of: /^JSON\.stringify$/, at: 2, instead: [type("string"), integer(0, 12)] },
  { of: /^Array\.prototype\.concat$/, at: 0, instead: [oneOf([list(ANY), type("Array"), ANY])] },
  { of: /^(Shared)?ArrayBuffer$/, at: 0, instead: BUFFER_SIZES },
  { of: /\d(Clamped)?Array$/, at: 0, also: [integer(4, 32)].concat(BUFFERS, VIEWS) },
  { of: /^TypedArray\.prototype\.set$/, at: 0, instead: [tuple([NUMERIC]), tuple([type("bigint")])].concat(VIEWS) },
  { of: /^TypedArray\.prototype\.set$/, at: 1, instead: [FIRST_INDEX] },
  { of: /Array\.prototype\.with$/, at: 0, instead: [integer(-1, 0)] },
  { of: /^Atomics\.(?!isLockFree|pause)/, at: 1, instead: [FIRST_INDEX] },
  { of: /^DataView$/, at: 1, instead: [integer(0, 4)] },
  { of: /^DataView$/, at: 2, instead: [integer(12, 12)] },
  { of: /^DataView\.prototype\.get\D+\d\d$/, at: 1, instead: [type("boolean")] },
  { of: /^DataView\.prototype\.set\D+\d\d$/, at: 2, instead: [type("boolean")] },
  { of: /Array\.from(Async)?$/, at: 0, also: [record([field("length", integer(0, 8), true)])] },
  { of: /^Iterator\.from$/, at: 0, also: [FINISHED_ITERATOR] },
  { of: /^Map\.prototype\.getOrInsertComputed$/, at: 1, instead: [REACTION] },
  { of: /\.__proto__$/, at: 0, instead: [OBJECT, type("null")] },
  { of: /^Function\.prototype\.bind$/, at: 1, instead: [ANY] },
  { of: /^Reflect\.get$/, at: 2, instead: [OBJECT] },
  { of: /^Reflect\.set$/, at: 3, instead: [OBJECT] },
  { of: /^Error\.captureStackTrace$/, at: 0, instead: [OBJECT] },
  { of: /^Error\.captureStackTrace$/, at: 1, instead: [type("Function")] },
  { of: /^Error\.prepareStackTrace$/, at: 0, instead: [callback(["Error", "Array"], ANY)] },
  { of: /^Promise\.prototype\.(then|catch|finally)$/, at: 0, instead: [REACTION] },
  { of: /^Promise\.prototype\.then$/, at: 1, instead: [REACTION] },
  { of: /^Array\.fromAsync$/, at: 1, instead: [callback(["any", "number"], ANY)] },
  { of: /^Proxy$/, at: 1, instead: [PROXY_HANDLER], confirm: survivesUse },
  {
    of: /^Proxy\.revocable$/, at: 1, instead: [PROXY_HANDLER],
    confirm: function (result) { return survivesUse(result.proxy); },
  },
];

// Shapes for a field of this name in any record.
var FIELD_HINTS = {
  then: callback(["Function", "Function"], ANY),
  // Whether a set-like's `keys` is called depends on the sizes of both sets.
  keys: callback([], type("Iterator")),
};
