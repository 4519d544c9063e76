// Buffers that shrink, grow or are detached while views on them are in use.

filled: { $weight(3); $gives("TypedArray", $constructorOf("TypedArray").from({ length: $int(4, 24) }, (unused, i) => "" + ((i * 37) % 11))); }
ofSharedMemory: $gives("TypedArray", new ($oneOf(Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array))(new SharedArrayBuffer(64)));
resizable: { $weight(2); $gives("ArrayBuffer", new ArrayBuffer(32, { maxByteLength: $int(32, 128) })); }

detachedView: { $weight(3); $breaks("TypedArray", ((view) => (view.buffer.transfer(), view))(new ($constructorOf("TypedArray"))(8))); }
viewOutOfBounds: {
  $weight(3);
  $breaks("TypedArray", ((buffer) => [new ($constructorOf("TypedArray"))(buffer, 16, $oneOf(undefined, 2)), buffer.resize(8)][0])(new ArrayBuffer(64, { maxByteLength: 64 })));
}
viewOfImmutable: $breaks("TypedArray", new ($constructorOf("TypedArray"))(new ArrayBuffer(32).transferToImmutable()));
detachedBuffer: $breaks("ArrayBuffer", ((buffer) => (buffer.transfer(), buffer))(new ArrayBuffer(8)));
detachedDataView: $breaks("DataView", ((view) => (view.buffer.transfer(), view))(new DataView(new ArrayBuffer(16))));

resizedUnderView: {
  $weight(6);
  const buffer = new ArrayBuffer(64, { maxByteLength: 128 });
  const view = new ($oneOf($constructorOf("TypedArray"), $constructorOf("TypedArray"), DataView))(buffer, $oneOf(0, 8, 32), $oneOf(undefined, undefined, 4));
  try { $oneOf: { buffer.resize($int(0, 128)); buffer.resize($int(0, 16)); buffer.transfer(); } } catch (error) {}
  try { $use(view); } catch (error) {}
  try { $use(view); } catch (error) {}
  try { $use(buffer); } catch (error) {}
}

grownUnderView: {
  try {
    const buffer = new SharedArrayBuffer(32, { maxByteLength: 128 });
    const view = new ($constructorOf("TypedArray"))(buffer, $oneOf(0, 8));
    buffer.grow($int(32, 128));
    $use(view);
  } catch (error) {}
}

// The value is converted in the middle of the operation, after the first check of the bounds.
shrinksDuringUse: {
  $weight(8);
  const buffer = new ArrayBuffer(64, { maxByteLength: 128 });
  const view = new ($constructorOf("TypedArray"))(buffer, $oneOf(0, 8), $oneOf(undefined, 4));
  const change = () => { $oneOf: { buffer.resize($int(0, 128)); buffer.resize($int(0, 16)); buffer.transfer(); } return $oneOf("0", "1", "3", "-1"); };
  const trap = { valueOf: change, toString: change };
  try {
    $oneOf: {
      view[$oneOf("map", "filter", "forEach", "some", "every", "find", "findLast", "findIndex", "findLastIndex", "reduce", "reduceRight", "sort", "toSorted")](change);
      view[$oneOf("slice", "subarray", "copyWithin", "at", "with", "join", "fill")](trap, $oneOf(undefined, "1", "3"));
      view[$oneOf("slice", "subarray", "copyWithin", "with", "fill", "indexOf", "lastIndexOf", "includes")]($oneOf(undefined, "0", "1", 0), trap);
      view.set($oneOf([trap, "1"], new view.constructor(2), { length: trap }), $oneOf(0, trap));
      view[$int] = trap;
      Object.defineProperty(view, $int, { value: trap });
      for (const item of view) change();
      Atomics[$oneOf("add", "and", "exchange", "load", "store", "compareExchange", "notify")](view, $oneOf(trap, 1), trap, "1");
      new ($oneOf($constructorOf("TypedArray"), DataView))(buffer, $oneOf(trap, 0), $oneOf(trap, undefined));
      new DataView(buffer, 8, $oneOf(undefined, 16))[$oneOf("getInt8", "setInt16", "getFloat64", "setBigInt64")]($oneOf(trap, 1), trap);
      buffer[$oneOf("slice", "resize", "transfer", "transferToFixedLength", "sliceToImmutable")](trap);
      Reflect.construct($oneOf($constructorOf("TypedArray"), DataView), [$oneOf(buffer, view)], new Proxy(Object, { get: change }));
    }
  } catch (error) {}
}

species: {
  $weight(3);
  const source = $oneOf($TypedArray, $ArrayBuffer, $SharedArrayBuffer);
  source.constructor = { [Symbol.species]: $oneOf($constructorOf("TypedArray"), $any, function () { return $oneOf(source, $TypedArray, $hostile($TypedArray), $ArrayBuffer, $hostile($ArrayBuffer), new ArrayBuffer(1), $SharedArrayBuffer, $any); }) };
  try { $oneOf: { source.slice($int); source.subarray($int); source.map($function); source.filter(() => true); } } catch (error) {}
}

oddIndex: {
  $weight(2);
  const view = $TypedArray;
  const key = $oneOf($int(-1, 40), "-0", "1.5", "Infinity", "NaN", "1e21", "4294967296", $text("number"), $number);
  try {
    $oneOf: {
      view[key];
      view[key] = $oneOf($numeric, $bigint, $hostile($numeric));
      key in view;
      delete view[key];
      Object.defineProperty(view, key, $some({ value: "1", writable: $boolean, enumerable: $boolean, configurable: $boolean }));
      Object.getOwnPropertyDescriptor(view, key);
      Reflect.set(view, key, "1", $object);
      Object.create(view)[key] = "1";
    }
  } catch (error) {}
}

search: {
  $weight(2);
  const view = $TypedArray;
  const needle = $oneOf($number, $int(-130, 260), $bigint, NaN, -0, 0.5, undefined, view[1]);
  try { view[$int(0, 3)] = needle; } catch (error) {}
  view[$oneOf("indexOf", "lastIndexOf", "includes")](needle, $oneOf(undefined, $int(-4, 4)));
  $maybe: view.sort();
}

atomics: {
  $weight(3);
  const view = new ($constructorOf("TypedArray"))(new ($oneOf(SharedArrayBuffer, ArrayBuffer))(32));
  try {
    $oneOf: {
      Atomics[$oneOf("add", "sub", "and", "or", "xor", "exchange", "load", "store")](view, $int(0, 4), $oneOf("3", $number, $bigint));
      Atomics[$oneOf("add", "sub", "and", "or", "xor", "exchange", "compareExchange", "load")](view, $int(0, 3), "0", "1");
      Atomics.notify(view, $int(0, 4), $numeric);
      Atomics.wait(view, $int(0, 4), $oneOf("0", "1"), 0);
    }
  } catch (error) {}
}

encoded: {
  $weight(2);
  const text = $oneOf($text("base64"), $text("hex"));
  const options = $some({ alphabet: $oneOf("base64", "base64url", $any), lastChunkHandling: $oneOf("loose", "strict", "stop-before-partial", $any) });
  try { $oneOf: { Uint8Array.fromBase64(text, options); new Uint8Array($int).setFromBase64(text, options); new Uint8Array($int).setFromHex(text); } } catch (error) {}
}
