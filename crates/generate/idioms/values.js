// Values that run code, or fail, when an engine converts or calls them.

valueOfWithEffect: {
  $weight(2);
  $gives("convertible", { valueOf: function () { $statements; return $wanted; }, toString: function () { return $wanted; } });
}
toPrimitive: $gives("convertible", { [Symbol.toPrimitive](hint) { $maybe: $statements; return $wanted; } });
boxed: $gives("convertible", Object($wanted));
singleton: $gives("convertible", [$wanted]);
secondChoice: $gives("convertible", { valueOf: function () { return {}; }, toString: function () { return $wanted; } });

throwingConversion: {
  $weight(5);
  $breaks("convertible", { valueOf: function () { throw $any; }, toString: function () { throw $any; } });
}
unconvertible: $breaks("convertible", $oneOf(Object.create(null), { [Symbol.toPrimitive]: $any }, { [Symbol.toPrimitive]: () => ({}) }));
symbol: { $weight(2); $breaks("convertible", Symbol()); }

bound: $gives("function", $wanted.bind($any));
boundWithArguments: $gives("function", function (first) { return $result; }.bind($any, $any, $any));
throwingCallback: { $weight(3); $breaks("function", function () { throw $any; }); }
lateThrowingCallback: {
  $weight(2);
  $breaks("function", (function (left) { return function () { if (left-- <= 0) throw $any; return $result; }; })($int(1, 3)));
}
wrongResult: { $weight(2); $breaks("function", function () { return $oneOf($fresh, $hostile($any)); }); }

boundConstructor: $gives("constructor", $wanted.bind(null, $any));
throwingConstructor: $breaks("constructor", function () { throw $any; });
otherResult: $breaks("constructor", function () { return $fresh; });

generator: { $weight(3); $gives("Generator", (function* () { yield $any; $maybe: $statements; yield $any; return $any; })()); }
guardedGenerator: $gives("Generator", (function* () { try { yield $any; yield* $iterable; } catch (error) { yield error; } finally { $statements; } })());
asyncGenerator: { $weight(2); $gives("AsyncGenerator", (async function* () { yield $any; $statements; yield $any; })()); }
guardedAsyncGenerator: $gives("AsyncGenerator", (async function* () { try { yield* $iterable; await $any; } finally { $statements; } })());
asyncResult: $gives("Promise", (async function () { await $any; $statements; return $any; })());
generatorFunction: { $weight(0.3); $gives("GeneratorFunction", function* () { yield $any; }); }
asyncFunction: { $weight(0.3); $gives("AsyncFunction", async function () { $statements; }); }
asyncGeneratorFunction: { $weight(0.3); $gives("AsyncGeneratorFunction", async function* () { yield $any; }); }
