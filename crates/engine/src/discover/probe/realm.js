// Reflection that works on any engine from ES5 on, and the channel back to Rust.
//
// The files of this folder are joined into the body of one strict function, whose parameters are
// `print` and `request`. They must stay ES5: whatever is newer is tested for, or compiled from a string.

var global = Function("return this")();
var hasSymbols = typeof Symbol === "function";
var ITERATOR = hasSymbols ? Symbol.iterator : undefined;

// Most probes throw, and collecting the stack is most of what that costs.
Error.stackTraceLimit = 0;

function report(kind, value) {
  print('{"' + kind + '":' + JSON.stringify(value) + "}");
}

// Runs `work` under a name, which takes the blame if the engine dies or hangs before the next step.
function step(name, work) {
  if (contains(request.fatal, name)) return;
  report("step", name);
  work();
}

function contains(list, item) {
  return list.indexOf(item) >= 0;
}

function flatMap(list, expand) {
  return Array.prototype.concat.apply([], list.map(expand));
}

function first(list, test) {
  for (var i = 0; i < list.length; i++) if (test(list[i])) return list[i];
}

function repeated(item, count) {
  for (var list = []; list.length < count; ) list.push(item);
  return list;
}

function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

// What `work` returns, or undefined if it throws.
function quietly(work) {
  try {
    return work();
  } catch (error) {}
}

function isObject(value) {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

function owns(object, key) {
  return Object.prototype.hasOwnProperty.call(object, key);
}

// A property's value, without running a getter.
function ownValue(object, key) {
  var descriptor = Object.getOwnPropertyDescriptor(object, key);
  return descriptor && descriptor.value;
}

// The key as the description spells it. Undefined unless it is an identifier or a well-known symbol.
function describeKey(key) {
  if (typeof key !== "symbol") return /^[A-Za-z_$][\w$]*$/.test(key) ? { name: key } : undefined;
  var name = String(key).slice("Symbol(Symbol.".length, -1);
  return Symbol[name] === key ? { symbol: name } : undefined;
}

function propertyKey(described) {
  return described.symbol ? Symbol[described.symbol] : described.name;
}

// The own keys that a program can spell.
function ownKeys(object) {
  var symbols = hasSymbols && Object.getOwnPropertySymbols ? Object.getOwnPropertySymbols(object) : [];
  return Object.getOwnPropertyNames(object).concat(symbols).filter(describeKey);
}
