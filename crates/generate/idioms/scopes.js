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

// One name with several declarations. Each idiom binds names in its own ways, may declare them again further in,
// and then uses them from a closure, which must find the same variables whenever it is compiled.

redeclaredInFunction: {
  $weight(3);
  try {
    (function own(parameter) {
      var hoisted = $function, closure = $function;
      let lexical = $function;
      for (let each of [$function]) {
        $maybe: $oneOf: { { let parameter = $any; } { class hoisted {} } { function own() {} } { function lexical() {} } }
        $oneOf: {
          closure = () => [own, parameter, hoisted, lexical, each];
          closure = function () { $oneOf: { own = hoisted = each = $any; parameter(lexical); return typeof own + typeof each; } };
          eval($code(() => {
            $maybe: $oneOf: { { var own; } { var parameter = $any; } { var hoisted; } { function own() {} } { function parameter() {} } { function hoisted() {} } { let lexical; } { const each = $any; } }
            closure = $oneOf(() => [own, parameter, hoisted, lexical, each], function () { own = parameter = hoisted = lexical = $any; }, () => eval($source));
          }));
        }
      }
      $statements;
      closure();
    })($function);
  } catch (error) {}
}

redeclaredInCatch: {
  $weight(2);
  let closure = $function;
  try { throw $any; } catch (caught) {
    $maybe: var caught = $any;
    try {
      switch ($int(0, 1)) {
        case 0: let inCase = $any;
        default: eval($code(() => {
          $maybe: $oneOf: { { var caught; } { function caught() {} } { { function inCase() {} } } { let inCase; } for (var caught in $object); }
          closure = $oneOf(() => [caught, inCase], function () { caught = inCase = $any; }, () => typeof caught);
        }));
      }
      closure();
    } catch (error) {}
  }
}

redeclaredBehindWith: {
  $weight(2);
  try {
    (function own(parameter) {
      const constant = $any;
      with ($object) {
        $maybe: $oneOf: { var parameter = $any; { let constant = $any; } eval($code(() => { $oneOf: { var own; function parameter() {} $statements; } })); }
        return $oneOf(() => [own, parameter, constant], function () { own = parameter = constant = $any; }, eval($code(() => { () => [own, parameter, constant, this, arguments]; })));
      }
    })($any)();
  } catch (error) {}
}

evalInEval: {
  $weight(2);
  try {
    let outer = $any;
    eval($code(() => {
      $oneOf: { { var middle = $any; } { let middle = $any; } { function middle() { return outer; } } }
      eval($code(() => { $maybe: $oneOf: { var middle; let outer; } (function () { $statements; return [outer, middle]; })(); }));
    }));
  } catch (error) {}
}

// What stands among parameters is parsed before the parser knows whose they are, or that they are parameters at all.

initialisers: {
  $weight(3);
  let outer = $any;
  function taking(
    first = $oneOf($any, () => outer, eval($code(() => { var outer = $any; })), class { a = outer; }),
    { a: second = $oneOf(first, () => [first, outer, this, arguments]), [$oneOf($key, eval($source))]: third } = $object,
    ...rest
  ) {
    $maybe: $oneOf: { var first; var outer = $any; function second() {} eval($code(() => { var third = $any; })); first = $any; }
    return () => [first, second, third, rest, outer];
  }
  try { taking()(); } catch (error) {}
}

arrowHead: {
  $weight(3);
  let outer = $any;
  const arrow = (
    first = $oneOf(eval($source), eval($code(() => { var outer = $any; })), (inner = () => outer) => inner, function () { return outer; }, $any),
    [second = $oneOf(() => first, (outer = $any), class { [eval($source)] = first; static { outer = $any; } }, { m() { return super.a ?? first; } })] = [],
  ) => {
    $maybe: $oneOf: { var first; { let outer = $any; } eval($source); }
    return () => [first, second, outer];
  };
  try { arrow()(); } catch (error) {}
}

nearlyArrowHead: {
  $weight(2);
  try {
    (function (first, second) {
      $oneOf: {
        (first = eval($source), { a: second = () => first } = $object);
        (async (first = $oneOf(eval($source), () => second, class { a = () => second; })) => first)().catch(() => {});
        ((first = (second = (() => [first, this])) => second) => first()())();
        (first = (inner = eval($source)) => [inner, second])();
      }
      return () => [first, second];
    })($any, $any)();
  } catch (error) {}
}

// The members of a class are compiled as functions that the source does not show.

classScopes: {
  $weight(3);
  let outer = $any;
  try {
    const Made = class Own extends $oneOf(Object, (eval($source), Object), function () { return outer; }, class { a = () => Own; }) {
      #a = $oneOf($any, () => Own, eval($code(() => { () => [Own, outer, this]; })));
      static b = $oneOf($any, () => [Own, this], class { [outer] = Own; });
      [$oneOf($key, (() => outer)(), eval($source), (outer = $key))] = $oneOf(() => this.#a, function () { return outer; });
      static { $maybe: $oneOf: { var outer = $any; { let Own = $any; } eval($source); } (() => [outer, Own, super.a])(); }
      c = $oneOf($any, (inner = eval($source)) => [inner, outer], class { #a; d = (object) => #a in object; });
      m(parameter = () => Own) { $statements; return $oneOf(parameter, () => this.#a, () => super.a, eval($code(() => { () => Own; }))); }
    };
    const instance = new Made();
    instance.m()();
    instance.c();
  } catch (error) {}
}
