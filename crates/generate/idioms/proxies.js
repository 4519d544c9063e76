// Proxies: forwarding ones, ones that fail at a chosen step, and ones that break an invariant.

transparent: { $weight(2); $gives("object", new Proxy($wanted, {})); }
forwarding: $gives("object", new Proxy($wanted, Reflect));
observing: $gives("object", new Proxy($wanted, new Proxy({}, { get(handler, trap) { $statements; return Reflect[trap]; } })));

// Each operation on the object is a step, so this reaches the error path after any one of them.
failsAtStep: {
  $weight(10);
  $breaks("object", ((left) => new Proxy($wanted, new Proxy({}, { get() { if (left-- <= 0) throw $any; } })))($oneOf($int(0, 2), $int(0, 9))));
}
liesAtStep: {
  $weight(4);
  $breaks("object", ((left) => new Proxy($wanted, new Proxy({}, { get() { if (left-- === 0) return () => $any; } })))($int(0, 5)));
}
revoked: $breaks("object", ((pair) => (pair["revoke"](), pair.proxy))(Proxy.revocable($wanted, {})));

revokedDuringUse: {
  const pair = Proxy.revocable($oneOf($object, $function), new Proxy({}, { get(handler, trap) { pair["revoke"](); return Reflect[trap]; } }));
  const proxy = pair.proxy;
  $assume(proxy, "Object");
  try { $use(proxy); } catch (error) {}
}

invariants: {
  $weight(4);
  const target = $oneOf({ a: $any }, { get a() { return 1; } }, { set a(value) {} }, [$any], function () {});
  $maybe: $oneOf: { Object.freeze(target); Object.seal(target); Object.preventExtensions(target); Object.defineProperty(target, "a", { configurable: false }); }
  const answer = $oneOf(true, false, undefined, null, $any, [], ["a"], ["a", "a"], ["a", "b"], [$any], $some({ value: $any, writable: $boolean, enumerable: $boolean, configurable: $boolean }), $some({ get: $function, set: undefined, configurable: $boolean }));
  const proxy = new Proxy(target, new Proxy({}, { get: () => () => answer }));
  try {
    $oneOf: {
      proxy.a;
      proxy.a = $any;
      "a" in proxy;
      delete proxy.a;
      Reflect.ownKeys(proxy);
      Object.getOwnPropertyDescriptor(proxy, $oneOf("a", "b"));
      Object.defineProperty(proxy, $oneOf("a", "b"), $some({ value: $any, writable: $boolean, enumerable: $boolean, configurable: $boolean }));
      Object.defineProperty(proxy, "a", $some({ get: $function, set: $function, configurable: $boolean }));
      Object.getPrototypeOf(proxy);
      Object.setPrototypeOf(proxy, $oneOf(null, $object));
      Object.isExtensible(proxy);
      Object.preventExtensions(proxy);
      new proxy();
    }
  } catch (error) {}
  try { $use(proxy); } catch (error) {}
}

asPrototype: {
  const heir = Object.create(new Proxy($object, $oneOf({}, Reflect)));
  $use(heir);
  $maybe: for (const key in heir) $statements;
}

hostileOperand: {
  $weight(4);
  const hostile = $hostile($object);
  $assume(hostile, "Object");
  try {
    $oneOf: {
      for (const key in hostile) $statements;
      for (const key in Object.create(hostile));
      with (hostile) { $statements; undeclaredName = $any; }
      with (hostile) { undeclaredName; }
      ({ ...hostile });
      { const { a, ...rest } = hostile; }
      hostile instanceof $constructor;
      $object instanceof hostile;
      class Heir extends hostile {}
      $use(hostile);
      $use(hostile);
      $use(hostile);
    }
  } catch (error) {}
}
