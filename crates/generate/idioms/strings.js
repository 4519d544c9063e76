// Strings in each of the forms that engines keep them in: flat, joined and sliced, narrow and wide.

rope: { $weight(2); $gives("string", $text("long") + $string + $oneOf($text("long"), $text("exotic"))); }
slice: $gives("string", ($text("long") + $text("exotic")).slice($int, $int(20, 900)));
repeated: $gives("string", $string.slice(0, 9).repeat($int(0, 80)));
fromCodes: $gives("string", String.fromCodePoint($int(0, 767), $int(768, 65535), $int(65536, 131071)));

grown: {
  let text = $string;
  for (let i = 0; i < $int(2, 70); i++) text = $oneOf(text + $string, $string + text, `${i}${text}`);
  const other = $oneOf(text.slice(1), text + "", $text("long") + text);
  $oneOf: { text < other; text === other; new Set([text, other]); ({ [text]: 1 })[other]; text[$int]; }
  $use(text);
}

containsItsPart: {
  $weight(3);
  const text = $string + $string;
  const part = text.slice($int(0, 4), $int(1, 8));
  text[$oneOf("indexOf", "lastIndexOf", "includes", "startsWith", "endsWith", "split", "localeCompare")](part, $oneOf(undefined, $int));
  $maybe: text[$oneOf("replace", "replaceAll")](part, $oneOf($text("replacement"), $function));
}

// A run of neighbouring characters walks one stretch of the engine's Unicode tables.
codeRange: {
  $weight(3);
  const start = $oneOf($int(128, 1500), $int(7680, 8600), $int(1500, 65500), $int(65536, 126000));
  const text = String.fromCodePoint(...Array.from({ length: 24 }, (unused, i) => start + i * $int(1, 9)));
  $oneOf: {
    text.toUpperCase().toLowerCase();
    text.toLowerCase().toUpperCase();
    text.normalize($oneOf("NFD", "NFKD")).normalize($oneOf("NFC", "NFKC"));
    new RegExp("[" + text + "]+", $oneOf("i", "iu", "iv")).test(text.toUpperCase());
    decodeURIComponent(encodeURI(text.toWellFormed()));
  }
}
