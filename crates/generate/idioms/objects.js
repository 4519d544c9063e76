// Objects whose shapes, prototypes and protocols are changed under the engine.

manyKeys: $gives("Object", Object.fromEntries(Array.from({ length: $int(8, 60) }, (unused, i) => [$oneOf("k" + i, i * 3, 50 - i), i])));
withAccessors: $gives("Object", { get a() { $statements; return $any; }, set a(value) { $maybe: $statements; } });
boxedPrimitive: $gives("Object", Object($oneOf($string, $number, $bigint, $boolean, $symbol)));

locked: { $weight(2); $breaks("object", Object[$oneOf("freeze", "seal", "preventExtensions")]($wanted)); }
heir: { $weight(2); $breaks("object", Object.create($wanted)); }
throwingProperty: { $weight(3); $breaks("object", Object.defineProperty($wanted, $oneOf("a", $specialKey), { get: function () { throw $any; }, enumerable: true })); }

// Engines read these keys in the middle of their built-ins.
overriddenProtocol: {
  $weight(8);
  const object = $oneOf($object, $fresh);
  try {
    Object.defineProperty(object, $specialKey, $oneOf({ value: $any }, { value: $function }, { value: $hostile($function) }, { get: function () { throw $any; } }, { get: $function }));
    $use(object);
    $use(object);
  } catch (error) {}
}

borrowedPrototype: {
  $weight(2);
  const real = $object;
  const fake = $oneOf(Object.create(real), Object.getPrototypeOf(real), new Proxy(real, {}), Object.create(Object.getPrototypeOf(real)));
  $assume(fake, real);
  try { $use(fake); } catch (error) {}
  try { $use(fake); } catch (error) {}
}

wrongReceiver: {
  $weight(3);
  const prototype = Object.getPrototypeOf($fresh ?? 0) ?? Object.prototype;
  const receiver = $oneOf($any, $hostile($object), prototype);
  for (const key of Reflect.ownKeys(prototype).slice($int(0, 40)).slice(0, 4)) {
    const property = Object.getOwnPropertyDescriptor(prototype, key);
    try { $oneOf(property.value, property.get, property.set ?? property.value).call(receiver, $any); } catch (error) {}
  }
}

redefined: {
  $weight(4);
  const object = $oneOf($object, $function, $Array, globalThis);
  const key = $oneOf("a", $int(0, 2), "length", $specialKey);
  try {
    Object.defineProperty(object, key, $oneOf($some({ value: $any, writable: $boolean, enumerable: $boolean, configurable: $boolean }), $some({ get: $function, set: $function, configurable: $boolean })));
    $maybe: $oneOf: { object[key] = $any; delete object[key]; Object.create(object)[key] = $any; Reflect.set({}, key, $any, object); Object.getOwnPropertyDescriptors(object); }
    Object.defineProperty(object, key, $oneOf($some({ value: $any, writable: $boolean, enumerable: $boolean, configurable: $boolean }), $some({ get: $oneOf($function, undefined), set: undefined, value: 1 })));
  } catch (error) {}
}

strictWrite: {
  $weight(2);
  try {
    (function (object, key) { "use strict"; $oneOf: { object[key] = $any; delete object[key]; object.a++; object[$int] = $any; object.length = 0; } })($oneOf($any, $hostile($object), $hostile($Array), $string), $key);
  } catch (error) {}
}

deletedKeys: {
  const object = {};
  for (let i = 0; i < $int(4, 40); i++) object[$oneOf("k" + i, i)] = i;
  for (const key in object) { $oneOf: { delete object[key]; delete object.k3; object.a = key; Object.setPrototypeOf(object, $object); } }
  $use(object);
}

prototypeCycle: {
  const first = $object;
  try { Object.setPrototypeOf($oneOf(first, Object.prototype), $oneOf(Object.create(first), first, null, $any)); } catch (error) {}
}

cyclicJson: {
  $weight(2);
  const holder = { a: $oneOf($object, $Array), b: [$fresh], ...$some({ toJSON(key) { return $oneOf(this.b, $any); } }) };
  $maybe: holder.c = holder;
  try { JSON.stringify(holder, $oneOf(undefined, $function, (key, value) => value, ["a", $int, Object("b"), $any]), $oneOf(undefined, $int(0, 12), $string, Object($int), $any)); } catch (error) {}
}

reviver: {
  $weight(2);
  try {
    JSON.parse($text("json"), function (key, value, context) { $maybe: $oneOf: { this[$int(0, 2)] = $oneOf($any, $hostile($object)); delete this[1]; return undefined; Object.freeze(this); } return value; });
  } catch (error) {}
}

stackTrace: {
  $weight(2);
  $maybe: Error.stackTraceLimit = $oneOf($int, $any);
  $maybe: Error.prepareStackTrace = $oneOf((error, frames) => frames.map((frame) => Reflect.ownKeys(frame.__proto__).map((key) => frame[key]?.())), $function, $any);
  function thrower() { $oneOf: { return new Error($textual).stack; Error.captureStackTrace($object, $oneOf(thrower, $any)); null.a; } }
  try { $oneOf: { thrower(); [1].map(thrower); eval($code(() => { thrower(); })); } } catch (error) { error.stack; }
}
