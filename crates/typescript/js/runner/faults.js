// Tells the errors that the engine throws at faulty code from those that code makes on purpose.

/** @type {WeakSet<object>} */
const deliberate = new WeakSet();

/** The engine does not go through the global constructors, and all other code does. */
function watchErrors() {
  for (const real of [TypeError, ReferenceError]) {
    const note = (/** @type {object} */ error) => (deliberate.add(error), error);
    const watched = new Proxy(real, {
      apply: (_, self, args) => note(Reflect.apply(real, self, args)),
      construct: (_, args, target) => note(Reflect.construct(real, args, target)),
    });
    real.prototype.constructor = watched;
    Reflect.set(globalThis, real.name, watched);
  }
}

/** @param {unknown} error */
function isFault(error) {
  if (error instanceof RangeError) return error.message.includes("call stack");
  // One with a code is Node.js's way to refuse an input.
  const isSuspect = (error instanceof TypeError && !("code" in error)) || error instanceof ReferenceError;
  return isSuspect && !deliberate.has(error);
}

module.exports = { isFault, watchErrors };
