//! The same program in other tokens, for the parts of a lexer that printed code never reaches.
//!
//! It reads what Espalier's printer writes. On other source it may now and then break the program.

use std::fmt::Write;

use espalier_ast::string::unescape;
use fastrand::Rng;

use super::{grammar, pick};

/// Printed JavaScript with the same meaning, spelt otherwise. The result is a script, and both are plain text.
pub fn respell(rng: &mut Rng, source: &str) -> String {
    let rarity = pick(rng, &[2, 4, 10]);
    let may_be_strict = source.contains("use strict") || source.contains("class");
    let mut speller = Speller { rng, may_be_strict, out: String::new() };
    let mut lexer = Lexer { rest: source, previous: "", braces: Vec::new() };
    // A semicolon after one of these may be a whole statement, or part of a loop's head.
    let mut line_needs_semicolons = false;
    while let Some((token, text)) = lexer.next() {
        line_needs_semicolons |= matches!(text, "for" | "while" | "if" | "else" | "with" | "do" | ":");
        line_needs_semicolons &= text != "\n";
        match token {
            _ if speller.rng.u8(..rarity) != 0 => speller.out.push_str(text),
            Token::Name => speller.name(text),
            Token::Number => speller.number(text),
            Token::String if text != "\"use strict\"" => speller.string(text),
            Token::Other if text == ";" && !line_needs_semicolons && speller.may_end_line(lexer.rest) => {}
            Token::Other => speller.trivia(text),
            Token::String | Token::Verbatim => speller.out.push_str(text),
        }
    }
    speller.out
}

#[derive(Clone, Copy)]
enum Token {
    Name,
    Number,
    /// In double quotes, and so in escaped form.
    String,
    /// A regular expression, a part of a template or a string in single quotes.
    Verbatim,
    /// One character.
    Other,
}

struct Lexer<'a> {
    rest: &'a str,
    /// The last token that was not white space.
    previous: &'a str,
    /// For each open brace, whether a template goes on after it.
    braces: Vec<bool>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

impl<'a> Lexer<'a> {
    fn next(&mut self) -> Option<(Token, &'a str)> {
        let first = self.rest.chars().next()?;
        let (token, length) = match first {
            '"' => (Token::String, self.through(|_, character| character == '"')),
            '\'' => (Token::Verbatim, self.through(|_, character| character == '\'')),
            '/' if !self.at_division() => (Token::Verbatim, self.regexp()),
            '`' => (Token::Verbatim, self.template()),
            '}' if self.braces.pop() == Some(true) => (Token::Verbatim, self.template()),
            '0'..='9' => (Token::Number, self.number()),
            _ if is_name_part(first) => (Token::Name, self.rest.find(|c| !is_name_part(c)).unwrap_or(self.rest.len())),
            _ => (Token::Other, first.len_utf8()),
        };
        if first == '{' {
            self.braces.push(false);
        }
        let text;
        (text, self.rest) = self.rest.split_at(length);
        if !first.is_whitespace() {
            self.previous = text;
        }
        Some((token, text))
    }

    /// The length up to and including the first later character that `ends` the token, given the one before it.
    fn through(&self, mut ends: impl FnMut(char, char) -> bool) -> usize {
        let mut characters = self.rest.char_indices().skip(1);
        let mut before = ' ';
        while let Some((index, character)) = characters.next() {
            if character == '\\' {
                characters.next();
            } else if ends(before, character) {
                return index + character.len_utf8();
            }
            before = character;
        }
        self.rest.len()
    }

    fn at_division(&self) -> bool {
        let after_operand = self.previous.ends_with(|c| is_name_part(c) || ")]}\"`/+-".contains(c));
        after_operand && (self.rest.starts_with("/ ") || self.rest.starts_with("/= "))
    }

    fn regexp(&self) -> usize {
        let mut in_class = false;
        self.through(|_, character| {
            in_class = character == '[' || in_class && character != ']';
            character == '/' && !in_class
        })
    }

    fn template(&mut self) -> usize {
        let length = self.through(|before, character| character == '`' || (before, character) == ('$', '{'));
        if self.rest[..length].ends_with("${") {
            self.braces.push(true);
        }
        length
    }

    fn number(&self) -> usize {
        let bytes = self.rest.as_bytes();
        let continues = |index: usize| match bytes[index] {
            b'+' | b'-' => bytes[index - 1] == b'e',
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        (1..bytes.len()).find(|&index| !continues(index)).unwrap_or(bytes.len())
    }
}

struct Speller<'a> {
    rng: &'a mut Rng,
    /// Strict code has no legacy octal numbers or escapes.
    may_be_strict: bool,
    out: String,
}

impl Speller<'_> {
    fn write(&mut self, text: std::fmt::Arguments) {
        self.out.write_fmt(text).expect("a String takes any write");
    }

    /// Whether the semicolon before `rest` would be inserted automatically.
    fn may_end_line(&self, rest: &str) -> bool {
        let ends_statement = self.out.ends_with(|c| is_name_part(c) || ")]\"'".contains(c));
        ends_statement && rest.starts_with('\n') && rest.trim_start().starts_with(|c| is_name_part(c) || c == '}')
    }

    fn trivia(&mut self, text: &str) {
        let (kept, rule) = match text {
            " " => ("", "blank"),
            "\n" => ("", "line_break"),
            "(" | "[" | "," => (text, pick(self.rng, &["blank", "line_break"])),
            _ => return self.out.push_str(text),
        };
        let trivia = grammar::text(self.rng, rule);
        self.write(format_args!("{kept}{trivia}"));
    }

    fn name(&mut self, name: &str) {
        // No keyword has a digit or a capital, and keywords may not have escapes.
        if !name.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) {
            return self.out.push_str(name);
        }
        for character in name.chars() {
            let code = u32::from(character);
            match self.rng.u8(..4) {
                0 if code <= 0xffff => self.write(format_args!("\\u{code:04X}")),
                1 => self.write(format_args!("\\u{{{code:x}}}")),
                _ => self.out.push(character),
            }
        }
    }

    fn number(&mut self, text: &str) {
        let (digits, suffix) = text.strip_suffix('n').map_or((text, ""), |digits| (digits, "n"));
        let Ok(value) = digits.parse::<u128>() else {
            return self.out.push_str(text.strip_prefix('0').filter(|rest| rest.starts_with('.')).unwrap_or(text));
        };
        let is_number = suffix.is_empty();
        match self.rng.u8(..9) {
            0 => self.write(format_args!("0X{value:X}")),
            1 => self.write(format_args!("0o{value:o}")),
            2 => self.write(format_args!("0b0_{value:b}")),
            3 if value >= 10 => self.write(format_args!("{}_{}", value / 10, value % 10)),
            4 if is_number => self.write(format_args!("{value}.")),
            5 if is_number => self.write(format_args!(".{value}E+{}", digits.len())),
            6 if is_number && value > 0 => self.write(format_args!("{value}00.0_0e-2")),
            7 if is_number && !self.may_be_strict => self.write(format_args!("0{value:o}")),
            _ => self.write(format_args!("{value:#x}")),
        }
        self.out.push_str(suffix);
    }

    fn string(&mut self, literal: &str) {
        let Some(escaped) = literal[1..].strip_suffix('"').filter(|escaped| escaped.is_ascii()) else {
            return self.out.push_str(literal);
        };
        let quote = pick(self.rng, &['"', '\'']);
        self.out.push(quote);
        for decoded in char::decode_utf16(unescape(escaped)) {
            match decoded {
                Ok(character) => self.string_character(character, quote),
                Err(lone) => self.write(format_args!("\\u{:04x}", lone.unpaired_surrogate())),
            }
            if self.rng.u8(..16) == 0 {
                self.out.push_str(pick(self.rng, &["\\\n", "\\\r\n", "\\\r", "\\\u{2028}"]));
            }
        }
        self.out.push(quote);
    }

    fn string_character(&mut self, character: char, quote: char) {
        let code = u32::from(character);
        match self.rng.u8(..10) {
            0 if code <= 0xff => self.write(format_args!("\\x{code:02x}")),
            1 if code <= 0xff && !self.may_be_strict => self.write(format_args!("\\{code:03o}")),
            2 => self.write(format_args!("\\u{{{code:07X}}}")),
            _ if (8..=13).contains(&code) => self.write(format_args!("\\{}", char::from(b"btnvfr"[code as usize - 8]))),
            3 if character.is_uppercase() => self.write(format_args!("\\{character}")),
            _ if character == quote || character == '\\' => self.write(format_args!("\\{character}")),
            _ => self.out.push(character),
        }
    }
}
