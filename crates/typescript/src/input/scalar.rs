//! Numbers, strings and other values with no parts to choose types for.

use super::Inputs;
use crate::catalog::Range;
use crate::value::{Object, Value};

const DAY: f64 = 86_400_000.0;
const LONGEST_STRING: usize = 300;
const WORDS: &[&str] = &["a", "b", "c", "ab", "abc", "id", "name", "x", "A", "hello"];
const ODD_CHARACTERS: &[char] =
    &[' ', ' ', '\n', '\t', '\r', '\0', '\\', '"', 'é', 'ß', 'İ', '中', '😀', '\u{a0}', '\u{ffff}'];
const ODD_NUMBERS: &[f64] =
    &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.5, -1.5, 9_007_199_254_740_991.0, 1e21, 1e-7];

/// Formats that the platform checks, where no probe can show the way, by words in a parameter's name.
const FORMATS: &[(&[&str], &[&str])] = &[
    (
        &["zone", "tz"],
        &["UTC", "America/New_York", "Europe/Berlin", "Asia/Kolkata", "America/Sao_Paulo", "Australia/Sydney"],
    ),
    (&["locale", "lang"], &["en", "en-US", "en-GB", "de-DE", "fr", "ja-JP", "ar-EG", "he-IL"]),
    (&["url", "uri", "href"], &["https://example.com/a/b?c=1#d", "http://user@example.org:8080", "/a%20b"]),
    (&["mail"], &["user@example.com"]),
    (&["date", "time"], &["2024-02-29", "2024-03-10T02:30:00Z", "1999-12-31T23:59:59.999+01:00", "12:30"]),
    (&["json"], &["{}", "[1,2]", r#"{"a":{"b":null}}"#]),
    (&["path", "file"], &["a/b.txt", "../a", "a.b", "a[0].b"]),
    (&["currency"], &["USD", "EUR", "JPY"]),
    (&["version"], &["1.2.3", "0.1.0-beta.1"]),
    (&["encoding", "charset"], &["utf8", "hex", "base64"]),
    (&["text", "str"], &["hello world", "fooBar", "Foo-bar_baz", " 12.5 ", "-7"]),
];

impl Inputs<'_> {
    pub(super) fn small_number(&mut self) -> f64 {
        let most = self.pick(&[4, 12, 12, 40]);
        f64::from(self.rng.u32(..most))
    }

    pub(super) fn number(&mut self) -> f64 {
        let number = match self.rng.u32(..if self.is_bold { 120 } else { 96 }) {
            0..48 => self.small_number(),
            48..56 => -1.0 - self.small_number(),
            56..74 => {
                let literal = self.literal(|unit| &unit.numbers).copied().unwrap_or(1.0);
                (literal + self.pick(&[0.0, 0.0, 0.0, 1.0, -1.0])) * self.pick(&[1.0, 1.0, 1.0, 1.0, -1.0]) + 0.0
            }
            74..80 => match self.rng.choice(&self.recent) {
                Some(Value::Number(number)) => number.0,
                _ => 1.0,
            },
            80..87 => f64::from(self.rng.i32(-100..400)),
            87..92 => f64::from(self.rng.i32(1800..2100)),
            92..95 => f64::from(self.rng.i32(-1000..10_000)) / 100.0,
            95 => self.pick(&[f64::NAN, 0.5]),
            96..108 => 2f64.powi(self.rng.i32(3..34)) - self.pick(&[0.0, 1.0]),
            _ => self.pick(ODD_NUMBERS),
        };
        self.remember(|| Value::number(number));
        number
    }

    pub(super) fn number_in(&mut self, range: Range, integer: bool) -> f64 {
        let free = if integer { self.number().trunc() + 0.0 } else { self.number() };
        if range.holds(free) && (free.is_finite() || !integer) && (range.is_open() || self.rng.bool()) {
            return free;
        }
        let min = range.min.unwrap_or(range.max.unwrap_or(1000.0) - 1000.0);
        let max = range.max.unwrap_or(min + 1000.0);
        let (min, max) = if integer { (min.ceil(), max.floor()) } else { (min, max) };
        let share = self.rng.f64();
        let between = min * (1.0 - share) + max * share;
        self.pick(
            &[min, max, between, between, between].map(|number| if integer { number.round() + 0.0 } else { number }),
        )
    }

    pub(super) fn time_in(&mut self, range: Range) -> f64 {
        match self.rng.u32(..20) {
            _ if !range.is_open() => self.number_in(range, true),
            0 => f64::NAN,
            1 => f64::from(self.rng.i32(-1_000_000..1_000_000)) * DAY,
            2..10 => f64::from(self.rng.i32(-3000..25_000)) * DAY,
            _ => self.rng.i64(0..2_000_000_000_000) as f64,
        }
    }

    fn remember(&mut self, value: impl FnOnce() -> Value) {
        if self.recent.len() < 8 {
            self.recent.push(value());
        }
    }

    pub(super) fn word(&mut self) -> String {
        self.pick(WORDS).into()
    }

    pub(super) fn key(&mut self) -> String {
        let key = match self.rng.u32(..10) {
            0..3 => self.literal(|unit| &unit.keys),
            3 => self.literal(|unit| &unit.strings),
            _ => None,
        };
        // In a literal, `__proto__` sets the prototype.
        key.filter(|key| *key != "__proto__").cloned().unwrap_or_else(|| self.word())
    }

    pub(super) fn character(&mut self) -> char {
        let from_code = |code: f64| char::from_u32(code as u32).filter(|_| code >= 9.0);
        let found = match self.rng.u32(..20) {
            0..4 => Some(self.rng.lowercase()),
            4..6 => Some(self.rng.digit(10)),
            6 => Some(self.rng.uppercase()),
            7..9 => Some(self.pick(ODD_CHARACTERS)),
            9..12 => self.literal(|unit| &unit.numbers).copied().and_then(from_code),
            12..15 => {
                self.literal(|unit| &unit.strings).and_then(|text| text.chars().nth(self.rng.usize(..=text.len())))
            }
            15..17 => match self.rng.choice(self.hints) {
                Some((_, Value::Number(code))) => from_code(code.0),
                _ => None,
            },
            _ => None,
        };
        found.unwrap_or_else(|| self.rng.char(' '..='~'))
    }

    /// A piece of a string.
    pub(super) fn token(&mut self) -> String {
        let found = match self.rng.u32(..20) {
            0..6 => self.literal(|unit| &unit.strings).cloned(),
            6..10 => self.literal(|unit| &unit.patterns).map(|pattern| {
                let mut text = String::new();
                pattern.sample(&mut self.rng, &mut text);
                text
            }),
            10..12 => Some(self.word()),
            12 => Some(self.small_number().to_string()),
            13 => match self.rng.choice(self.hints) {
                Some((_, Value::String(text))) => Some(text.clone()),
                _ => None,
            },
            _ => None,
        };
        found.unwrap_or_else(|| self.character().into())
    }

    pub(super) fn string(&mut self) -> String {
        let text = match self.rng.u32(..100) {
            0..30 if let Some(text) = self.named_format() => text.into(),
            0..5 => String::new(),
            5..8 => {
                let (_, samples) = self.pick(FORMATS);
                self.pick(samples).into()
            }
            8..20 if let Some(Value::String(text)) = self.rng.choice(&self.recent) => text.clone(),
            20..32 => self.word(),
            32..40 => {
                // Text in one of the code's alphabets.
                let alphabet: Vec<char> = self.token().chars().chain(['a']).collect();
                (0..self.pick(&[2, 3, 4, 8, 16])).map(|_| self.pick(&alphabet)).collect()
            }
            _ => (0..self.pick(&[1, 1, 1, 1, 2, 2, 3, 5])).map(|_| self.token()).collect(),
        };
        self.remember(|| Value::String(text.clone()));
        text
    }

    fn named_format(&mut self) -> Option<&'static str> {
        let name = self.slot.to_ascii_lowercase();
        let (_, samples) = FORMATS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)))?;
        Some(self.pick(samples))
    }

    pub(super) fn string_in(&mut self, range: Range) -> String {
        let mut text = self.string();
        if !range.holds(text.encode_utf16().count() as f64) {
            let length = self.number_in(Range { min: range.min.or(Some(0.0)), ..range }, true);
            text.retain(|character| character.len_utf16() == 1);
            text = self.resized(&text, length as usize);
        }
        text
    }

    pub(super) fn resized(&mut self, text: &str, length: usize) -> String {
        let filler = text.chars().last().filter(|_| self.rng.bool()).unwrap_or('a');
        text.chars().chain(std::iter::repeat(filler)).take(length).collect()
    }

    pub(super) fn change_string(&mut self, text: &mut String) {
        let mut place = || text.floor_char_boundary(self.rng.usize(..=text.len()));
        let (first, second) = (place(), place());
        let (start, end) = (first.min(second), first.max(second));
        let next = text.ceil_char_boundary((first + 1).min(text.len()));
        match self.rng.u32(..20) {
            0..5 => text.insert_str(first, &self.token()),
            5..9 => text.push_str(&self.token()),
            9..12 => text.replace_range(first..next, self.character().encode_utf8(&mut [0; 4])),
            12 => text.replace_range(first..next, ""),
            13 => text.replace_range(start..end, ""),
            14 => text.replace_range(start..end, &self.token()),
            15 => text.truncate(first),
            16 => {
                let copy = text[start..end].to_owned();
                text.insert_str(end, &copy);
            }
            17 => *text = if self.rng.bool() { text.to_uppercase() } else { text.to_lowercase() },
            18 => {
                let (open, close) =
                    self.pick(&[("(", ")"), ("[", "]"), ("{", "}"), ("\"", "\""), ("'", "'"), ("<", ">")]);
                text.insert_str(end, close);
                text.insert_str(start, open);
            }
            _ => text.insert_str(first, &self.string()),
        }
        text.truncate(text.floor_char_boundary(LONGEST_STRING));
    }

    pub(super) fn change_number(&mut self, number: f64) -> f64 {
        match self.rng.u32(..8) {
            0..3 => number + self.pick(&[1.0, -1.0]),
            3..5 => number + f64::from(self.rng.i32(-16..=16)),
            5 => 0.0 - number,
            6 => number * self.pick(&[2.0, 10.0]),
            _ => (number / 2.0).trunc() + 0.0,
        }
    }

    pub(super) fn byte(&mut self) -> Value {
        let any = self.rng.u8(..);
        Value::number(f64::from(self.pick(&[0, 1, 255, any & 127, any & 127, any, any])))
    }

    pub(super) fn bytes(&mut self, class: &str) -> Value {
        let length = self.pick(&[0, 1, 1, 2, 3, 4, 5, 8, 16, 20, 32]);
        Value::Bytes(class.into(), (0..length).map(|_| self.byte()).collect())
    }

    pub(super) fn regexp(&mut self) -> Value {
        let source = self.pick(&["a", "^a", r"\d+", "[a-z]+", r"(\w)(\w)", r"\s", ".*", r"\{(.+?)\}"]);
        Value::RegExp(source.into(), self.pick(&["", "", "g", "i"]).into())
    }

    pub(super) fn error(&mut self) -> Value {
        Value::Error {
            name: self.pick(&["Error", "Error", "TypeError", "RangeError", "SyntaxError"]).into(),
            message: self.word(),
            details: Object::default(),
        }
    }
}
