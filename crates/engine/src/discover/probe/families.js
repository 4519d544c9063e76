// A method that an abstract class shares among its children, as the typed arrays share `fill`. It gets
// one entry if all children take the same arguments, and else entries for each child.

// The first child with each type of element.
function representatives(owner) {
  var elements = [];
  return owner.children.filter(function (child) {
    var element = child.specimens.length && elementType(child.specimens[0]);
    return element && !contains(elements, element) && elements.push(element);
  });
}

function entriesForChild(member, child) {
  var site = findSite(member, child.specimens);
  return site ? entriesAt(site, child.specimens) : [];
}

function parametersOf(entries) {
  return entries.map(function (entry) { return entry.parameters; });
}

function familyEntries(member, children) {
  var variants = children.map(function (child) { return entriesForChild(member, child); });
  if (variants.some(function (entries) { return !sameDemands(parametersOf(entries), parametersOf(variants[0])); })) {
    return flatMap(member.owner.children, function (child) {
      var entries = variants[children.indexOf(child)] || entriesForChild(member, child);
      entries.forEach(function (entry) { entry.holder.instance.of = child.name; });
      return entries;
    });
  }
  return variants[0].map(function (entry, i) {
    entry.parameters = variants.map(function (entries) { return entries[i].parameters; }).reduce(widened);
    if (entry.succeeds) entry.result = resultOf(outcomesOf(member.site, entry.parameters, firstSpecimens(children)));
    return entry;
  });
}

function entriesOf(member) {
  // Most constructors refuse to be called, which is not worth an entry.
  if (!member.site) return member.construct && member.construct.site ? [] : [failingEntry(member)];
  member.hints = HINTS.filter(function (hint) { return hint.of.test(member.name); });
  var children = member.owner && !member.owner.specimens.length ? representatives(member.owner) : [];
  return children.length > 1 ? familyEntries(member, children) : entriesAt(member.site, receiversOf(member));
}
