// Lists the members: each way to use each property of the global object, its namespaces and the prototypes.
//
// A member is { name, key, usage, target }, where `target` is the function to call, and either
// { path, holder } or { owner }, the type of its receivers.

var MAX_PATH_LENGTH = 3;
var FUNCTION_KEYS = ["length", "name", "prototype", "arguments", "caller"];

var members = [];
var namedPrototypes = [];
var constructorPaths = [];
var walked = [global];

// Forbidden functions are also known by identity, since a host may offer one under two names.
var forbiddenValues = request.forbidden.map(function (name) {
  return quietly(function () {
    return name.split(".").reduce(function (object, key) { return object[key]; }, global);
  });
}).filter(isObject);

function isForbidden(name, value) {
  return contains(request.forbidden, name) || contains(BLOCKING, name) || contains(forbiddenValues, value);
}

function memberName(prefix, key) {
  if (typeof key === "symbol") return prefix + "[Symbol." + describeKey(key).symbol + "]";
  return prefix ? prefix + "." + key : key;
}

function addMember(place, key, usage, target) {
  var name = memberName(place.prefix, key);
  var member = { name: name, key: key, usage: usage, target: target };
  member.path = place.path;
  member.holder = place.holder;
  member.owner = place.owner;
  members.push(member);
  return member;
}

function looksLikeConstructor(key, value) {
  if (typeof key !== "string" || typeof value !== "function") return false;
  return (owns(value, "prototype") ? /^[A-Z]/ : /^[A-Z][a-z]/).test(key);
}

function addProperty(place, key, descriptor) {
  var value = descriptor.value;
  if (descriptor.set) addMember(place, key, "set", descriptor.set);
  if (typeof value === "function") {
    var construct = looksLikeConstructor(key, value) && addMember(place, key, "construct", value);
    addMember(place, key, "call", value).construct = construct;
  }
  if (!isObject(value) || construct) addMember(place, key, "get");
}

function walkNamespace(holder, path, source) {
  var place = { prefix: path.join("."), path: path, holder: holder };
  ownKeys(source).forEach(function (key) {
    if (typeof holder === "function" && contains(FUNCTION_KEYS, key)) return;
    var name = memberName(place.prefix, key);
    if (isForbidden(name) || (hasSymbols && key === Symbol.toStringTag)) return;
    var value = quietly(function () { return holder[key]; });
    if (isForbidden(name, value)) return;
    // Hosts define globals lazily, behind getters.
    addProperty(place, key, holder === global ? { value: value } : Object.getOwnPropertyDescriptor(source, key));
    if (isObject(value) && typeof key === "string") descend(value, path.concat(key));
  });
}

function descend(object, path) {
  if (contains(walked, object) || path.length > MAX_PATH_LENGTH) return;
  walked.push(object);
  walkNamespace(object, path, object);
  if (!looksLikeConstructor(path[path.length - 1], object) || !isObject(object.prototype)) return;
  namedPrototypes.push(object.prototype);
  constructorPaths.push(path.join("."));
  // The statics of a hidden parent, such as `TypedArray.from`, can be reached only through its children.
  var parent = Object.getPrototypeOf(object);
  if (parent !== Function.prototype && global[parent.name] !== parent) walkNamespace(object, path, parent);
}

function walkPrototype(type) {
  var primitive = types[type.name.toLowerCase()];
  var place = { prefix: type.name + ".prototype", owner: primitive || type };
  var constructor = ownValue(type.prototype, "constructor");
  ownKeys(type.prototype).forEach(function (key) {
    var descriptor = Object.getOwnPropertyDescriptor(type.prototype, key);
    if (isForbidden(memberName(place.prefix, key), descriptor.value)) return;
    // An instance is the only way to a hidden constructor, such as that of async functions.
    if (key === "constructor" && !(type.hidden && type.specimens.length && typeof constructor === "function")) return;
    var isConstant = "value" in descriptor && typeof descriptor.value !== "function";
    if (isConstant && (typeof key === "symbol" || (constructor && owns(constructor, key)))) return;
    addProperty(place, key, descriptor);
  });
}

function readableGlobals() {
  return Object.getOwnPropertyNames(global).filter(function (name) {
    return describeKey(name) && !isForbidden(name) && quietly(function () { return !isForbidden(name, global[name]); });
  });
}
