// The order of work. Steps that an earlier execution finished (`request.finished`) are not repeated,
// but for the survey, which is quick and which the others depend on.

function probeSyntax() {
  Object.keys(request.syntax).forEach(function (feature) {
    step(feature, function () {
      var supported = quietly(function () {
        return Function("snippet", "return eval(snippet)")(request.syntax[feature]) !== false;
      });
      if (supported) report("supported", feature);
    });
  });
}

function survey(member) {
  member.surveyed = true;
  step("try " + member.usage + " " + member.name, function () {
    var site = member.site = findSite(member, receiversOf(member));
    if (!site || member.usage === "set") return;
    quietly(function () {
      adoptResult(function () { return use(member, site.receiver(), site.baseline.map(make)); }, member.name);
    });
  });
}

// Finds a first use of each member. Results bring new classes and specimens, and those bring new members.
function surveyAll() {
  var walkedClasses = 0, pending;
  function isConstruct(member) {
    return member.usage === "construct";
  }
  // Constructors come first, and twice: their results are the others' arguments, and at times each other's.
  members.filter(isConstruct).forEach(survey);
  members.filter(function (member) { return isConstruct(member) && !member.site; }).forEach(survey);
  do {
    while (walkedClasses < classes.length) walkPrototype(classes[walkedClasses++]);
    pending = members.filter(function (member) { return !member.surveyed && receiversOf(member).length; });
    pending.forEach(survey);
  } while (pending.length);
}

probeSyntax();
step("global object", function () {
  walkNamespace(global, [], global);
  namedPrototypes.forEach(function (prototype) { registerClass(prototype, "Hidden"); });
  makers(SPECIMENS).forEach(addSpecimen);
  report("globals", readableGlobals());
});
surveyAll();
step("classes", function () { report("classes", classes.map(describeClass)); });
members.forEach(function (member) {
  var name = "describe " + member.usage + " " + member.name;
  if (contains(request.finished, name)) return;
  // A built-in that killed the engine is not probed again, but a fuzzer must still know of it.
  if (contains(request.fatal, name)) report("builtins", [name, [failingEntry(member)]]);
  else step(name, function () { report("builtins", [name, entriesOf(member)]); });
});
report("end", null);
