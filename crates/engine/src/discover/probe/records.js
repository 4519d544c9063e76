// Objects whose properties a built-in reads by name: options, descriptors, set-likes.

var MAX_REQUIRED_FIELDS = 6;

function build(entries) {
  var object = {};
  entries.forEach(function (entry) { object[entry.key] = entry.maker(); });
  return object;
}

// The entries { key, maker } without which the slot refuses an object, or undefined if none help.
// The key that was read last is the one at fault, and a value is right if the built-in then gets further.
function requiredEntries(slot) {
  var entries = [];
  for (var seen = watch(slot, {}); !seen.accepted; seen = watch(slot, build(entries))) {
    var key = seen.keys[seen.keys.length - 1];
    // An iterator that is made up of seeds might never end.
    if (key === undefined || key === "next" || key === ITERATOR || entries.length === MAX_REQUIRED_FIELDS) return;
    var maker = first(seedsAndKeywords, function (maker) {
      var now = watch(slot, build(entries.concat({ key: key, maker: maker })));
      return now.accepted || now.keys.length > seen.keys.length;
    });
    if (!maker) return;
    entries.push({ key: key, maker: maker });
  }
  return entries;
}

// A maker of objects that the slot accepts, if adding properties can make one.
function completeRecord(slot) {
  var entries = requiredEntries(slot);
  return entries && function () { return build(entries); };
}

function fieldShapes(slot, key, depth) {
  var hinted = owns(FIELD_HINTS, key) ? fitting(slot, [FIELD_HINTS[key]]) : [];
  if (hinted.length) return hinted;
  var shapes = inferShapes(slot, depth);
  // No spy can see a conversion to boolean, but nothing else takes any value and then drops it.
  return shapes[0] === ANY && !isKept(slot) ? [type("boolean")] : shapes;
}

// Splits fields into the largest sets that may be given together: a descriptor has `value` or `get`, not both.
function compatibleSets(slot, fields) {
  var required = fields.filter(function (field) { return field.required; });
  var sets = [];
  fields.forEach(function (start) {
    if (sets.some(function (set) { return contains(set, start); })) return;
    var set = start.required ? required : required.concat(start);
    fields.forEach(function (field) {
      if (!contains(set, field) && slot(objectOf(set.concat(field))())) set = set.concat(field);
    });
    sets.push(set);
  });
  return sets;
}

function recordShapes(slot, depth) {
  var entries = requiredEntries(slot);
  if (!entries) return [];
  var keys = watch(slot, build(entries)).keys.filter(describeKey);
  var fields = flatMap(keys, function (key) {
    var shapes = fieldShapes(function (value) {
      return slot(build(entries.concat({ key: key, maker: constant(value) })));
    }, key, depth);
    // A record without its only field would be of no use.
    var required = keys.length === 1 || entries.some(function (entry) { return entry.key === key; });
    return shapes.length ? [field(key, oneOf(shapes), required)] : [];
  });
  return fitting(slot, compatibleSets(slot, fields).map(record));
}
