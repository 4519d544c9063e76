// Regular expressions with subjects that they match, and with their protocol overridden.

matched: {
  $weight(14);
  const regexp = $RegExp;
  const subject = $subject(regexp);
  $maybe: regexp.lastIndex = $int;
  $oneOf: {
    regexp.exec(subject);
    regexp.test(subject);
    subject.match(regexp);
    subject.search(regexp);
    subject.split(regexp, $oneOf(undefined, $int));
    subject.replace(regexp, $oneOf($text("replacement"), $function, ""));
  }
  regexp.exec($subject(regexp));
}

everyMatch: {
  $weight(3);
  const plain = $RegExp;
  const global = new RegExp(plain, plain.global ? plain.flags : plain.flags + "g");
  $oneOf: { [...$subject(plain).matchAll(global)]; $subject(plain).replaceAll(global, $oneOf($text("replacement"), $function, "")); $subject(plain).match(global); }
}

nearMiss: {
  $weight(5);
  try { new RegExp($hostile($text("pattern")), $oneOf("", "u", "v", "i", "iv", $text("flags"))).exec($string); } catch (error) {}
}

ownExec: {
  $weight(4);
  const regexp = $RegExp;
  let left = $int(1, 3);
  regexp.exec = function (subject) {
    if (left-- <= 0) return null;
    $maybe: this.lastIndex = $oneOf($int, $hostile($int));
    return $oneOf({ 0: $textual, 1: $any, length: $int(0, 3), index: $oneOf($int(-1, 9), $hostile($int)), groups: $oneOf(undefined, $object, $any) }, [""], $hostile($Array), $any);
  };
  try { regexp[$oneOf(Symbol.replace, Symbol.replace, Symbol.match, Symbol.search, "test")]($string, $oneOf($text("replacement"), $function)); } catch (error) {}
}

stubbornLastIndex: {
  $weight(2);
  const regexp = $RegExp;
  $oneOf: { regexp.lastIndex = $hostile($int); Object.freeze(regexp); regexp.lastIndex = { valueOf() { regexp.compile($text("pattern")); return $int; } }; }
  try { $use(regexp); } catch (error) {}
  try { $subject(regexp)[$oneOf("replace", "match", "search", "split", "matchAll")](regexp, ""); } catch (error) {}
}

foreignSpecies: {
  $weight(2);
  const regexp = $RegExp;
  regexp.constructor = { [Symbol.species]: $oneOf($any, function () { return $oneOf($RegExp, { exec: () => $oneOf(null, $hostile($Array)) }, $hostile($RegExp)); }) };
  try { $oneOf: { regexp[Symbol.split]($string, $int); regexp[Symbol.matchAll]($string).next(); new RegExp(regexp); } } catch (error) {}
}

regexpLike: {
  $weight(2);
  const like = { [$oneOf(Symbol.match, Symbol.replace, Symbol.search, Symbol.split, Symbol.matchAll)]: $oneOf($function, $any), ...$some({ source: $text("pattern"), flags: $oneOf("g", $any), constructor: RegExp }) };
  try { $oneOf: { $string[$oneOf("match", "matchAll", "replace", "replaceAll", "search", "split", "startsWith", "includes")](like, $any); RegExp(like); } } catch (error) {}
}
