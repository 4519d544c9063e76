// Using a member once, and the search for a first use that does not throw.
//
// A site is { member, receiver, baseline }: a maker of receivers, and makers of arguments that work with them.

var MAX_PARAMETERS = 10;

function arity(member) {
  return member.usage === "get" ? 0 : member.usage === "set" ? 1 : Math.min(member.target.length, MAX_PARAMETERS);
}

var USES = {
  call: function (member, receiver, values) { return member.target.apply(receiver, values); },
  construct: function (member, receiver, values) {
    return new (Function.prototype.bind.apply(member.target, [null].concat(values)))();
  },
  get: function (member, receiver) { return receiver[member.key]; },
  set: function (member, receiver, values) {
    if (member.owner) return member.target.call(receiver, values[0]);
    // A static setter changes the realm that the other probes run in.
    var before = receiver[member.key];
    member.target.call(receiver, values[0]);
    member.target.call(receiver, before);
  },
};

function ignore() {}

function use(member, receiver, values) {
  var result = USES[member.usage](member, receiver, values);
  // A rejection that nobody handles ends some shells.
  if (isObject(result) && classOf(result) === types.Promise) quietly(function () { result.then(ignore, ignore); });
  return result;
}

// A lazy iterator uses its arguments only once it runs.
function advance(result) {
  var type = classOf(result);
  if (type.isIterator && Object.getPrototypeOf(result) === type.prototype) {
    for (var i = 0; i < 3; i++) result.next();
  }
}

// The outcome { receiver, values, result }, or undefined if the use throws.
function attempt(member, receiverMaker, values) {
  try {
    var receiver = receiverMaker();
    var result = use(member, receiver, values);
    if (isObject(result) && result !== values[0]) advance(result);
    return { receiver: receiver, values: values, result: result };
  } catch (error) {}
}

function receiversOf(member) {
  if (!member.owner) return [constant(member.holder)];
  return member.owner === types.Object ? witnesses(type("Object")) : specimensOf(member.owner);
}

// One error stands for all. A generator's `throw` would throw each, and some engines have one that cannot be caught.
function isWorthTrying(type) {
  return type.parent !== types.Error;
}

// Makers of arguments with which the member does not throw: the same seed everywhere, or else
// a specimen or a record in one place and a seed that suits most parameters in the others.
function findBaseline(member, receiver) {
  var count = arity(member);
  function works(baseline) {
    return attempt(member, receiver, baseline.map(make));
  }
  if (member.construct && member.construct.site) return first([member.construct.site.baseline], works);
  if (count === 0 && works([])) return [];
  if (member.usage === "get") return undefined;

  count = Math.max(count, 1);
  var found = first(seeds.map(function (seed) { return repeated(seed, count); }), works);
  var candidates = found ? [] : seedsAndKeywords.concat(firstSpecimens(classes.filter(isWorthTrying)));
  [constant("0"), constant(undefined)].slice(0, count).forEach(function (filler) {
    for (var position = 0; position < count && !found; position++) {
      var baseline = repeated(filler, count);
      var slot = function (value) {
        baseline[position] = constant(value);
        return works(baseline);
      };
      var maker = first(candidates, function (maker) { return slot(maker()); }) || completeRecord(slot);
      baseline[position] = maker;
      if (maker) found = baseline;
    }
  });
  return found;
}

// The site of the first of these receivers on which the member can be used.
function findSite(member, receivers) {
  for (var i = 0; i < receivers.length; i++) {
    var baseline = findBaseline(member, receivers[i]);
    if (baseline) return { member: member, receiver: receivers[i], baseline: baseline };
  }
}

// The slot of the parameter that follows these shapes. Later arguments are given only if they are needed.
function parameterSlot(site, before) {
  var leading = before.map(example);
  var trailing = site.baseline.slice(before.length + 1);
  return function (value) {
    var values = leading.map(make);
    values.push(value);
    if (site.needed <= values.length) {
      var outcome = attempt(site.member, site.receiver, values);
      if (outcome || !trailing.length) return outcome;
      values = leading.map(make);
      values.push(value);
    }
    return attempt(site.member, site.receiver, values.concat(trailing.map(make)));
  };
}

// How many of these arguments must be given for the use to succeed on this receiver.
function neededCount(member, receiver, argumentMakers) {
  var count = argumentMakers.length;
  while (count > 0 && attempt(member, receiver, argumentMakers.slice(0, count - 1).map(make))) count--;
  return count;
}
