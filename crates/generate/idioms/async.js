// Promises, thenables and async iteration, in orders that the job queue has to get right.

thenable: { $weight(2); $gives("Object", { then: function (resolve, reject) { $oneOf: { resolve($any); reject($any); { resolve($any); reject($any); } throw $any; } } }); }
rejected: $gives("Promise", Promise.reject($any));
pending: $gives("Promise", new Promise(function (resolve, reject) { $maybe: $oneOf: { resolve($oneOf($any, $Promise)); reject($any); throw $any; } }));
foreignPromise: {
  $weight(3);
  $breaks("Promise", Object.defineProperty($Promise, $oneOf("then", "constructor"), $oneOf({ get() { throw $any; } }, { value: $any }, { value: { [Symbol.species]: $oneOf($any, $hostile($constructor)) } })));
}

chain: {
  $weight(2);
  const promise = $Promise.then($oneOf($function, $any), $oneOf($function, $any));
  $maybe: promise.finally($oneOf($function, () => $Promise, () => { throw $any; })).catch($function);
}

selfResolution: {
  const promise = Promise.resolve().then(() => promise);
}

combinator: {
  $weight(3);
  Promise[$oneOf("all", "allSettled", "any", "race")]($oneOf([$Promise, $Promise, $any], [$Promise], [], $hostile($iterable), [$hostile($Promise)])).then($function, $function);
}

foreignCapability: {
  $weight(3);
  function Capability(executor) {
    $oneOf: { executor($function, $function); executor($any, $any); { executor($function, $any); executor($function, $function); } executor($hostile($function), $hostile($function)); }
  }
  Capability.resolve = $oneOf((value) => value, (value) => ({ then(resolve, reject) { resolve(value); resolve(value); reject(value); } }), (value) => ({ then(resolve, reject) { reject(value); reject(value); } }), $any, $hostile($function));
  try { Promise[$oneOf("all", "allSettled", "any", "race", "resolve", "reject", "try", "withResolvers")].call(Capability, $oneOf($iterable, $function, [$Promise])); } catch (error) {}
}

subclassed: {
  class Later extends Promise {
    constructor(executor) { super(executor); $maybe: $statements; }
  }
  const promise = Later.resolve($any);
  $assume(promise, "Promise");
  $use(promise);
  (async () => { await promise; })();
}

queuedRequests: {
  $weight(4);
  const generator = $AsyncGenerator;
  $maybe: generator.next();
  generator[$oneOf("next", "return", "throw")]($oneOf($any, $Promise, $hostile($Promise)));
  $maybe: generator[$oneOf("next", "return", "throw")]($oneOf($any, $Promise));
  generator.next().then(() => generator[$oneOf("next", "return", "throw")]($oneOf($any, $hostile($Promise))), $function);
}

asyncDelegation: {
  $weight(3);
  const inner = $oneOf($iterable, $AsyncGenerator, $hostile($iterable), [$Promise, $hostile($Promise)], { [Symbol.asyncIterator]: () => ({ next: () => $oneOf({ value: $any }, $any), ...$some({ return: () => $any, throw: () => $any }) }) });
  const outer = (async function* () { try { return yield* inner; } finally { $maybe: await $any; } })();
  outer.next();
  outer[$oneOf("next", "return", "throw")]($any);
  outer[$oneOf("next", "return", "throw")]($any);
}

forAwait: {
  $weight(2);
  (async function () {
    for await (const item of $oneOf($AsyncGenerator, $iterable, [$Promise, $any], $hostile($iterable))) {
      $statements;
      $maybe: $oneOf: { break; return item; throw item; }
    }
  })();
}

fromAsync: {
  Array.fromAsync($oneOf($AsyncGenerator, $iterable, $object, $hostile($iterable)), $oneOf(undefined, $function, $hostile($function)));
}

disposal: {
  $weight(3);
  (async function () {
    $maybe: { using first = $oneOf({ [Symbol.dispose]: $function }, { [Symbol.dispose]() { throw $any; } }, null, $any); }
    await using second = $oneOf({ [Symbol.asyncDispose]: $function }, { async [Symbol.asyncDispose]() { throw $any; } }, { [Symbol.dispose]() { throw $any; } }, null, $hostile($object));
    $statements;
    $maybe: throw $any;
  })();
}

disposableStack: {
  $weight(3);
  const stack = $oneOf(new DisposableStack(), new AsyncDisposableStack());
  $maybe: stack.defer($oneOf($function, () => { throw $any; }));
  $maybe: stack.adopt($any, $oneOf($function, () => { throw $any; }, () => $Promise));
  $maybe: stack.use($oneOf(null, { [Symbol.dispose]: $function }, { [Symbol.dispose]() { throw $any; } }));
  try { $use(stack); $oneOf: { stack.dispose(); stack.disposeAsync(); } $use(stack); } catch (error) {}
}
