//! The terms that match one member of a set: characters, escapes and classes.

use super::RegExpPart::{self, *};
use super::{Dialect, Writer, properties};
use crate::text::{grammar, pick};
use crate::weights::draw;

const CHARACTERS: [RegExpPart; 4] = [Literal, Exotic, CharacterEscape, CodePointEscape];

impl Writer<'_> {
    pub(super) fn set_or_character(&mut self, part: RegExpPart, in_class: bool) {
        let text = match part {
            ClassEscape => format!("\\{}", pick(self.rng, &['d', 'w', 's', 'd', 'w', 'D', 'W', 'S'])),
            Property => {
                let (spellings, _) = pick(self.rng, properties::OF_CHARACTERS);
                format!("\\{}{{{}}}", pick(self.rng, &['p', 'p', 'p', 'P']), pick(self.rng, spellings))
            }
            StringProperty => {
                let names = properties::OF_STRINGS.iter().map(|&(name, _, weight)| (name, weight));
                format!("\\p{{{}}}", draw(self.rng, names).expect("the weights are positive"))
            }
            _ => self.character(part, in_class).1,
        };
        self.push(&text);
    }

    /// A complement cannot hold strings, however deep inside it.
    pub(super) fn class(&mut self, may_hold_strings: bool) {
        let negated = self.rng.u8(..4) == 0;
        let strings = may_hold_strings && !negated;
        self.push(if negated { "[^" } else { "[" });
        self.depth += 1;
        if self.dialect == Dialect::Sets && self.is_present(SetOperation) {
            self.set_operation(strings);
        } else if self.rng.u8(..40) > 0 {
            (0..self.rng.u8(1..5)).for_each(|_| self.class_item(strings));
        }
        self.depth -= 1;
        self.push("]");
    }

    fn set_operation(&mut self, strings: bool) {
        let operator = pick(self.rng, &["--", "--", "&&"]);
        for index in 0..pick(self.rng, &[2, 2, 2, 3]) {
            if index > 0 {
                self.push(operator);
            }
            // Operations on single characters mostly leave nothing.
            let characters = if index == 0 || operator == "&&" { 0.05 } else { 1.0 };
            match self.draw_operand(strings, characters) {
                Some(part) => self.operand(part, strings),
                None => self.push("[]"),
            }
        }
    }

    fn class_item(&mut self, strings: bool) {
        match self.draw_operand(strings, 1.0) {
            Some(part) if CHARACTERS.contains(&part) && self.rng.bool() => self.range(part),
            Some(part) => self.operand(part, strings),
            None => {}
        }
    }

    /// `characters` is a factor for the weights of single characters.
    fn draw_operand(&mut self, strings: bool, characters: f32) -> Option<RegExpPart> {
        let may_nest = self.dialect == Dialect::Sets && self.depth < 3;
        self.draw(|part| match part {
            ClassEscape | Property | Legacy => 1.0,
            StringProperty | ClassString => strings.into(),
            Class => may_nest.into(),
            _ if CHARACTERS.contains(&part) => characters,
            _ => 0.0,
        })
    }

    fn operand(&mut self, part: RegExpPart, strings: bool) {
        match part {
            Class => self.class(strings),
            Legacy => self.push_rule("legacy_class_item"),
            ClassString => self.class_string(),
            _ => self.set_or_character(part, true),
        }
    }

    fn class_string(&mut self) {
        for index in 0..self.rng.u8(1..4) {
            self.push(if index == 0 { "\\q{" } else { "|" });
            for _ in 0..pick(self.rng, &[0, 1, 2, 2, 3]) {
                if let Some(part) = self.draw(|part| CHARACTERS.contains(&part).into()) {
                    self.set_or_character(part, true);
                }
            }
        }
        self.push("}");
    }

    fn range(&mut self, part: RegExpPart) {
        if part == Literal && self.rng.bool() {
            return self.push_one_of(&["a-z", "A-Z", "0-9", "a-f"]);
        }
        let mut ends = [self.character(part, true), self.character(part, true)];
        ends.sort();
        let [(start, start_text), (end, end_text)] = ends;
        self.push(&start_text);
        // A trailing surrogate could pair with the item before, and a pair is two items without `u` or `v`.
        let pairs_are_one = matches!(self.dialect, Dialect::Unicode | Dialect::Sets);
        if !(0xdc00..0xe000).contains(&start) && (end <= 0xffff || pairs_are_one) {
            self.push(&format!("-{end_text}"));
        }
    }

    /// A code point, and how it is spelt.
    fn character(&mut self, part: RegExpPart, in_class: bool) -> (u32, String) {
        let rule = match part {
            Literal => "ascii",
            Exotic => "character",
            _ => pick(self.rng, &["ascii", "control", "control", "character", "character", "cased", "surrogate"]),
        };
        let units = grammar::units(self.rng, rule);
        let code = char::decode_utf16(units.iter().copied()).flatten().next().map_or(units[0].into(), u32::from);
        let may_have_sets = matches!(self.dialect, Dialect::Sets | Dialect::Common);
        let text = match (part, char::from_u32(code)) {
            (Literal | Exotic, Some(character)) if self.needs_backslash(character, in_class) => {
                format!("\\{character}")
            }
            // These may take no backslash here. Under `v` they are reserved in a class, and QuickJS reserves them everywhere.
            (Literal, Some(character)) if may_have_sets && (character == '-' || is_doubling(character)) => {
                return ('_'.into(), "_".to_owned());
            }
            (Literal | Exotic, Some(character)) => character.to_string(),
            (CodePointEscape, _) => format!("\\u{{{code:x}}}"),
            _ => match code {
                0 if self.rng.bool() => "\\0".to_owned(),
                8 if in_class => "\\b".to_owned(),
                9..=13 if self.rng.bool() => format!("\\{}", char::from(b"tnvfr"[code as usize - 9])),
                1..=26 if self.rng.bool() => format!("\\c{}", char::from(pick(self.rng, b"@`") + code as u8)),
                ..=0xff if self.rng.bool() => format!("\\x{code:02x}"),
                _ => units.iter().map(|unit| format!("\\u{unit:04X}")).collect(),
            },
        };
        (code, text)
    }

    fn needs_backslash(&self, character: char, in_class: bool) -> bool {
        "^$\\.*+?()[]{}|/".contains(character)
            || in_class && (character == '-' || self.dialect == Dialect::Sets && is_doubling(character))
    }
}

fn is_doubling(character: char) -> bool {
    "&!#%,:;<=>@`~".contains(character)
}
