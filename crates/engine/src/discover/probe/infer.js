// Finds the shapes that a slot accepts, from what the built-in does with a spy in it.

// Deep enough for the result of a getter in a descriptor in a dictionary.
var MAX_DEPTH = 4;

// The alternatives that the slot accepts, the most typical first. Empty if none was found.
function inferShapes(slot, depth) {
  if (depth >= MAX_DEPTH) return typeShapes(slot);
  var seen = watch(slot, {});
  var callbacks = functionShapes(slot, seen, depth + 1);
  if (seen.conversion) {
    return convertedShapes(slot, seen.conversion).concat(protocolShapes(slot, seen), callbacks);
  }
  var shapes = callbacks.concat(containerShapes(slot, seen, depth + 1));
  return shapes.length ? shapes : typeShapes(slot);
}

function functionShapes(slot, seen, depth) {
  var calls = [];
  function resultSlot(value) {
    return slot(spyFunction(constant(value), calls));
  }
  var accepted = resultSlot(0);
  // Some functions are only stored for later. It shows in that other objects are refused.
  var demanded = accepted && !seen.accepted && !seen.conversion && !seen.keys.length;
  if (!calls.length && !demanded) return [];
  // `Function.prototype` can be called, but not constructed.
  if (accepted && !slot(Function.prototype.bind(null)) && fits(slot, CONSTRUCTOR)) return [CONSTRUCTOR];
  if (!calls.length) return [callback([], ANY)];

  var results = inferShapes(resultSlot, depth);
  return results.length ? [callback(argumentTypes(calls), oneOf(results))] : [];
}

function argumentTypes(calls) {
  var names = [];
  calls.forEach(function (values) {
    for (var i = 0; i < values.length; i++) {
      if (names[i] !== "any") names[i] = commonType(names[i], typeOf(values[i]));
    }
  });
  return names;
}

// What may stand in for a string because it has a method under a symbol that was read, as in `replace`.
function protocolShapes(slot, seen) {
  var owners = classes.filter(function (owner) {
    return seen.keys.some(function (key) { return typeof key === "symbol" && owns(owner.prototype, key); });
  });
  return fitting(slot, owners.map(function (owner) { return type(owner.name); }));
}

// Infers the shape of a part of a container, and wraps it.
function wrapped(wrap, partSlot, depth) {
  var parts = inferShapes(partSlot, depth);
  return parts.length ? [wrap(oneOf(parts))] : [];
}

function containerShapes(slot, seen, depth) {
  function elementSlot(element) {
    return slot([element]);
  }
  if (contains(seen.keys, ITERATOR)) return flatMap(wrapped(iterable, elementSlot, depth), function (shape) {
    // Strings are iterable, yet some built-ins that take any element want an object.
    if (shape.iterable !== ANY || slot("ab")) return [shape];
    return [list(ANY)].concat(fitting(slot, [type("Iterator"), type("Set")]));
  });
  if (contains(seen.keys, "length")) return wrapped(list, elementSlot, depth);
  if (contains(seen.keys, "next")) return fitting(slot, [type("Iterator")]);
  if (contains(seen.keys, "0")) return entryShapes(slot, depth);
  if (seen.keys.length) {
    var records = recordShapes(slot, depth);
    if (!seen.accepted) return records.concat(classShapes(slot, types.Object));
    // A value that is only checked for a hook on its way through is not an options object.
    return contains(seen.keys, "then") || isKept(slot) ? fitting(slot, [ANY]).concat(records) : records;
  }
  if (!seen.listed) return [];
  var dictionaries = wrapped(dictionary, function (value) { return slot({ a: value }); }, depth);
  return same(dictionaries, [dictionary(ANY)]) ? [] : dictionaries;
}

function entryShapes(slot, depth) {
  var keys = inferShapes(function (key) { return slot([key, 1]); }, depth);
  if (!keys.length) return [];
  var key = example(keys[0]);
  return wrapped(function (value) { return tuple([oneOf(keys), value]); }, function (value) {
    return slot([key(), value]);
  }, depth);
}

// The classes below this one that the slot accepts. A parent stands for its children if all are accepted.
function classShapes(slot, parent) {
  return flatMap(parent.children, function (child) {
    var shape = type(child.name);
    return fits(slot, shape) ? [shape] : classShapes(slot, child);
  });
}

// For a slot that tests a value's type and does nothing that a spy could see.
function typeShapes(slot) {
  if (fits(slot, ANY)) return [ANY];
  var takesObjects = fits(slot, type("Object"));
  var numbers = numberShapes(slot, type("number"));
  if (takesObjects && numbers.length) {
    // It lets most values pass, so those that it is particular about are the ones that it is for.
    if (numbers[0].integer) return numbers;
    return fits(slot, type("string")) ? [type("Object")] : stringShapes(slot);
  }
  var objects = takesObjects ? [type("Object")] : classShapes(slot, types.Object);
  var strings = objects.length ? fitting(slot, [type("string")]) : stringShapes(slot);
  var shapes = objects.concat(numbers, strings, fitting(slot, ["bigint", "symbol", "boolean", "null"].map(type)));
  return shapes.length ? shapes : fitting(slot, [type("undefined")]);
}
