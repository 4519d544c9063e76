//! Text for literals: strings in the small languages that built-ins parse, and regular expressions.

use crate::weights::choices;

choices! {
    /// A kind of string.
    pub enum TextKind {
        /// A short, plain word.
        Word = "word": 10.0,
        /// Lone surrogates, astral and combining characters, odd case mappings, odd white space.
        Exotic = "exotic": 6.0,
        /// Long enough for ropes, slices and growing buffers.
        Long = "long": 1.0,
        /// A string that the standard gives a meaning to, such as `"NFKD"` or `"base64url"`.
        Keyword = "keyword": 1.0,
        /// What `Number` and `parseFloat` read.
        Number = "number": 3.0,
        /// What `BigInt` reads.
        Integer = "integer": 1.0,
        Json = "json": 1.0,
        Date = "date": 0.5,
        /// Percent-encoded.
        Uri = "uri": 0.5,
        Base64 = "base64": 0.3,
        Hex = "hex": 0.3,
        /// A regular expression's source.
        Pattern = "pattern": 0.5,
        /// A regular expression's flags.
        Flags = "flags": 0.2,
        /// The second argument of `replace`, with `$1` and its kin.
        Replacement = "replacement": 0.5,
    }
}
