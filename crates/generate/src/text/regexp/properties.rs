//! The Unicode properties that patterns use, each with some of its members.
//!
//! A property's members include every character of [`COMMON`] that it has, so the rest are known not to match.

/// Characters to try where a set is given by what it lacks.
pub const COMMON: &str = "aZ0 -\né中😀";

/// Each row is the spellings of one property, then its members.
pub const OF_CHARACTERS: &[(&[&str], &str)] = &[
    (&["L", "Letter", "gc=L", "Alphabetic", "Alpha", "ID_Start", "IDS", "XID_Start"], "aZé中ßΩ"),
    (&["Lu", "Uppercase_Letter", "General_Category=Lu", "Uppercase", "Upper"], "ZÉΩ𐐀"),
    (&["Changes_When_Lowercased", "CWL", "Changes_When_Casefolded", "Changes_When_NFKC_Casefolded"], "ZÉΩ"),
    (&["Ll", "Lowercase_Letter", "Lowercase", "Lower", "Changes_When_Uppercased", "CWT"], "aéſω"),
    (&["LC", "Cased_Letter", "Cased", "Changes_When_Casemapped"], "aZéǅ"),
    (&["Lt", "Titlecase_Letter"], "ǅᾈ"),
    (&["Lm", "Case_Ignorable", "CI", "Diacritic"], "ʰˆ"),
    (&["Lo", "Ideographic", "Unified_Ideograph", "sc=Han", "scx=Hani"], "中𠀀"),
    (&["M", "Mn", "Mark", "Grapheme_Extend", "sc=Inherited", "scx=Zinh"], "\u{20d0}\u{fe00}"),
    (&["N", "Nd", "Number", "digit", "gc=Decimal_Number"], "07٣𝟘"),
    (&["Nl", "Letter_Number"], "Ⅳ"),
    (&["No"], "½²"),
    (&["P", "Punctuation", "punct", "Pd", "Dash"], "-–"),
    (&["Ps", "Bidi_Mirrored"], "(["),
    (&["Po", "Terminal_Punctuation", "Sentence_Terminal"], "!?"),
    (&["S", "Symbol", "So", "Emoji_Presentation", "Extended_Pictographic"], "😀⌚"),
    (&["Sm", "Math"], "+∑"),
    (&["Sc", "Currency_Symbol"], "$€"),
    (&["Z", "Zs", "Separator"], " \u{a0}\u{3000}"),
    (&["White_Space", "space", "Pattern_White_Space"], " \n\t\u{2028}"),
    (&["C", "Cc", "Control", "Other"], "\n\0\u{9f}"),
    (&["Cf", "Join_Control", "Default_Ignorable_Code_Point"], "\u{200c}\u{200d}"),
    (&["Co", "Private_Use"], "\u{e000}\u{f0000}"),
    (&["Cn", "Unassigned", "Noncharacter_Code_Point"], "\u{ffff}\u{10ffff}"),
    (&["Any", "Assigned"], COMMON),
    (&["Grapheme_Base"], "aZ0 -é中😀"),
    (&["ASCII"], "aZ0 -\n"),
    (&["ASCII_Hex_Digit", "AHex", "Hex_Digit"], "a0F"),
    (&["ID_Continue", "IDC", "XID_Continue"], "aZ0é中_"),
    (&["Emoji"], "0😀#"),
    (&["Emoji_Modifier"], "🏽"),
    (&["Regional_Indicator", "RI"], "🇩🇪"),
    (&["Soft_Dotted"], "ij"),
    (&["Script=Latin", "sc=Latn", "scx=Latin"], "aZéſ"),
    (&["Script=Common", "sc=Zyyy", "scx=Common"], "0 -\n😀"),
    (&["Script=Greek", "sc=Grek", "Script_Extensions=Greek"], "αΣς"),
    (&["Script=Cyrillic", "scx=Cyrl"], "жЯ"),
    (&["Script=Arabic", "scx=Arab"], "ب"),
    (&["Script=Hiragana", "scx=Hira"], "か"),
    (&["Script=Hangul", "scx=Hang"], "한"),
    (&["Script=Devanagari", "scx=Deva"], "क"),
    (&["Script=Deseret", "sc=Dsrt"], "𐐀𐐨"),
];

/// Each row is a property of strings, one member, and a weight that falls with the cost of compiling it.
pub const OF_STRINGS: &[(&str, &str, f32)] = &[
    ("Emoji_Keycap_Sequence", "1\u{fe0f}\u{20e3}", 10.0),
    ("RGI_Emoji_Tag_Sequence", "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}", 10.0),
    ("RGI_Emoji_Flag_Sequence", "🇩🇪", 3.0),
    ("Basic_Emoji", "😀", 3.0),
    ("RGI_Emoji_Modifier_Sequence", "👍🏽", 2.0),
    ("RGI_Emoji_ZWJ_Sequence", "👨\u{200d}👩\u{200d}👧", 1.0),
    ("RGI_Emoji", "👍🏽", 0.5),
];
