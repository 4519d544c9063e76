// Maps, sets and weak collections that change while they are walked, or meet something set-like.

largeMap: $gives("Map", new Map(Array.from({ length: $int(5, 40) }, (unused, i) => [$oneOf(i, "k" + i, i / 2, BigInt(i), {}), $any])));
mixedSet: { $weight(2); $gives("Set", new Set([1, 2, $int, "a", $fresh, NaN, -0])); }

changedDuringWalk: {
  $weight(3);
  const collection = $oneOf($Map, $Set);
  let i = 0;
  $oneOf: {
    for (const entry of collection) { if (i++ > 8) break; $oneOf2: { collection.delete(entry); collection.clear(); $use(collection); } }
    collection.forEach((value, key) => { if (i++ < 8) $oneOf: { collection.delete(key); collection.clear(); $use(collection); } });
    { const iterator = collection.keys(); collection.delete(iterator.next().value); $use(collection); iterator.next(); }
  }
}

setAlgebra: {
  $weight(6);
  const own = new Set([1, 2, 3, $any]);
  const other = $oneOf(
    new Set([$int(0, 4), $int(0, 4)]),
    new Set([0, 1, 2, 3, 4, 5]),
    $Map,
    {
      size: $oneOf($int(0, 2), $int(4, 9), Infinity, $hostile($int)),
      has: $oneOf((value) => value > 1, () => $boolean, (value) => own.delete(value), $hostile($function)),
      keys: $oneOf(() => [1, $int(0, 5), -0].values(), () => $hostile($iterable), () => $hostile($Iterator), () => (own.clear(), [1].values()), $any),
    },
    $hostile($object),
  );
  try { own[$oneOf("union", "intersection", "difference", "symmetricDifference", "isSubsetOf", "isSupersetOf", "isDisjointFrom")](other); } catch (error) {}
}

sameKey: {
  $weight(2);
  const collection = $oneOf($Map, $Set, $WeakMap, $WeakSet);
  const key = $oneOf($fresh, $object, $symbol, $bigint, $string + $string);
  try {
    $oneOf: { collection.set(key, $any); collection.add(key); collection.getOrInsertComputed(key, () => collection.set(key, $any)); }
    $maybe: collection.getOrInsert(key, $any);
    collection.has(key);
    $maybe: collection.delete(key);
  } catch (error) {}
}

weaklyHeld: {
  $weight(2);
  let held = $oneOf({}, Symbol(), $object);
  const token = {};
  const registry = new FinalizationRegistry($function);
  const holders = [new WeakRef(held), new WeakMap([[held, $oneOf(held, token)]]), new WeakSet([held])];
  $maybe: registry.register(held, $oneOf($int, token), $oneOf(token, held, undefined));
  held = null;
  $maybe: gc();
  $maybe: registry.unregister(token);
  holders[0].deref();
}

replacedAdder: {
  class Collecting extends $oneOf(Map, Set, WeakMap, WeakSet) {
    get [$oneOf("set", "add")]() { return $oneOf($function, $hostile($function), $any); }
  }
  try { new Collecting($oneOf([[{}, 1]], $iterable, [$hostile($object)])); } catch (error) {}
}
