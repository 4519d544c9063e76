// The types met so far, each with makers of specimens: the primitives, and a class for each built-in prototype.

var MAX_SPECIMENS = 12;

var types = Object.create(null);
var classes = [];
var prototypes = [];

["undefined", "null", "boolean", "number", "bigint", "string", "symbol"].forEach(function (name) {
  types[name] = { name: name, specimens: [], children: [] };
});

function classOf(object) {
  for (var link = object; (link = Object.getPrototypeOf(link)); ) {
    var index = prototypes.indexOf(link);
    if (index >= 0) return classes[index];
  }
  return types.Object;
}

function typeOf(value) {
  if (isObject(value)) return classOf(value).name;
  // Some engines have primitives of their own.
  return value === null ? "null" : typeof value in types ? typeof value : "any";
}

function isA(name, ancestor) {
  for (var type = types[name]; type; type = type.parent) if (type.name === ancestor) return true;
  return false;
}

// The narrowest type that covers both. An undefined `a` covers nothing.
function commonType(a, b) {
  if (a === undefined) return b;
  for (var type = types[a]; type; type = type.parent) if (isA(b, type.name)) return type.name;
  return "any";
}

function commonTypeOf(values) {
  return values.map(typeOf).reduce(commonType, undefined);
}

// Every function has a `prototype`, but only one that adds something is worth a class.
function isClassPrototype(object) {
  return ownKeys(object).some(function (key) { return key !== "constructor"; });
}

function pascalCase(name) {
  return name.replace(/(?:^|\W+)(\w?)/g, function (match, initial) { return initial.toUpperCase(); });
}

// The name of a prototype that no global constructor leads to.
function hiddenName(prototype, fallback) {
  var constructor = ownValue(prototype, "constructor");
  if (typeof constructor === "function" && constructor.name) return constructor.name;
  if (!hasSymbols) return fallback;
  var tag = ownValue(prototype, Symbol.toStringTag);
  if (typeof tag === "string") return tag.replace(/ /g, "");
  if (owns(prototype, Symbol.asyncIterator)) return "AsyncIterator";
  return owns(prototype, ITERATOR) && !types.Iterator ? "Iterator" : fallback;
}

// The class of this prototype's instances. Registers it, after its ancestors, if it is new.
function registerClass(prototype, fallbackName) {
  if (prototype === null) return types.Object;
  if (contains(prototypes, prototype)) return classes[prototypes.indexOf(prototype)];
  var path = constructorPaths[namedPrototypes.indexOf(prototype)];
  var parentFallback = /\dArray$/.test(path) ? "TypedArray" : pascalCase(path || fallbackName) + "Base";
  var parent = registerClass(Object.getPrototypeOf(prototype), parentFallback);
  var name = path || hiddenName(prototype, fallbackName);
  if (types[name] || !(path || isClassPrototype(prototype))) return parent;

  var type = { name: name, parent: parent, prototype: prototype, hidden: !path, specimens: [], children: [] };
  type.isIterator = typeof ownValue(prototype, "next") === "function";
  if (parent) parent.children.push(type);
  types[name] = type;
  classes.push(type);
  prototypes.push(prototype);
  return type;
}

function addSpecimen(maker) {
  var value = maker();
  if (isObject(value)) registerClass(Object.getPrototypeOf(value), "Hidden");
  types[typeOf(value)].specimens.push(maker);
}

// Keeps the maker of a built-in's result if its class is new or has no specimen yet.
function adoptResult(maker, origin) {
  var one = maker();
  if (!isObject(one)) return;
  var other = maker();
  var prototype = Object.getPrototypeOf(one);
  // A shared object would carry one probe's damage into the next.
  if (one === other || prototype !== Object.getPrototypeOf(other)) return;
  var type = registerClass(prototype, pascalCase(origin.replace(".prototype", "")) + "Result");
  // One hidden class often serves several built-ins, whose results differ in what they yield.
  if (type.specimens.length < (type.hidden ? MAX_SPECIMENS : 1) && type.prototype === prototype) {
    type.specimens.push(maker);
  }
}

// Makers of values of this type. An abstract class borrows one from each child.
function specimensOf(type) {
  if (type.specimens.length) return type.specimens;
  return flatMap(type.children, function (child) { return specimensOf(child).slice(0, 1); });
}

function firstSpecimens(someTypes) {
  return flatMap(someTypes, function (type) { return type.specimens.slice(0, 1); });
}

function elementType(maker) {
  var instance = maker();
  if (!(0 in instance)) return undefined;
  quietly(function () { instance[0] = null; });
  return instance[0] === null ? "any" : typeOf(instance[0]);
}

function yieldedValues(maker) {
  var values = [];
  quietly(function () {
    var iterator = maker()[ITERATOR]();
    for (var next; values.length < 4 && !(next = iterator.next()).done; ) values.push(next.value);
  });
  return values;
}

function describeClass(type) {
  var specimens = type === types.Object ? [] : specimensOf(type);
  var elements = specimens.map(elementType).filter(Boolean);
  var iterable = hasSymbols && ITERATOR in type.prototype;
  var instances = type === types.Object ? [] : type.specimens.map(make);
  return {
    name: type.name,
    parent: type.parent && type.parent.name,
    element: elements.reduce(commonType, undefined),
    yields: iterable ? commonTypeOf(flatMap(specimens, yieldedValues)) || "any" : undefined,
    own_keys: Object.getOwnPropertyNames(instances[0] || {}).filter(describeKey).map(function (key) {
      var name = commonTypeOf(instances.map(function (instance) {
        return quietly(function () { return instance[key]; });
      }));
      return [key, name === "undefined" || name === "null" ? "any" : name];
    }),
  };
}
