// Variables that are captured, shadowed, made by `eval` or hidden behind `with`.

evaluated: { $weight(5); eval($source); }
nearlyValid: { $weight(16); try { $oneOf(eval, Function)($hostile($source)); } catch (error) {} }
nearlyValidInPlace: { $weight(6); try { eval($hostile($source)); } catch (error) {} }

evalInFunction: {
  $weight(3);
  function outer(first, second = () => first) {
    let local = $any;
    $maybe: eval($code(() => { $oneOf: { { var added = local; } { function added() { return first; } } { let first = second; } } $statements; }));
    return function inner() { $maybe: eval($source); return $oneOf(local, first, inner, arguments); };
  }
  try { outer($any)(); } catch (error) {}
}

evalInParameters: {
  $weight(2);
  try {
    (function (first = eval($oneOf($source, $code(() => { var hidden = $any; }), $code(() => { var second; }))), second = () => first) { var first; $statements; return second(); })();
  } catch (error) {}
}

evalInClass: {
  try {
    new (class { #a = $any; [eval($source)] = eval($source); b = eval("this.#a"); static c = () => eval($source); static { eval($source); } })();
  } catch (error) {}
}

withObject: {
  $weight(4);
  let shared = $any;
  const object = { a: $function, b: $int, ...$some({ [Symbol.unscopables]: $oneOf({ b: true }, $any) }) };
  try {
    with ($oneOf(object, new Proxy(object, {}), $object)) {
      $oneOf: { shared = shared; shared++; typeof shared; delete shared; var hoisted = $any; [shared] = $iterable; shared ||= $any; (() => shared)(); eval($source); }
      $maybe: eval($oneOf("a()", "b++", "delete b", "b = delete b", "a?.()", "a``", "var b = 1", "[b = 1] = []", "for (b in {c: 1});", "(function () { 'use strict'; b = a(); })()"));
      $statements;
    }
  } catch (error) {}
}

mappedArguments: {
  $weight(3);
  (function (first, second) {
    $maybe: first = $any;
    $oneOf: { arguments[0] = $any; delete arguments[$int(0, 2)]; arguments.length = $int; Object.freeze(arguments); Object.defineProperty(arguments, $int(0, 2), $oneOf({ writable: false }, { value: $any }, { get: $function })); }
    const captured = arguments;
    $assume(captured, "Object");
    try { $oneOf: { $use(captured); $function.apply(null, captured); [...captured]; for (const key in captured); } } catch (error) {}
    return () => [first, second];
  })($any, $any, $any);
}

closuresInLoop: {
  const closures = [];
  for (let i = 0, held = $any; i < 3; i++) { closures.push(() => [i, held]); $maybe: continue; $statements; }
  closures.forEach((closure) => closure());
}

beforeDeclaration: {
  $weight(2);
  try {
    function early() { $oneOf: { return late; late = $any; typeof late; late++; eval($code(() => { late; })); } }
    $oneOf: { early(); late; late = $any; ; }
    $oneOf: { { let late = $any; } { const late = $any; } { class late {} } }
    early();
  } catch (error) {}
}

globals: {
  $weight(3);
  try {
    $maybe: Object.defineProperty(globalThis, "undeclaredGlobal", $oneOf($some({ value: $any, writable: true, configurable: true }), { get: $function }));
    $maybe: Object.preventExtensions(globalThis);
    (0, eval)($oneOf("var undeclaredGlobal = 1", "function undeclaredGlobal() {}", "let undeclaredGlobal", "{ function undeclaredGlobal() {} }", "'use strict'; undeclaredGlobal = 1", "class undeclaredGlobal {}"));
    $oneOf: { undeclaredGlobal++; undeclaredGlobal = $any; delete undeclaredGlobal; typeof undeclaredGlobal; }
  } catch (error) {}
}

ownName: {
  try { (function named() { $oneOf: { named = $any; eval($code(() => { named = 1; })); (() => { "use strict"; named = 1; })(); var named; } return named; })(); } catch (error) {}
}

blockFunction: {
  (function (shadowed) {
    { $statements; function shadowed() { return $any; } $maybe: shadowed = $any; }
    $maybe: switch ($int(0, 1)) { case 0: function other() {} default: function other() {} }
    $maybe: try { throw $any; } catch (caught) { var caught = $any; }
    return shadowed;
  })($any);
}
