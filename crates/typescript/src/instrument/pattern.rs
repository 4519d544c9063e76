//! Strings that a regular expression is likely to match.

use fastrand::Rng;
use oxc_allocator::Allocator;
use oxc_regular_expression::ast::{
    CharacterClass, CharacterClassContents, CharacterClassEscapeKind, Disjunction, Term,
};
use oxc_regular_expression::{LiteralParser, Options};

const MOST_REPEATS: u64 = 80;
const LONGEST_SAMPLE: usize = 400;
const PRINTABLE: (u32, u32) = (0x20, 0x7e);

/// Assertions and back references are left out, and the search makes up for them.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// One character from these ranges.
    Character(Vec<(u32, u32)>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat(Box<Pattern>, u64, u64),
}

impl Pattern {
    pub fn parse(source: &str, flags: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let parsed = LiteralParser::new(&allocator, source, Some(flags), Options::default()).parse().ok()?;
        Some(choice(&parsed.body))
    }

    pub fn sample(&self, rng: &mut Rng, output: &mut String) {
        if output.len() > LONGEST_SAMPLE {
            return;
        }
        match self {
            Self::Character(ranges) => {
                let code = rng.choice(ranges).map(|&(low, high)| rng.u32(low..=high));
                output.extend(code.and_then(char::from_u32));
            }
            Self::Sequence(parts) => parts.iter().for_each(|part| part.sample(rng, output)),
            Self::Choice(options) => options[rng.usize(..options.len())].sample(rng, output),
            Self::Repeat(part, min, max) => (0..rng.u64(min..=max)).for_each(|_| part.sample(rng, output)),
        }
    }
}

fn choice(disjunction: &Disjunction) -> Pattern {
    Pattern::Choice(
        disjunction.body.iter().map(|option| Pattern::Sequence(option.body.iter().map(term).collect())).collect(),
    )
}

fn term(node: &Term) -> Pattern {
    match node {
        Term::Character(character) => Pattern::Character(vec![(character.value, character.value)]),
        Term::Dot(_) => Pattern::Character(vec![PRINTABLE]),
        Term::UnicodePropertyEscape(_) => Pattern::Character(letters()),
        Term::CharacterClassEscape(escape) => Pattern::Character(escaped(escape.kind)),
        Term::CharacterClass(class) => Pattern::Character(ranges(class)),
        Term::CapturingGroup(group) => choice(&group.body),
        Term::IgnoreGroup(group) => choice(&group.body),
        Term::Quantifier(quantifier) => {
            let min = quantifier.min.min(MOST_REPEATS);
            Pattern::Repeat(Box::new(term(&quantifier.body)), min, quantifier.max.unwrap_or(min + 3).min(min + 8))
        }
        _ => Pattern::Sequence(Vec::new()),
    }
}

fn ranges(class: &CharacterClass) -> Vec<(u32, u32)> {
    let listed = class.body.iter().flat_map(|item| match item {
        CharacterClassContents::Character(character) => vec![(character.value, character.value)],
        CharacterClassContents::CharacterClassRange(range) => vec![(range.min.value, range.max.value)],
        CharacterClassContents::CharacterClassEscape(escape) => escaped(escape.kind),
        CharacterClassContents::NestedCharacterClass(nested) => ranges(nested),
        _ => letters(),
    });
    if class.negative { others(&listed.collect::<Vec<_>>()) } else { listed.collect() }
}

fn escaped(kind: CharacterClassEscapeKind) -> Vec<(u32, u32)> {
    use CharacterClassEscapeKind::*;
    match kind {
        D => vec![(0x30, 0x39), (0x30, 0x32)],
        S => vec![(0x20, 0x20), (0x09, 0x0a)],
        W => vec![(0x61, 0x7a), (0x41, 0x5a), (0x30, 0x39)],
        NegativeD => others(&escaped(D)),
        NegativeS => others(&escaped(S)),
        NegativeW => others(&escaped(W)),
    }
}

fn letters() -> Vec<(u32, u32)> {
    vec![(0x61, 0x7a), (0x41, 0x5a), (0xe0, 0xf6)]
}

fn others(excluded: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let candidates = (PRINTABLE.0..=PRINTABLE.1).chain([0xe9, 0x4e2d]);
    candidates
        .filter(|code| !excluded.iter().any(|(low, high)| (low..=high).contains(&code)))
        .map(|code| (code, code))
        .collect()
}
