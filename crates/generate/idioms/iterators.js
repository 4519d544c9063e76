// Iterators that are written by hand, closed early, or fail part way.

generated: { $weight(2); $gives("iterable", (function* () { yield $element; $maybe: $statements; yield $element; })()); }
fromSet: $gives("iterable", new Set($wanted));
fromIterator: $gives("iterable", [...$wanted].values());
byHand: $gives("iterable", {
  [Symbol.iterator]() {
    let left = $int(0, 3);
    return { next: () => ({ done: left-- <= 0, value: $element }), ...$some({ return() { $statements; return {}; }, throw() { return { done: true }; } }) };
  },
});
inheriting: $gives("Iterator", {
  __proto__: Iterator.prototype,
  a: $int(0, 4),
  next() { return { done: this.a-- <= 0, value: $any }; },
  ...$some({ return() { $maybe: $statements; return {}; } }),
});

failing: {
  $weight(6);
  $breaks("iterable", {
    [Symbol.iterator]() { return this; },
    a: $int(0, 2),
    next() {
      if (this.a-- > 0) return { value: $oneOf($element, $hostile($any)) };
      $oneOf: { throw $any; return $int; return { get done() { throw $any; } }; return { get value() { throw $any; } }; return { done: true }; }
    },
    ...$oneOf({}, { return() { throw $any; } }, { return: $any }, { return: () => $any }),
  });
}
failingIterator: {
  $weight(6);
  $breaks("Iterator", {
    __proto__: Iterator.prototype,
    a: $int(0, 3),
    next() {
      if (this.a-- > 0) return { value: $any };
      $oneOf: { throw $any; return $int; return { get done() { throw $any; } }; return { get value() { throw $any; } }; return { done: true }; }
    },
    return() { $oneOf: { throw $any; return $int; return {}; } },
  });
}
notAnIterator: $breaks("iterable", { [Symbol.iterator]: $oneOf($any, () => $any, () => ({ get next() { throw $any; } }), () => { throw $any; }) });

pipeline: {
  $weight(4);
  const source = $oneOf($Iterator, $hostile($Iterator));
  $assume(source, "Iterator");
  try {
    const stage = $use(source);
    $oneOf: { [...stage]; for (const item of stage) break; { stage.next(); stage.return(); stage.next(); } { stage.return(); stage.next(); } $use(stage); }
  } catch (error) {}
}

drain: {
  $weight(3);
  const iterator = $Iterator;
  $maybe: iterator.next();
  $maybe: $use(iterator);
  for (const item of iterator) { $maybe: $statements; }
  iterator.next();
}

reentered: {
  const iterator = $oneOf(
    (function* () { try { iterator[$oneOf("next", "return", "throw")](); } catch (error) {} yield; })(),
    [1, 2].values()[$oneOf("map", "filter", "flatMap")](() => iterator[$oneOf("next", "return")]()),
  );
  try { iterator.next(); } catch (error) {}
}

delegation: {
  $weight(3);
  const inner = $oneOf($iterable, $Iterator, $hostile($iterable));
  const outer = (function* () { try { return yield* inner; } finally { $maybe: yield $any; } })();
  try { outer.next(); outer[$oneOf("next", "return", "throw")]($any); outer[$oneOf("next", "return", "throw")]($any); } catch (error) {}
}

resumed: {
  $weight(2);
  const generator = $Generator;
  $maybe: generator.next($any);
  try { generator[$oneOf("next", "return", "throw")]($any); generator[$oneOf("next", "return", "throw")]($any); } catch (error) {}
}

closedEarly: {
  $weight(2);
  try {
    $oneOf: {
      for (const item of $hostile($iterable)) $oneOf2: { break; throw item; continue; }
      { const [first, , ...rest] = $hostile($iterable); }
      { const [first = $any] = $hostile($iterable); }
      (function () { for (const item of $iterable) for (const key in $object) return item; })();
      $function(...$hostile($iterable));
    }
  } catch (error) {}
}

replacedProtocol: {
  const prototype = Object.getPrototypeOf($iterable[Symbol.iterator]());
  const original = prototype.next;
  prototype.next = function () { return original.call(this); };
  $statements;
  [...$iterable];
}
