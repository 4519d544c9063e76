//! Text for literals: strings in the small languages that built-ins parse, and regular expressions.

mod damage;
mod grammar;
mod number;
mod regexp;
mod respell;
mod subject;

use espalier_ast::string::{escape, escape_units};
use fastrand::Rng;

pub use self::damage::damage;
pub use self::number::{NumberKind, bigint, number};
pub use self::regexp::{RegExp, RegExpPart, regexp};
pub use self::respell::respell;
pub use self::subject::subject;
use crate::weights::{Weights, choices};

choices! {
    /// A kind of string. Most are the rule of the same name in `languages.toml`.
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

/// A valid string of this kind, in escaped form.
pub fn string(rng: &mut Rng, kind: TextKind, regexp: &Weights<RegExpPart>) -> String {
    match kind {
        TextKind::Long => escape_units(long(rng)),
        TextKind::Pattern => escape(&regexp::pattern_for_any_flags(rng, regexp)),
        TextKind::Flags => regexp::flags(rng, regexp),
        _ => escape_units(grammar::units(rng, kind.name())),
    }
}

fn long(rng: &mut Rng) -> Vec<u16> {
    let length = if rng.bool() { pick(rng, &[256, 512, 1024]) + rng.usize(..3) - 1 } else { rng.usize(200..1000) };
    let rule = pick(rng, &["word", "word", "exotic", "digit", "latin1"]);
    let mut period = grammar::units(rng, "letter");
    (0..rng.usize(..4)).for_each(|_| period.extend(grammar::units(rng, rule)));
    let mut units: Vec<u16> = period.into_iter().cycle().take(length).collect();
    if rng.u8(..4) == 0 {
        // One late wide character makes a narrow buffer start over.
        units[rng.usize(length / 2..length)] = rng.u16(0x100..);
    }
    units
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Whether `\w` matches this code point.
fn is_word(code: u32) -> bool {
    u8::try_from(code).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
