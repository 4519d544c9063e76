// Code that makes a JIT compile on one assumption, and then breaks it.

changeOfType: {
  $weight(2);
  function hot(value) { $assume(value, "number"); $statements; return $use(value); }
  $native(hot);
  for (let i = 0; i < $int(10, 40); i++) hot(i);
  $native(hot);
  hot($int);
  try { hot($oneOf($number, $string, $any, $hostile($numeric))); } catch (error) {}
}

changeOfShape: {
  $weight(2);
  const object = $object;
  function hot(value) { $assume(value, object); $use(value); return $use(value); }
  $native(hot);
  for (let i = 0; i < $int(3, 20); i++) hot(object);
  $native(hot);
  hot(object);
  try {
    $oneOf: { object.a = $any; delete object.a; Object.setPrototypeOf(object, $object); Object.freeze(object); object[$int(0, 50)] = $any; }
    hot($oneOf(object, $object));
  } catch (error) {}
}

effectInCallee: {
  const array = $oneOf([1, 2, 3], [1.5, 2.5], $Array, $TypedArray);
  let armed = false;
  function effect() { if (armed) $oneOf: { array.length = 0; array[0] = "1"; array[$int(0, 99)] = "1"; $statements; } }
  function hot(index) { const before = array[index]; effect(); return [before, array[index]]; }
  $native(hot);
  for (let i = 0; i < $int(10, 40); i++) hot(i & 1);
  $native(hot);
  hot(1);
  armed = true;
  hot($int(-1, 4));
}

rangeOfIndex: {
  function hot(flag) {
    let index = flag ? $int(-3, 9) : $number;
    index = $oneOf(index | 0, index >>> $int(0, 31), Math.abs(index), index % $int, Math.max(index, $int(-2, 2)), -index);
    return [1.5, 2.5, 3.5][index];
  }
  $native(hot);
  for (let i = 0; i < $int(10, 40); i++) hot(true);
  $native(hot);
  hot(false);
}

escapesLate: {
  let escaped;
  function hot(leaks) { const object = { a: $any, b: [$any] }; $maybe: $statements; if (leaks) escaped = object; return object.a; }
  $native(hot);
  for (let i = 0; i < $int(10, 40); i++) hot(false);
  $native(hot);
  hot(true);
}

// Long enough to tier up without any native.
hotLoop: {
  $weight(0.15);
  let total = $oneOf($int, $number);
  for (let i = 0; i < $int(500, 12000); i++) { total = $oneOf(total + i, (total * 31 + i) | 0, total / 2 + i, total ^ i); if (i === 400) $statements; }
}
