//! Near misses, which lead a parser to its error paths.

use std::ops::Range;

use espalier_ast::string::{escape_units, unescape};
use fastrand::Rng;

use super::{grammar, is_word};

/// A text that differs a little from this one. Both are in escaped form.
pub fn damage(rng: &mut Rng, escaped: &str) -> String {
    let original: Vec<u16> = unescape(escaped).collect();
    let mut units = original.clone();
    while units == original || rng.u8(..6) == 0 {
        edit(rng, &mut units);
    }
    escape_units(units)
}

fn edit(rng: &mut Rng, units: &mut Vec<u16>) {
    let spans = if rng.u8(..4) == 0 { (0..units.len()).map(|index| index..index + 1).collect() } else { tokens(units) };
    if spans.is_empty() {
        return units.extend(grammar::units(rng, "stray"));
    }
    let index = rng.usize(..spans.len());
    let span = spans[index].clone();
    let (removed, inserted) = match rng.u8(..12) {
        0 => (span.start..units.len(), Vec::new()),
        1 | 2 => (span, Vec::new()),
        3 => (span.end..span.end, [&[u16::from(b' ')][..rng.usize(..2)], &units[span]].concat()),
        4 => {
            let next = spans.get(index + 1).cloned().unwrap_or(span.end..span.end);
            (span.start..next.end, [&units[next.clone()], &units[span.end..next.start], &units[span]].concat())
        }
        // Another token of the same text: a name declared twice, a bracket of the wrong sort.
        5 | 6 => (span, units[spans[rng.usize(..spans.len())].clone()].to_vec()),
        7 | 8 => (span, grammar::units(rng, "stray")),
        9 => (span.end..span.end, grammar::units(rng, "stray")),
        _ => (span.start..span.start, grammar::units(rng, "stray")),
    };
    units.splice(removed, inserted);
}

/// Words, runs of operator characters and single other characters. It suits any of the languages, roughly.
fn tokens(units: &[u16]) -> Vec<Range<usize>> {
    let is_operator = |unit: u16| u8::try_from(unit).is_ok_and(|byte| b"+-*=<>&|?!.".contains(&byte));
    let joins = |&a: &u16, &b: &u16| is_word(a.into()) && is_word(b.into()) || is_operator(a) && is_operator(b);
    let mut end = 0;
    let spans = units.chunk_by(joins).map(|token| {
        end += token.len();
        end - token.len()..end
    });
    spans.filter(|span| !matches!(units[span.start], 0x20 | 0x0a)).collect()
}
