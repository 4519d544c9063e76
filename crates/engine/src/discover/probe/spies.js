// Values that notice what a built-in does with them.

// A callback that keeps returning objects can feed a built-in for ever.
var MAX_CALLS = 32;
var MARK = "~mark~";

var markWasPassed = false;

// Some engines have a `Proxy` whose traps the built-ins pass by.
var hasProxies = quietly(function () {
  var descriptor = new Proxy({}, { has: function (target, key) { return key === "value"; }, get: constant(true) });
  return Object.defineProperty({}, "a", descriptor).a;
});

// Called by every function that a probe hands out.
function note(receiver, values) {
  if (receiver === MARK || Array.prototype.indexOf.call(values, MARK) >= 0) markWasPassed = true;
}

// A function that returns what `result` makes, and adds the arguments of each call to `calls`.
function spyFunction(result, calls) {
  var count = 0;
  return function () {
    if (++count > MAX_CALLS) throw new RangeError("called too often");
    note(this, arguments);
    calls.push(arguments);
    return result();
  };
}

// Puts an object with these properties in the slot, and tells what happened to it:
// { accepted, conversion: "number" or "string", keys: those that were read, listed: its keys were asked for }.
function watch(slot, properties) {
  var seen = { keys: [] };
  function converter(conversion) {
    return function () {
      seen.conversion = seen.conversion || conversion;
      return "1";
    };
  }
  function read(key) {
    var converts = key === "valueOf" || key === "toString" || (hasSymbols && key === Symbol.toPrimitive);
    // `Reflect.get(spy)` reads "undefined", which says nothing about the spy.
    if (!converts && key !== "undefined" && !contains(seen.keys, key)) seen.keys.push(key);
  }
  Object.defineProperty(properties, "valueOf", { value: converter("number"), configurable: true });
  Object.defineProperty(properties, "toString", { value: converter("string"), configurable: true });
  if (hasProxies) {
    seen.accepted = !!slot(proxySpy(properties, read, seen));
  } else {
    // The getters may themselves be refused: a descriptor cannot have both `value` and `get`.
    slot(getterSpy(Object.create(properties), read, seen));
    seen.accepted = !!slot(properties);
  }
  return seen;
}

function proxySpy(target, read, seen) {
  return new Proxy(target, {
    get: function (target, key) {
      read(key);
      return target[key];
    },
    has: function (target, key) {
      read(key);
      return key in target;
    },
    ownKeys: function (target) {
      seen.listed = true;
      return Object.getOwnPropertyNames(target);
    },
  });
}

function getterSpy(target, read, seen) {
  ES5_KEYS.forEach(function (key) {
    var value = target[key];
    Object.defineProperty(target, key, { get: function () { return read(key), value; } });
  });
  return Object.defineProperty(target, MARK, { enumerable: true, get: function () { seen.listed = true; return undefined; } });
}

function holdsMark(value) {
  if (typeof value === "string") return value.indexOf(MARK) >= 0;
  return isObject(value) && Object.getOwnPropertyNames(value).some(function (key) {
    return ownValue(value, key) === MARK;
  });
}

// Whether a value in this slot is passed on untouched: into the result, an operand or a callback.
function isKept(slot) {
  markWasPassed = false;
  var outcome = slot(MARK);
  if (!outcome) return false;
  var operands = [outcome.receiver, outcome.values[0]].filter(isObject);
  return markWasPassed || holdsMark(outcome.result) || operands.some(holdsMark);
}

// Whether the built-in looks at this slot at all.
function isUsed(slot) {
  var seen = watch(slot, {});
  if (!seen.accepted || seen.conversion || seen.listed || seen.keys.length) return true;
  var calls = [];
  return !slot(spyFunction(constant(0), calls)) || calls.length > 0 || !slot(1.5) || isKept(slot);
}
