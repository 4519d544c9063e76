// Arithmetic at the edges of the engine's number representations.

computedBigInt: { $weight(2); $gives("bigint", $oneOf(1n, -1n, 3n) * 2n ** $oneOf(31n, 32n, 63n, 64n, 127n, 128n, 200n) + $oneOf(0n, -1n, 1n)); }
preciseDate: $gives("Date", new Date($int(-9999, 9999), $int(-2, 14), $int(0, 32), $int(0, 25), $int(0, 61), $int(0, 61), $int(0, 1000)));
invalidDate: $breaks("Date", new Date($oneOf(NaN, 8.64e15, -8.64e15, 8.64e15 + 1)));

// Engines have a path for each pair of representations.
operandPairs: {
  $weight(5);
  const operands = [$int(-2, 3), $number, $oneOf($bigint, 2147483647, -2147483648, -0), $oneOf($any, $bigint, $string, $hostile($numeric))];
  for (const left of operands) {
    for (let right of operands) {
      try {
        $oneOf(left + right, left - right, left * right, left / right, left % right, left & right, left | right, left ^ right, left >>> right,
          left < right, left <= right, left > right, left >= right, left == right, left === right, Object.is(left, right),
          left << (typeof right === "bigint" ? right % 300n : right), left >> (typeof right === "bigint" ? right % 300n : right), left ** (typeof right === "bigint" ? right % 5n : right),
          right++, --right, -right, ~right, +right, right += left);
      } catch (error) {}
    }
  }
}

digits: {
  $weight(3);
  const value = $oneOf($number, $number * $number, $number / $int(1, 999), $int(-9999, 9999) * 10 ** $int(-320, 305));
  const radix = $int(2, 36);
  $oneOf: { parseInt(value.toString(radix), radix); +value.toFixed($int(0, 100)); +value.toPrecision($int(1, 100)); +value.toExponential($int(0, 100)); }
}

truncated: {
  $weight(2);
  const value = $bigint;
  $oneOf: { BigInt[$oneOf("asIntN", "asUintN")]($int(0, 200), value); Number(value); value.toString($int(2, 36)); BigInt(Math.trunc(Number(value) % 1e300) || 0); }
}

dateRoundTrip: {
  const date = $Date;
  Date.parse(date[$oneOf("toString", "toUTCString", "toJSON", "toLocaleString", "toDateString")]());
}
