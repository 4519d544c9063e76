//! Strings for a regular expression to match, so that the code after a match runs too.

mod pattern;
mod set;

use std::collections::VecDeque;

use espalier_ast::string::escape_units;
use fastrand::Rng;

use self::pattern::Term;
use self::set::Set;
use super::{grammar, is_word, pick};

/// Bounds the work, and so the length, whatever counts the pattern has.
const MAX_STEPS: u32 = 600;
const MAX_LENGTH: usize = 1000;
const ATTEMPTS: usize = 4;

/// A short string, in escaped form, that very likely has a match. The pattern is plain text, and may be any.
pub fn subject(rng: &mut Rng, pattern: &str, flags: &str) -> String {
    let term = pattern::read(pattern, flags);
    let (multiline, sticky) = (flags.contains('m'), flags.contains('y'));
    let mut units = Vec::new();
    let matches = if flags.contains('g') { pick(rng, &[1, 2, 2, 3]) } else { pick(rng, &[1, 1, 1, 2]) };
    for index in 0..matches {
        let mut found = Match::of(rng, &term, flags);
        for _ in 1..ATTEMPTS {
            if !found.is_sound(multiline) {
                found = Match::of(rng, &term, flags);
            }
        }
        let (starts, ends) = (!found.starts.is_empty(), !found.ends.is_empty());
        if starts && multiline && index > 0 {
            units.push(u16::from(b'\n'));
        } else if !starts && !sticky {
            units.extend(margin(rng, found.neighbour_is_word(0)));
        }
        found.codes.iter().chain(&found.ahead).for_each(|&code| grammar::push_code_point(&mut units, code));
        if ends && !multiline {
            break;
        } else if ends {
            units.push(u16::from(b'\n'));
        } else if let word @ Some(_) = found.neighbour_is_word(found.codes.len()) {
            units.extend(margin(rng, word));
        } else if !sticky {
            units.extend(margin(rng, None));
        }
    }
    escape_units(units)
}

/// Text beside a match: a word character or another where a boundary asks for one, and otherwise anything.
fn margin(rng: &mut Rng, word: Option<bool>) -> Vec<u16> {
    match (word, rng.u8(..8)) {
        (Some(true), _) => grammar::units(rng, "letter"),
        (Some(false), _) | (None, 0) => vec![u16::from(b' ')],
        (None, 1) => grammar::units(rng, "exotic_piece"),
        (None, 2 | 3) => grammar::units(rng, "word"),
        (None, _) => Vec::new(),
    }
}

/// The text of one match, and what its assertions ask of it.
#[derive(Default)]
struct Match<'a> {
    codes: Vec<u32>,
    /// What a lookahead wants next.
    ahead: VecDeque<u32>,
    captures: Vec<(&'a str, Vec<u32>)>,
    /// The positions of each `^`, of each `$`, and of each `\b` (true) or `\B`.
    starts: Vec<usize>,
    ends: Vec<usize>,
    boundaries: Vec<(usize, bool)>,
    failed: bool,
    steps: u32,
    ignore_case: bool,
    unicode: bool,
}

impl<'a> Match<'a> {
    fn of(rng: &mut Rng, term: &'a Term, flags: &str) -> Self {
        let mut found =
            Self { ignore_case: flags.contains('i'), unicode: flags.contains(['u', 'v']), ..Self::default() };
        found.write(rng, term);
        found
    }

    fn write(&mut self, rng: &mut Rng, term: &'a Term) {
        self.steps += 1;
        let position = self.codes.len();
        if self.steps > MAX_STEPS || position > MAX_LENGTH {
            return;
        }
        match term {
            Term::Set(set) => self.write_member(rng, set),
            Term::Start => self.starts.push(position),
            Term::End => self.ends.push(position),
            Term::Boundary(wanted) => self.boundaries.push((position, *wanted)),
            Term::Group(alternatives, keys) => {
                rng.choice(alternatives).into_iter().flatten().for_each(|term| self.write(rng, term));
                self.captures.extend(keys.iter().map(|key| (key.as_str(), self.codes[position..].to_vec())));
            }
            Term::Ahead(term) => {
                self.write(rng, term);
                self.codes.drain(position..).rev().for_each(|code| self.ahead.push_front(code));
            }
            Term::Behind(term) => {
                self.write(rng, term);
                let (before, wanted) = self.codes.split_at(position);
                if before.ends_with(wanted) {
                    self.codes.truncate(position);
                } else {
                    self.failed |= position > 0;
                }
            }
            Term::Reference(key) => {
                let capture = self.captures.iter().rfind(|(known, _)| known == key);
                self.codes.extend(capture.into_iter().flat_map(|(_, codes)| codes));
            }
            Term::Repeat { term, least, most } => {
                let wanted = least.saturating_add(pick(rng, &[0, 1, 1, 2, 3, 6])).min(*most);
                (0..wanted.min(MAX_STEPS.saturating_sub(self.steps))).for_each(|_| self.write(rng, term));
            }
        }
    }

    fn write_member(&mut self, rng: &mut Rng, set: &Set) {
        if let Some(code) = self.ahead.pop_front() {
            if set.contains(&[code]) {
                return self.codes.push(code);
            }
            self.failed = true;
        }
        let swapped = |text: &[u32]| text.iter().map(|&code| other_case(code)).collect::<Vec<_>>();
        // Without `u` or `v` a set matches half of a pair, and under `i` a complement lacks both cases.
        let suits = |text: &[u32]| match set {
            Set::Complement(_) if !self.unicode && text.iter().any(|&code| code > 0xffff) => false,
            Set::Complement(_) if self.ignore_case => set.contains(&swapped(text)),
            _ => true,
        };
        match set.member(rng, suits) {
            Some(text) if self.ignore_case && rng.u8(..3) == 0 => self.codes.extend(swapped(&text)),
            Some(text) => self.codes.extend(text),
            None => self.failed = true,
        }
    }

    fn at(&self, position: usize) -> Option<u32> {
        self.codes.iter().chain(&self.ahead).nth(position).copied()
    }

    fn sides(&self, position: usize) -> (Option<u32>, Option<u32>) {
        (position.checked_sub(1).and_then(|before| self.at(before)), self.at(position))
    }

    /// Whether the assertions hold, as far as they lie inside the match.
    fn is_sound(&self, multiline: bool) -> bool {
        let ends_line = |code: Option<u32>| code.is_none_or(|code| multiline && code == u32::from(b'\n'));
        let boundary_holds = |&(position, wanted): &(usize, bool)| match self.sides(position) {
            (Some(before), Some(after)) => (is_word(before) != is_word(after)) == wanted,
            _ => true,
        };
        !self.failed
            && self.starts.iter().all(|&position| ends_line(self.sides(position).0))
            && self.ends.iter().all(|&position| ends_line(self.at(position)))
            && self.boundaries.iter().all(boundary_holds)
    }

    /// What a boundary at this end of the match asks of the character outside it.
    fn neighbour_is_word(&self, end: usize) -> Option<bool> {
        let &(_, wanted) = self.boundaries.iter().find(|(position, _)| *position == end)?;
        let (before, after) = self.sides(end);
        Some(before.or(after).is_some_and(is_word) != wanted)
    }
}

/// The same letter in the other case, where the two map to each other.
fn other_case(code: u32) -> u32 {
    let Some(character) = char::from_u32(code).filter(|character| character.len_utf16() == 1) else { return code };
    let mut cases = character.to_uppercase().chain(character.to_lowercase()).filter(|&other| other != character);
    let maps_back = |other: &char| other.to_uppercase().eq([character]) || other.to_lowercase().eq([character]);
    cases.find(maps_back).map_or(code, u32::from)
}
