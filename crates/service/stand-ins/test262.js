// Stand-ins for test262's assertions. They evaluate what they are given and never fail, so that a
// mutated test still runs to its end. `src/import/stand_ins.rs` describes the format.

// for: Test262Error
var Test262Error = (function () {
  function Test262Error(message) { this.message = message; }
  Test262Error.prototype.toString = function () { return "Test262Error: " + this.message; };
  Test262Error.thrower = function (message) { throw new Test262Error(message); };
  return Test262Error;
})();

// for: $DONE
function $DONE() {}

// for: $DONOTEVALUATE
function $DONOTEVALUATE() {}

// for: $262
var $262 = {
  global: Function("return this")(),
  evalScript: function (source) { return (0, eval)(source); },
  createRealm: function () { return $262; },
  detachArrayBuffer: function (buffer) {
    if (typeof detachArrayBuffer === "function") detachArrayBuffer(buffer);
    else if (buffer.transfer) buffer.transfer();
  },
  gc: function () { if (typeof gc === "function") gc(); }
};

// for: print
function print() {}

// for: compareArray
function compareArray(a, b) {
  try {
    for (var i = 0; i < a.length && i < 64; i++) a[i] === b[i];
  } catch (error) {}
  return true;
}
compareArray.format = function () { return ""; };

// for: assert
function assert() {}

// for: assert.sameValue
assert.sameValue = function () {};

// for: assert.notSameValue
assert.notSameValue = function () {};

// for: assert.deepEqual
assert.deepEqual = function () {};

// for: assert.compareArray
assert.compareArray = function (actual, expected) { compareArray(actual, expected); };

// for: assert._isSameValue
assert._isSameValue = function (a, b) { return a === b || (a !== a && b !== b); };

// for: assert._toString
assert._toString = function (value) { return typeof value; };

// for: assert.throws
assert.throws = function (type, callback) {
  try { callback(); } catch (error) {}
};

// for: assert.throwsAsync
assert.throwsAsync = function (type, callback) {
  return new Promise(function (resolve) { resolve(callback()); }).then(function () {}, function () {});
};

// for: asyncTest
function asyncTest(callback) {
  try { callback().then($DONE, $DONE); } catch (error) {}
}

// for: isPrimitive
function isPrimitive(value) { return Object(value) !== value; }

// for: isNegativeZero
function isNegativeZero(value) { return value === 0 && 1 / value < 0; }

// for: isSameValue
function isSameValue(a, b) { return a === b || (a !== a && b !== b); }

// for: verifyProperty
function verifyProperty(object, key) {
  try { Object.getOwnPropertyDescriptor(object, key); } catch (error) {}
  return true;
}

// for: verifyPrimordialProperty verifyCallableProperty verifyPrimordialCallableProperty
// for: verifyAccessorProperty verifyPrimordialAccessorProperty verifyEqualTo
// for: verifyWritable verifyEnumerable verifyConfigurable isWritable isEnumerable isConfigurable
// for: verifyNotWritable verifyNotEnumerable verifyNotConfigurable
var NAME = verifyProperty;
