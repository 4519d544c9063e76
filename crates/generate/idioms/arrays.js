// Arrays that change their layout, and objects that only look like arrays.

sparse: $gives("Array", Object.assign([$any, , $any], { [$int(3, 60)]: $any }));
holey: $gives("Array", new Array($int(1, 40)));
long: $gives("Array", Array.from({ length: $int(8, 70) }, (unused, i) => $oneOf(i, -i, i % 3, (i * 7919) % 31, i / 4, "" + i)));
nested: $gives("Array", [[$any, [$any]], , [], $Array]);
withAccessor: $gives("Array", Object.defineProperty([$any, $any, $any], $int(0, 3), { get: function () { $statements; return $any; }, set: function (value) {}, configurable: true }));
arrayLike: { $weight(3); $gives("Object", { length: $int(0, 5), 0: $any, 2: $any }); }
argumentsObject: $gives("Object", (function (first, second) { $maybe: $statements; return arguments; })($any, $any, $any));

locked: { $weight(3); $breaks("Array", Object[$oneOf("freeze", "seal", "preventExtensions")]([$any, $any, $any])); }
fixedLength: $breaks("Array", Object.defineProperty([$any, $any], "length", { writable: false }));
throwingElement: {
  $weight(4);
  $breaks("Array", Object.defineProperty([$any, $any, $any], $int(0, 3), $oneOf({ get: function () { throw $any; } }, { set: function (value) { throw $any; } }, { configurable: false }, { writable: false })));
}
foreignSpecies: {
  $weight(3);
  $breaks("Array", Object.assign([$any, $any, $any], { constructor: $oneOf($any, { [Symbol.species]: $oneOf($any, $hostile($constructor), function () { return $hostile($Array); }) }) }));
}
badLength: { $weight(2); $breaks("object", { length: $hostile($int), 0: $any }); }
// The far end is reached only by methods that start there.
hugeLength: { $weight(0.3); $breaks("object", { length: $oneOf(9007199254740991, 4294967296, Infinity), get 0() { throw $any; }, get 9007199254740990() { throw $any; }, get 4294967295() { throw $any; } }); }

changedDuringUse: {
  $weight(3);
  const array = $Array;
  const change = () => { $oneOf: { array.length = $int(0, 2); array.pop(); array.shift(); delete array[$int(0, 3)]; array[$int] = $any; array.fill($any); } return $int(-1, 2); };
  try {
    $oneOf: {
      array[$oneOf("map", "filter", "forEach", "some", "every", "find", "findLast", "findIndex", "findLastIndex", "flatMap", "reduce", "reduceRight", "sort", "toSorted")](change);
      array[$oneOf("slice", "splice", "toSpliced", "copyWithin", "at", "with", "join", "flat")]({ valueOf: change, toString: change }, $int);
      array[$oneOf("indexOf", "lastIndexOf", "includes", "fill")]($any, { valueOf: change });
    }
  } catch (error) {}
  $use(array);
}

borrowedMethod: {
  $weight(4);
  const other = $oneOf($object, $hostile($Array), $hostile($object), $TypedArray, { length: $int(0, 6), 1: $any, 3: $any }, new Proxy($Array, {}));
  try { Object.setPrototypeOf(other, Array.prototype); } catch (error) {}
  $assume(other, "Array");
  try { $use(other); } catch (error) {}
  try { $use(other); } catch (error) {}
}

elementsOnPrototype: {
  $weight(0.5);
  $oneOf: { Array.prototype[$int] = $any; Object.prototype[$int] = $any; Object.defineProperty(Array.prototype, $int, { get: $function, set: $function, configurable: true }); }
  const array = [$any, , , $any];
  $use(array);
  $use(array);
}

redefinedLength: {
  const array = $Array;
  try {
    $maybe: Object.defineProperty(array, $int(0, 4), $some({ value: $any, configurable: $boolean, writable: $boolean }));
    $oneOf: { array.length = $oneOf($int, $hostile($int)); Object.defineProperty(array, "length", $some({ value: $int, writable: $boolean, enumerable: $boolean })); }
    $oneOf: { array[$int] = $any; array.push($any); array[4294967294] = $any; array.length = 0; }
  } catch (error) {}
  array.length = 1;
}

sorted: {
  const items = Array.from({ length: $int(5, 150) }, (unused, i) => $oneOf((i * 37) % 101, i % 2, -i, i < 20 ? i : 40 - i));
  $oneOf(items, $constructorOf("TypedArray").from(items, (item) => "" + item))[$oneOf("sort", "toSorted")]($oneOf(undefined, (left, right) => left < right ? -1 : 1, () => $numeric));
}

spreadable: {
  const part = $object;
  part[Symbol.isConcatSpreadable] = $any;
  try { $Array.concat(part, $oneOf($any, $hostile($Array))); } catch (error) {}
}
