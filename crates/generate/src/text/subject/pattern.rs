//! Reads any pattern, leniently: what it does not understand, it takes literally.

use super::set::Set;
use crate::text::regexp::properties;

/// Deeper brackets are read as plain characters.
const MAX_DEPTH: usize = 40;

pub enum Term {
    Set(Set),
    Start,
    End,
    /// `\b`, or `\B` when false.
    Boundary(bool),
    /// Alternatives, and the keys by which references name the group: its number and its name.
    Group(Vec<Vec<Term>>, Vec<String>),
    Ahead(Box<Term>),
    Behind(Box<Term>),
    Reference(String),
    Repeat {
        term: Box<Term>,
        least: u32,
        most: u32,
    },
}

pub fn read(pattern: &str, flags: &str) -> Term {
    let unicode = flags.contains(['u', 'v']);
    let mut reader =
        Reader { rest: pattern, unicode, sets: flags.contains('v'), depth: 0, captures: 0, known_captures: 0 };
    // Whether `\2` is a reference depends on groups that may come after it.
    reader.disjunction();
    reader = Reader { rest: pattern, captures: 0, known_captures: reader.captures, ..reader };
    Term::Group(reader.disjunction(), Vec::new())
}

struct Reader<'a> {
    rest: &'a str,
    unicode: bool,
    sets: bool,
    depth: usize,
    captures: u32,
    known_captures: u32,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// The text before `end`, which is skipped too.
    fn until(&mut self, end: char) -> &'a str {
        let text;
        (text, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        text
    }

    /// Runs `read`, and goes back if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        let result = read(self);
        if result.is_none() {
            self.rest = start;
        }
        result
    }

    /// A number of `least` to `most` digits.
    fn number(&mut self, radix: u32, least: usize, most: usize) -> Option<u32> {
        let length = self.rest.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        (length >= least).then(|| {
            let digits;
            (digits, self.rest) = self.rest.split_at(length);
            u32::from_str_radix(digits, radix).unwrap_or(u32::MAX)
        })
    }

    fn decimal(&mut self) -> Option<u32> {
        self.number(10, 1, usize::MAX)
    }

    fn disjunction(&mut self) -> Vec<Vec<Term>> {
        let (mut alternatives, mut terms) = (Vec::new(), Vec::new());
        while let Some(character) = self.next() {
            match character {
                ')' if self.depth > 0 => break,
                '|' => alternatives.push(std::mem::take(&mut terms)),
                _ => {
                    let atom = self.atom(character);
                    terms.push(self.quantified(atom));
                }
            }
        }
        alternatives.push(terms);
        alternatives
    }

    fn quantified(&mut self, term: Term) -> Term {
        let bounds = self.attempt(|reader| match reader.next()? {
            '*' => Some((0, u32::MAX)),
            '+' => Some((1, u32::MAX)),
            '?' => Some((0, 1)),
            '{' => {
                let least = reader.decimal()?;
                let most = if reader.eat(",") { reader.decimal().unwrap_or(u32::MAX) } else { least };
                reader.eat("}").then_some((least, most))
            }
            _ => None,
        });
        let Some((least, most)) = bounds else { return term };
        self.eat("?");
        Term::Repeat { term: Box::new(term), least, most }
    }

    fn atom(&mut self, first: char) -> Term {
        match first {
            '^' => Term::Start,
            '$' => Term::End,
            '.' => Term::Set(Set::of("\n\r\u{2028}\u{2029}").complement()),
            '(' if self.depth < MAX_DEPTH => self.group(),
            '[' => Term::Set(self.class()),
            '\\' if self.eat("b") => Term::Boundary(true),
            '\\' if self.eat("B") => Term::Boundary(false),
            '\\' if self.eat("k<") => Term::Reference(self.until('>').to_owned()),
            '\\' => {
                let known = 1..=self.known_captures;
                let is_octal = self.rest.starts_with('0');
                match self.attempt(|reader| reader.decimal().filter(|number| !is_octal && known.contains(number))) {
                    Some(number) => Term::Reference(number.to_string()),
                    None => Term::Set(self.escape()),
                }
            }
            _ => Term::Set(Set::one(first.into())),
        }
    }

    fn group(&mut self) -> Term {
        let look = ["?=", "?!", "?<=", "?<!"].into_iter().find(|opening| self.eat(opening));
        let mut keys = Vec::new();
        if look.is_none() {
            if self.eat("?<") {
                keys.push(self.until('>').to_owned());
            }
            if keys.is_empty() && self.eat("?") {
                self.until(':');
            } else {
                self.captures += 1;
                keys.push(self.captures.to_string());
            }
        }
        self.depth += 1;
        let group = Term::Group(self.disjunction(), keys);
        self.depth -= 1;
        match look {
            None => group,
            Some("?=") => Term::Ahead(Box::new(group)),
            Some("?<=") => Term::Behind(Box::new(group)),
            // Text chosen for the rest of the pattern seldom matches a negative one.
            Some(_) => Term::Group(vec![Vec::new()], Vec::new()),
        }
    }

    fn class(&mut self) -> Set {
        let negated = self.eat("^");
        let mut items = Vec::new();
        let mut intersect = false;
        self.depth += 1;
        while !self.rest.is_empty() && !self.eat("]") {
            let subtract = self.sets && self.eat("--");
            intersect |= subtract || self.sets && self.eat("&&");
            let mut item = self.class_atom();
            if let Set::Range(start, _) = item
                && !(self.sets && self.rest.starts_with("--") || self.rest.starts_with("-]"))
                && self.eat("-")
            {
                item = match self.class_atom() {
                    Set::Range(end, _) => Set::Range(start, end.max(start)),
                    other => Set::Union(vec![item, Set::one('-'.into()), other]),
                };
            }
            items.push(if subtract { item.complement() } else { item });
        }
        self.depth -= 1;
        let set = if intersect { Set::Intersection(items) } else { Set::Union(items) };
        if negated { set.complement() } else { set }
    }

    fn class_atom(&mut self) -> Set {
        match self.next() {
            Some('[') if self.sets && self.depth < MAX_DEPTH => self.class(),
            Some('\\') if self.sets && self.eat("q{") => self.class_strings(),
            Some('\\') => self.escape(),
            Some(character) => Set::one(character.into()),
            None => Set::Union(Vec::new()),
        }
    }

    fn class_strings(&mut self) -> Set {
        let (mut strings, mut codes) = (Vec::new(), Vec::new());
        while let Some(character) = self.next() {
            match character {
                '|' | '}' => strings.push(Set::String(std::mem::take(&mut codes))),
                '\\' => codes.push(self.escaped_character()),
                _ => codes.push(character.into()),
            }
            if character == '}' {
                break;
            }
        }
        Set::Union(strings)
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Set {
        let set = self.attempt(|reader| {
            let letter = reader.next()?;
            let range = |start: char, end: char| Set::Range(start.into(), end.into());
            let set = match letter.to_ascii_lowercase() {
                'd' => range('0', '9'),
                'w' => Set::Union(vec![range('a', 'z'), range('A', 'Z'), range('0', '9'), Set::of("_")]),
                's' => Set::of("   \t\n\r\u{b}\u{c}\u{a0}\u{2028}\u{3000}\u{feff}"),
                'p' if reader.unicode && reader.eat("{") => property(reader.until('}')),
                _ => return None,
            };
            Some(if letter.is_ascii_uppercase() { set.complement() } else { set })
        });
        set.unwrap_or_else(|| Set::one(self.escaped_character()))
    }

    fn escaped_character(&mut self) -> u32 {
        let octal_digits = if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
        if let Some(code) = self.number(8, 1, octal_digits) {
            return code;
        }
        if self.rest.starts_with('c') && !self.rest[1..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            return '\\'.into();
        }
        let letter = self.next().unwrap_or('\\');
        let code = match letter {
            'c' => self.next().map(|control| u32::from(control) % 32),
            'x' => self.number(16, 2, 2),
            'u' if self.unicode && self.eat("{") => u32::from_str_radix(self.until('}'), 16).ok(),
            'u' => self.number(16, 4, 4).map(|unit| self.with_trailing_surrogate(unit)),
            _ => "btnvfr".find(letter).map(|index| index as u32 + 8),
        };
        code.unwrap_or(letter.into()).min(char::MAX.into())
    }

    fn with_trailing_surrogate(&mut self, unit: u32) -> u32 {
        let pair = self.attempt(|reader| {
            let next = (reader.unicode && reader.eat("\\u")).then(|| reader.number(16, 4, 4))??;
            char::decode_utf16([unit as u16, next as u16]).next()?.ok().filter(|pair| pair.len_utf16() == 2)
        });
        pair.map_or(unit, u32::from)
    }
}

fn property(name: &str) -> Set {
    if let Some((_, member, _)) = properties::OF_STRINGS.iter().find(|(known, ..)| *known == name) {
        return Set::String(member.chars().map(u32::from).collect());
    }
    let is_named = |spelling: &&str| spelling.rsplit('=').next() == name.rsplit('=').next();
    let known = properties::OF_CHARACTERS.iter().find(|(spellings, _)| spellings.iter().any(is_named));
    Set::of(known.map_or(properties::COMMON, |(_, members)| members))
}
