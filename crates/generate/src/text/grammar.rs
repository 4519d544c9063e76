//! Expands the rules of `languages.toml`.
//!
//! An alternative is text with holes:
//!
//! | Hole | Becomes |
//! |---|---|
//! | `«name»` | An expansion of that rule |
//! | `«01-12»` | A number in the range, with at least as many digits as its start |
//! | `«U+D800-DBFF»` | A code point in the range |
//! | `«hole*0-3»` | Any of the above, that many times |
//! | `«a\|b\|»` | One of these texts |

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use fastrand::Rng;

/// Below this many rules, only first alternatives are taken.
const MAX_DEPTH: usize = 10;

enum Piece {
    OneOf(Vec<Vec<u16>>),
    /// By its position in [`RULES`].
    Rule(usize),
    Number {
        range: RangeInclusive<u32>,
        width: usize,
    },
    CodePoint(RangeInclusive<u32>),
    Repeat(Box<Piece>, RangeInclusive<u32>),
}

/// By name, in order.
static TEXTS: LazyLock<Vec<(String, Vec<String>)>> = LazyLock::new(|| {
    let rules: BTreeMap<_, _> =
        toml::from_str(include_str!("languages.toml")).expect("languages.toml holds lists of strings");
    rules.into_iter().collect()
});

/// Each rule's alternatives.
static RULES: LazyLock<Vec<Vec<Vec<Piece>>>> =
    LazyLock::new(|| TEXTS.iter().map(|(_, texts)| texts.iter().map(|text| alternative(text)).collect()).collect());

fn position(rule: &str) -> usize {
    TEXTS.binary_search_by(|(name, _)| name.as_str().cmp(rule)).expect("languages.toml has the rule")
}

/// A member of the rule's language, as UTF-16.
pub fn units(rng: &mut Rng, rule: &str) -> Vec<u16> {
    let mut out = Vec::with_capacity(32);
    expand(rng, position(rule), 0, &mut out);
    out
}

/// A member of a language that has no lone surrogates.
pub fn text(rng: &mut Rng, rule: &str) -> String {
    String::from_utf16_lossy(&units(rng, rule))
}

/// Appends a code point, which may be a surrogate.
pub fn push_code_point(out: &mut Vec<u16>, code: u32) {
    match char::from_u32(code) {
        Some(character) => out.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        None => out.push(code as u16),
    }
}

fn expand(rng: &mut Rng, rule: usize, depth: usize, out: &mut Vec<u16>) {
    let alternatives = &RULES[rule];
    let index = if depth < MAX_DEPTH { rng.usize(..alternatives.len()) } else { 0 };
    alternatives[index].iter().for_each(|piece| piece.write(rng, depth, out));
}

fn alternative(text: &str) -> Vec<Piece> {
    let parts = text.split(['«', '»']).enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| if index % 2 == 0 { Piece::one_of([part]) } else { Piece::hole(part) }).collect()
}

fn range(text: &str, radix: u32) -> RangeInclusive<u32> {
    let bound = |digits| u32::from_str_radix(digits, radix).expect("a bound is a number");
    let (start, end) = text.split_once('-').expect("a range has two bounds");
    bound(start)..=bound(end)
}

impl Piece {
    fn one_of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::OneOf(texts.into_iter().map(|text| text.encode_utf16().collect()).collect())
    }

    fn hole(text: &str) -> Self {
        if text.contains('|') {
            Self::one_of(text.split('|'))
        } else if let Some((piece, count)) = text.split_once('*') {
            Self::Repeat(Box::new(Self::hole(piece)), range(count, 10))
        } else if let Some(codes) = text.strip_prefix("U+") {
            Self::CodePoint(range(codes, 16))
        } else if let Some(width) = text.find('-') {
            Self::Number { range: range(text, 10), width }
        } else {
            Self::Rule(position(text))
        }
    }

    fn write(&self, rng: &mut Rng, depth: usize, out: &mut Vec<u16>) {
        match self {
            Self::OneOf(texts) => out.extend_from_slice(&texts[rng.usize(..texts.len())]),
            Self::Rule(rule) => expand(rng, *rule, depth + 1, out),
            Self::Number { range, width } => out.extend(format!("{:0width$}", rng.u32(range.clone())).encode_utf16()),
            Self::CodePoint(range) => push_code_point(out, rng.u32(range.clone())),
            Self::Repeat(piece, count) => (0..rng.u32(count.clone())).for_each(|_| piece.write(rng, depth, out)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_expands_without_leaving_a_hole() {
        let mut rng = Rng::with_seed(1);
        for (rule, _) in TEXTS.iter() {
            let longest = (0..300).map(|_| units(&mut rng, rule).len()).max();
            assert!(matches!(longest, Some(1..2000)), "{rule}: {longest:?}");
        }
        let source = include_str!("languages.toml");
        assert_eq!(source.matches('«').count(), source.matches('»').count());
    }
}
