// Shapes, in the description's JSON form, and witnesses: the values that stand for a shape in a probe.

var ANY = "any", NUMERIC = "numeric", TEXTUAL = "textual", SOURCE = "source", KEY = "key", CONSTRUCTOR = "constructor";

function type(name) { return { type: name }; }
function integer(min, max) { return { integer: { min: min, max: max } }; }
function text(kind) { return kind === "source" ? SOURCE : { text: kind }; }
function word(words) { return { word: words }; }
function callback(parameters, returns) { return { callback: { parameters: parameters, returns: returns } }; }
function iterable(element) { return { iterable: element }; }
function list(element) { return { list: element }; }
function tuple(elements) { return { tuple: elements }; }
function dictionary(value) { return { dictionary: value }; }
function record(fields) { return { record: fields }; }
function field(key, shape, required) { return { key: describeKey(key), shape: shape, required: !!required }; }
function oneOf(shapes) { return shapes.length === 1 ? shapes[0] : { one_of: shapes }; }

// Whether two lists of shapes differ at most in what callbacks are passed, which cannot make a call fail.
function sameDemands(a, b) {
  function withoutArguments(key, value) {
    return key === "callback" ? { returns: value.returns } : value;
  }
  return JSON.stringify(a, withoutArguments) === JSON.stringify(b, withoutArguments);
}

// One list of shapes that covers two with the same demands.
function widened(shapes, others) {
  return shapes.map(function (shape, i) {
    return !shape.callback ? shape : callback(shape.callback.parameters.map(function (name, j) {
      return commonType(name, others[i].callback.parameters[j]);
    }), shape.callback.returns);
  });
}

// After the first of each list come those most likely to be refused. `Infinity` must come before
// any large number, which a built-in might take as a size.
var SIMPLE_WITNESSES = {
  any: makers(["{ a: 1 }", "1", "undefined", "null", "Symbol()", "'%('", "-1.5", "1n", "[]", "function () {}"]),
  numeric: makers(["1", "Infinity", "-1", "NaN", "1.5", "'a'"]),
  textual: ARBITRARY_STRINGS.map(constant).concat(makers(["1", "/a/"])),
  source: TEXTS.source.map(constant),
  key: makers(["'a'", "Symbol()", "0", "'%('"]),
  constructor: makers(["function () {}"]),
};

function arrayOf(elementMakers) {
  return function () { return elementMakers.map(make); };
}

function objectOf(fields) {
  var values = fields.map(function (field) { return example(field.shape); });
  return function () {
    var object = {};
    fields.forEach(function (field, i) { object[propertyKey(field.key)] = values[i](); });
    return object;
  };
}

function listWitnesses(element) {
  var elements = witnesses(element);
  return [arrayOf(elements.slice(0, 2)), arrayOf([])].concat(elements.slice(2).map(function (maker) {
    return arrayOf([maker]);
  }));
}

var WITNESSES = {
  type: function (name) {
    if (name === "string") return ARBITRARY_STRINGS.map(constant);
    if (name === "Object") return types.Object.specimens.concat(firstSpecimens([types.Array, types.Function]));
    return types[name] ? specimensOf(types[name]) : [];
  },
  // The largest comes first: it leaves the least room for the parameters after it.
  integer: function (range) { return [constant(range.max), constant(range.min)]; },
  text: function (kind) { return TEXTS[kind].map(constant); },
  word: function (words) { return words.map(constant); },
  callback: function (signature) {
    return witnesses(signature.returns).map(function (result) {
      return function () { return spyFunction(result, []); };
    });
  },
  iterable: listWitnesses,
  list: listWitnesses,
  tuple: function (elements) {
    var examples = elements.map(example);
    return examples.every(Boolean) ? [arrayOf(examples)] : [];
  },
  dictionary: function (value) {
    return witnesses(value).map(function (maker) {
      return function () { return { a: maker() }; };
    });
  },
  record: function (fields) {
    var required = fields.filter(function (field) { return field.required; });
    var optional = fields.filter(function (field) { return !field.required; });
    return [objectOf(required)].concat(optional.map(function (field) { return objectOf(required.concat(field)); }));
  },
  one_of: function (shapes) { return flatMap(shapes, witnesses); },
};

// Makers of values of this shape. There are none if it names a type that the engine lacks.
function witnesses(shape) {
  if (typeof shape === "string") return SIMPLE_WITNESSES[shape];
  var variant = Object.keys(shape)[0];
  return WITNESSES[variant](shape[variant]);
}

// The witness that fills a place while another place is probed.
function example(shape) {
  return witnesses(shape)[0];
}

// A slot is a place for one value: a parameter, an element, a field, a callback's result. It is a
// function that makes the whole call with the value in that place, and gives the outcome, or
// undefined if the call throws.
function fits(slot, shape) {
  var all = witnesses(shape);
  return all.length > 0 && all.every(function (maker) { return slot(maker()); });
}

function fitting(slot, shapes) {
  return shapes.filter(function (shape) { return fits(slot, shape); });
}
