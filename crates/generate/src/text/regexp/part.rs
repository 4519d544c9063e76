use crate::weights::choices;

choices! {
    /// A piece of regular expression syntax.
    ///
    /// Terms compete by weight. Alternation and each flag are instead present or absent, with odds of their weight to 10.
    pub enum RegExpPart {
        /// A printable ASCII character.
        Literal = "literal": 24.0,
        /// A character outside ASCII, written as itself.
        Exotic = "exotic": 3.0,
        /// `\n`, `\0`, `\cJ`, `\x41`, `\u0041`.
        CharacterEscape = "character_escape": 4.0,
        /// `\u{1f600}`, under `u` or `v`.
        CodePointEscape = "code_point_escape": 3.0,
        Dot = "dot": 4.0,
        /// `\d`, `\s`, `\w` and their complements.
        ClassEscape = "class_escape": 6.0,
        /// `[a-z]`, `[^a]`.
        Class = "class": 9.0,
        /// `\p{Lu}`, `\P{Script=Greek}`, under `u` or `v`.
        Property = "property": 5.0,
        /// `\p{RGI_Emoji}`, under `v`.
        StringProperty = "string_property": 0.8,
        /// `[\w--a]`, `[\w&&\d]`, under `v`.
        SetOperation = "set_operation": 10.0,
        /// `[\q{ab|c}]`, under `v`.
        ClassString = "class_string": 10.0,
        /// `^`, `$`.
        Anchor = "anchor": 5.0,
        /// `\b`, `\B`.
        WordBoundary = "word_boundary": 3.0,
        /// `(?=a)`, `(?!a)`.
        Lookahead = "lookahead": 5.0,
        /// `(?<=a)`, `(?<!a)`.
        Lookbehind = "lookbehind": 5.0,
        /// `(a)`.
        Capture = "capture": 8.0,
        /// `(?:a)`.
        Group = "group": 3.0,
        /// `(?<name>a)`.
        NamedGroup = "named_group": 4.0,
        /// `(?<name>a)|(?<name>b)`.
        DuplicateName = "duplicate_name": 1.0,
        /// `(?i-s:a)`.
        Modifiers = "modifiers": 1.5,
        /// `\1`.
        BackReference = "back_reference": 6.0,
        /// `\k<name>`.
        NamedReference = "named_reference": 6.0,
        /// What only Annex B allows: `]`, `a{`, `\07`, `\c`, `[\d-a]`, `(?=a)*`.
        Legacy = "legacy": 3.0,
        /// `a|b`.
        Alternation = "alternation": 2.5,
        /// `a*`, `a+`, `a?`.
        Quantifier = "quantifier": 3.0,
        /// `a{2}`, `a{2,}`, `a{2,3}`.
        CountedQuantifier = "counted_quantifier": 1.5,
        /// `a*?`.
        LazyQuantifier = "lazy_quantifier": 3.0,
        FlagD = "flag_d": 1.5,
        FlagG = "flag_g": 8.0,
        FlagI = "flag_i": 3.0,
        FlagM = "flag_m": 2.0,
        FlagS = "flag_s": 1.5,
        FlagU = "flag_u": 3.5,
        FlagV = "flag_v": 2.5,
        FlagY = "flag_y": 1.5,
    }
}
