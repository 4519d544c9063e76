// Turns a member into the description's entries: its parameters, how many are required, and its result.

// A parameter that is still used this many places further on is taken to repeat without end.
var VARIADIC_DISTANCE = 8;

function hintFor(member, position) {
  return member.hints.filter(function (hint) { return hint.at === position; })[0];
}

function confirmedShapes(hint, slot) {
  return fitting(function (value) {
    var outcome = slot(value);
    return outcome && (!hint.confirm || quietly(function () { return hint.confirm(outcome.result); }));
  }, hint.instead || hint.also);
}

// The alternatives for the parameter after these. Empty if the built-in has no such parameter.
function nextParameter(site, before) {
  var member = site.member;
  if (before.length >= arity(member) && (member.usage === "get" || member.usage === "set")) return [];
  // `Object.is` uses two arguments in a way that no spy sees. After those, `length` counts
  // the parameters of the longest form, which need not be the one at hand.
  var isDeclared = before.length < Math.min(arity(member), member.usage === "construct" ? 1 : 2);
  var slot = parameterSlot(site, before);
  var hint = hintFor(member, before.length);
  var hinted = hint ? confirmedShapes(hint, slot) : [];
  if (hinted.length && hint.instead) return hinted;
  return (isDeclared || isUsed(slot) ? inferShapes(slot, 0) : []).concat(hinted);
}

function lastRepeats(site, shapes) {
  if (shapes.length < arity(site.member) || site.member.usage === "set") return false;
  var last = shapes[shapes.length - 1];
  var slot = parameterSlot(site, shapes.concat(repeated(last, VARIADIC_DISTANCE)));
  if (!isUsed(slot) || !fits(slot, last)) return false;
  return !!hintFor(site.member, shapes.length - 1) || same(oneOf(inferShapes(slot, 0)), last);
}

// Adds parameters to those given, for as long as the built-in uses them: { shapes, variadic }.
function completeSignature(site, shapes) {
  if (lastRepeats(site, shapes)) return { shapes: shapes, variadic: true };
  var next = shapes.length < MAX_PARAMETERS ? nextParameter(site, shapes) : [];
  if (!next.length) return { shapes: shapes, variadic: false };

  // An offset and a length share one buffer. If the first leaves the second no choice, they get half each.
  var range = shapes[shapes.length - 1].integer, left = next[0].integer;
  if (range && left && left.min === left.max && range.max > range.min + 1) {
    shapes = shapes.slice(0, -1).concat(integer(range.min, Math.floor((range.min + range.max) / 2)));
    next = nextParameter(site, shapes);
  }
  return completeSignature(site, next.length ? shapes.concat(oneOf(next)) : shapes);
}

// The first argument often decides what the others mean, so each of its alternatives is followed up
// on its own. Those that lead to the same rest share a signature.
function signaturesOf(site) {
  site.needed = neededCount(site.member, site.receiver, site.baseline);
  var groups = [];
  nextParameter(site, []).forEach(function (shape) {
    var signature = completeSignature(site, [shape]);
    var rest = signature.shapes.slice(1);
    var group = first(groups, function (group) {
      return group.variadic === signature.variadic && sameDemands(group.rest, rest);
    });
    if (!group) return groups.push({ firsts: [signature.shapes[0]], rest: rest, variadic: signature.variadic });
    group.firsts.push(signature.shapes[0]);
    group.rest = widened(group.rest, rest);
  });
  if (!groups.length) return [{ shapes: [], variadic: false }];
  return groups.map(function (group) {
    return { shapes: [oneOf(group.firsts)].concat(group.rest), variadic: group.variadic };
  });
}

// The outcomes of varying one thing at a time: each parameter over its witnesses, then the receiver.
function outcomesOf(site, shapes, receivers) {
  var examples = shapes.map(example);
  var varied = flatMap(shapes, function (shape, position) {
    return witnesses(shape).slice(1).map(function (maker) {
      var values = examples.map(make);
      values[position] = maker();
      return attempt(site.member, site.receiver, values);
    });
  });
  return varied.concat(receivers.map(function (receiver) {
    return attempt(site.member, receiver, examples.map(make));
  })).filter(Boolean);
}

function resultOf(outcomes) {
  var results = outcomes.map(function (outcome) { return outcome.result; });
  var names = results.map(function (result) { return quietly(function () { return typeOf(result); }) || "any"; });
  var varies = names.some(function (name) { return name !== names[0]; });
  function follows(operandOf) {
    return outcomes.every(function (outcome, i) {
      var operand = operandOf(outcome);
      return (isObject(operand) && operand === results[i]) || (varies && typeOf(operand) === names[i]);
    });
  }
  if (follows(function (outcome) { return outcome.receiver; })) return "receiver";
  if (follows(function (outcome) { return outcome.values[0]; })) return "first_argument";
  return type(names.reduce(commonType).replace(/^null$/, "any"));
}

// Whether leaving out the argument after these has a meaning of its own, as in `sort()` or `slice(1)`.
// Where it has none, the built-in converts `undefined`, and the string "undefined" gives the same result.
function hasDefault(site, examples) {
  var results = [[], ["undefined"]].map(function (last) {
    var outcome = attempt(site.member, site.receiver, examples.map(make).concat(last));
    return outcome && quietly(function () { return String(outcome.result); });
  });
  return results[0] !== undefined && results[0] !== results[1];
}

// Declared parameters without a default count as required: `Math.abs()` does not throw, but is of no interest.
function requiredCount(site, shapes, receivers) {
  var examples = shapes.map(example);
  var count = Math.min(arity(site.member), shapes.length, site.member.usage === "construct" ? 1 : Infinity);
  if (site.member.usage === "set") return count;
  var least = site.member.owner ? 0 : 1;
  while (count > least && shapes[count - 1] !== ANY && hasDefault(site, examples.slice(0, count - 1))) count--;
  if (count === shapes.length) return count;
  // `reduce` needs its initial value only on an empty array.
  var blank = site.member.owner ? [function () { return new (site.receiver().constructor)(); }] : [];
  return receivers.concat(blank).reduce(function (most, receiver) {
    var works = attempt(site.member, receiver, examples.map(make));
    return works ? Math.max(most, neededCount(site.member, receiver, examples)) : most;
  }, count);
}

function isGeneric(member, examples) {
  return !!attempt(member, function () { return { length: 2, 0: 1, 1: 2 }; }, examples.map(make));
}

function failingEntry(member) {
  return {
    name: member.name,
    holder: member.owner ? { instance: { of: member.owner.name, generic: false } } : { path: member.path },
    key: describeKey(member.key),
    usage: member.usage,
    parameters: repeated(ANY, arity(member)),
    required: arity(member),
    variadic: false,
    result: type("any"),
    succeeds: false,
  };
}

function entryFor(site, signature, receivers) {
  var member = site.member, shapes = signature.shapes, examples = shapes.map(example);
  var entry = failingEntry(member);
  var outcomes = outcomesOf(site, shapes, receivers);
  if (!outcomes.length || (member.usage === "set" && !shapes.length)) return entry;
  entry.parameters = shapes;
  entry.variadic = signature.variadic;
  entry.succeeds = true;
  entry.result = resultOf(outcomes);
  if (entry.result === "receiver" && !member.owner) entry.result = type(typeOf(member.holder));
  // A getter that gives nothing on the specimens does give something on other values.
  if (member.usage === "get" && member.owner && entry.result.type === "undefined") entry.result = type("any");
  if (member.owner) entry.holder.instance.generic = member.usage === "call" && isGeneric(member, examples);
  entry.required = requiredCount(site, shapes, receivers);
  return entry;
}

function entriesAt(site, receivers) {
  return signaturesOf(site).map(function (signature) { return entryFor(site, signature, receivers); });
}
