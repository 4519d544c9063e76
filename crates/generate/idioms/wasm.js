// WebAssembly. Every module imports the function `js.f`, and exports the functions `a` and `b`, a `memory`, a `table` and
// a `global`. A call may trap, so each is in a `try`.

hotCalls: {
  $weight(4);
  const module = new WebAssembly.Module($firstOf(Uint8Array.fromHex($wasm), Uint8Array.from($wasm.match(/../g), (byte) => "0x" + byte)));
  const { a, b } = new WebAssembly.Instance(module, { js: { f() { $maybe: $statements; return $wasmResult; } } }).exports;
  function hot() { try { return $wasmCall(a); } catch (error) { return error; } }
  try { $wasmCall(b); } catch (error) {}
  $native(hot);
  for (let i = 0; i < $int(2, 30); i++) hot();
  $maybe: { $assume(a, "Function"); $assume(b, a); $native(a); $native(b); }
  $native(hot);
  const result = hot();
  try { $wasmCall(b); } catch (error) {}
}

changedInCallback: {
  $weight(2);
  const module = new WebAssembly.Module($firstOf(Uint8Array.fromHex($wasm), Uint8Array.from($wasm.match(/../g), (byte) => "0x" + byte)));
  let depth = 0;
  function f() {
    if (depth++ < 3) $oneOf: { memory.grow($oneOf(1, 1n)); table.grow($int, a); table.set($int(0, 7), b); $wasmCall(b); throw $any; $statements; }
    return $wasmResult;
  }
  const { a, b, memory, table, global } = new WebAssembly.Instance(module, { js: { f } }).exports;
  $assume(memory, "WebAssembly.Memory");
  $assume(table, "WebAssembly.Table");
  $assume(global, "WebAssembly.Global");
  const view = new ($constructorOf("TypedArray"))(memory.buffer);
  $maybe: for (let i = 0; i < 8; i++) table.set(i, i & 1 ? a : b);
  try { $wasmCall(a); $maybe: $use(memory); $wasmCall(b); } catch (error) {}
  view[$int];
}

suspended: {
  const module = new WebAssembly.Module($firstOf(Uint8Array.fromHex($wasm), Uint8Array.from($wasm.match(/../g), (byte) => "0x" + byte)));
  const call = WebAssembly.promising(
    new WebAssembly.Instance(module, { js: { f: new WebAssembly.Suspending(async () => { await $any; return $wasmResult; }) } }).exports.a,
  );
  const promise = (async () => $wasmCall(call))().catch($function);
}

compiledLater: {
  const bytes = $firstOf(Uint8Array.fromHex($wasm), Uint8Array.from($wasm.match(/../g), (byte) => "0x" + byte));
  $maybe: bytes[$int(8, 200)] = $int(0, 255);
  WebAssembly.validate(bytes);
  WebAssembly.instantiate(bytes, { js: { f: $oneOf(() => $wasmResult, Math.sin, $function, $hostile($function)) } }).then(({ module, instance }) => {
    $oneOf(WebAssembly.Module.exports(module), WebAssembly.Module.imports(module), WebAssembly.Module.customSections(module, $string));
    $wasmCall(instance.exports.a);
  }).catch($function);
}
