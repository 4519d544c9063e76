// Which numbers and strings a slot accepts.

// A slot that takes FAR is taken to have no bound of its own. It is then a size or a count, and gets
// ROOM values, since a large one costs time and memory.
var FAR = 1000;
var ROOM = 32;

// The last integer that is accepted on the way from `start` in this direction.
function bound(slot, start, direction) {
  if (!slot(start + direction)) return start;
  var accepted = start + direction, refused = FAR * direction;
  if (slot(refused)) return (Math.abs(start) > 1 ? start : 0) + ROOM * direction;
  while (Math.abs(refused - accepted) > 1) {
    var middle = Math.floor((accepted + refused) / 2);
    if (slot(middle)) accepted = middle;
    else refused = middle;
  }
  return accepted;
}

// `unrestricted` is the shape to give if every number is accepted.
function numberShapes(slot, unrestricted) {
  if (fits(slot, unrestricted)) return [unrestricted];
  var start = first([1, 0, 2, 8, 16, 32, 64], slot);
  return start === undefined ? [] : [integer(bound(slot, start, -1), bound(slot, start, 1))];
}

function stringShapes(slot) {
  var shapes = [type("string")].concat(Object.keys(TEXTS).map(text), word(LOCALES));
  var widest = first(shapes, function (shape) { return fits(slot, shape); });
  if (widest) return [widest];
  var words = KEYWORDS.filter(slot);
  return words.length ? [word(words)] : [];
}

// The shapes for a slot that turns objects into numbers or strings.
function convertedShapes(slot, conversion) {
  if (conversion === "number") {
    var numbers = numberShapes(slot, NUMERIC);
    return numbers.length ? numbers : fitting(slot, [type("bigint")]);
  }
  if (!fits(slot, TEXTUAL)) return stringShapes(slot);
  return hasSymbols && fits(slot, KEY) ? [KEY] : [TEXTUAL];
}
