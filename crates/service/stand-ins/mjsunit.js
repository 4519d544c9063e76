// Stand-ins for the assertions of V8's mjsunit. They evaluate what they are given and never fail, so
// that a mutated test still runs to its end. `src/import/stand_ins.rs` describes the format.

// for: assertSame assertNotSame assertEquals assertNotEquals assertEqualsDelta assertArrayEquals
// for: assertPropertiesEqual assertTrue assertFalse assertNull assertNotNull assertException
// for: assertInstanceof assertUnreachable assertOptimized assertUnoptimized assertContains
// for: failWithMessage
function NAME() {}

// for: assertThrows assertThrowsEquals assertDoesNotThrow assertEarlyError assertThrowsAtRuntime
function NAME(code) {
  try { typeof code === "function" ? code() : eval(code); } catch (error) {}
}

// for: assertToStringEquals
function assertToStringEquals(expected, found) {
  try { String(found); } catch (error) {}
}

// for: assertMatches
function assertMatches(pattern, subject) {
  try { subject.match(pattern); } catch (error) {}
}

// for: assertThrowsAsync
function assertThrowsAsync(promise) {
  return Promise.resolve(promise).then(function () {}, function () {});
}

// for: assertPromiseResult
function assertPromiseResult(promise, fulfilled, rejected) {
  return Promise.resolve(promise).then(fulfilled, rejected).then(function () {}, function () {});
}

// for: MjsUnitAssertionError
function MjsUnitAssertionError(message) { this.message = message; }

// for: deepEquals
function deepEquals() { return true; }

// for: prettyPrinted formatFailureText
function NAME() { return ""; }

// Tests loop until a function is optimised, or leave early where it never can be.
// for: isOptimized isTurboFanned isMaglevved isBaseline willBeMaglevved willBeTurbofanned
// for: topFrameIsBaseline topFrameIsMaglevved topFrameIsTurboFanned
function NAME() { return true; }

// for: isNeverOptimize isNeverOptimizeLiteMode isAlwaysOptimize isLazy isInterpreted isUnoptimized
// for: topFrameIsInterpreted
function NAME() { return false; }

// The bits differ from one version of V8 to the next. An absent one tests as clear.
// for: V8OptimizationStatus
var V8OptimizationStatus = {};

// for: print
if (typeof print === "undefined") Function("return this")().print = function () {};

// for: console
if (typeof console === "undefined") {
  Function("return this")().console = (function (ignore) {
    return { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore, assert: ignore };
  })(function () {});
}
