// Control flow that crosses `finally`, and code large enough for an engine's wide encodings.

jumpThroughFinally: {
  $weight(2);
  (function () {
    outer: for (const item of $iterable) {
      try {
        for (const key in { a: 1 }) { $maybe: $statements; $oneOf: { continue outer; break outer; return item; throw item; break; } }
      } catch (error) {
        $maybe: $oneOf: { continue; return error; }
      } finally {
        $maybe: $statements;
        $maybe: $oneOf: { continue; break; return $any; }
      }
    }
  })();
}

// The source is put together at run time, so that the sample stays small.
wideFunction: {
  const names = Array.from({ length: $oneOf(5, 20, 260) }, (unused, i) => "w" + i);
  const last = names[names.length - 1];
  const use = $oneOf(`return ${last}++`, `${last} += 1`, `return () => ${last} = [${names}]`, `while (!${last}) { ${names.join("++;")}++; break; }`, `return Array(${names})`, `return [${names.map((name) => `() => "${name}"`)}]`);
  $oneOf(Function(names, use), Function(`${$oneOf("var", "let")} ${names}; ${use}`))();
}

deepRecursion: {
  $weight(0.15);
  function recurse() { $oneOf: { recurse(); new recurse(); [1].map(recurse); recurse.apply(null, []); } }
  try { recurse(); } catch (error) { $statements; }
}

tailCalls: {
  function count(left, carried) { "use strict"; if (left > 0) return count(left - 1, $any); return $fresh; }
  count($int);
}
