//! Guards for oxc's parser, which recurses without a limit.
//!
//! Only a parser can tell a regular expression from a division, so no scan is exact. Hence there are
//! two guards: [`refuse_deep`] is quick and may miss, and [`stack_bound`] holds for any text at all.

use super::Refusal;
use crate::{MAX_BRACKET_DEPTH, MAX_DEPTH};

/// No tree within [`MAX_DEPTH`] has this many operator characters and keywords waiting for their operands.
const MAX_PENDING: usize = 16 * MAX_DEPTH;

pub(super) fn too_deep(offset: usize) -> Refusal {
    Refusal::new(offset, format!("The program is nested deeper than the limit of {MAX_DEPTH} nodes"))
}

fn too_many_brackets(offset: usize) -> Refusal {
    Refusal::new(offset, format!("Brackets are nested deeper than the limit of {MAX_BRACKET_DEPTH}"))
}

/// Enough stack to parse `source` even if each of its tokens opened another level.
pub(super) fn stack_bound(source: &str) -> usize {
    let mut previous = b' ';
    let frames = source.bytes().map(|byte| match (std::mem::replace(&mut previous, byte), byte) {
        (_, b'(' | b'[' | b'{' | b'`') => 4096,
        (_, b')' | b']' | b'}' | b',' | b';' | b'"' | b'\'') => 0,
        (b'a'..=b'z', b'a'..=b'z') => 0,
        (_, b'a'..=b'z') => 1024,
        _ if byte.is_ascii_punctuation() => 1024,
        _ => 0,
    });
    frames.sum()
}

/// Refuses a source that is plainly too deep, before the parser spends time and memory on it.
pub(super) fn refuse_deep(source: &str) -> Result<(), Refusal> {
    let mut scan = Scan { bytes: source.as_bytes(), at: 0, open: Vec::new(), pending: 0, after_operand: false };
    while scan.at < source.len() {
        let start = scan.at;
        scan.token();
        if scan.open.len() > MAX_BRACKET_DEPTH {
            return Err(too_many_brackets(start));
        }
        if scan.pending > MAX_PENDING {
            return Err(too_deep(start));
        }
    }
    Ok(())
}

/// Refuses a regular expression whose groups or classes are nested too deeply.
pub(super) fn refuse_deep_pattern(pattern: &str, nested_classes: bool, offset: usize) -> Result<(), Refusal> {
    let (mut groups, mut classes) = (0_usize, 0);
    let mut bytes = pattern.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if classes == 0 || nested_classes => classes += 1,
            b']' if classes > 0 => classes -= 1,
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        if groups + classes > MAX_BRACKET_DEPTH {
            return Err(too_many_brackets(offset));
        }
    }
    Ok(())
}

struct Bracket {
    in_template: bool,
    pending_outside: usize,
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    open: Vec<Bracket>,
    /// Operator characters and keywords in the expressions and statements that have not ended yet.
    pending: usize,
    after_operand: bool,
}

impl Scan<'_> {
    fn token(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += 1;
        match rest {
            [b'/', b'/', ..] => self.skip_past(|rest| matches!(rest[0], b'\n' | b'\r')),
            [b'/', b'*', ..] => {
                self.at += 1;
                self.skip_past(|rest| rest.starts_with(b"*/"));
                self.at += 1;
            }
            [b'/', ..] if !self.after_operand => {
                let mut in_class = false;
                self.literal(|rest| {
                    in_class = rest[0] == b'[' || in_class && rest[0] != b']';
                    rest[0] == b'\n' || rest[0] == b'/' && !in_class
                });
            }
            [quote @ (b'"' | b'\''), ..] => self.literal(|rest| rest[0] == *quote || rest[0] == b'\n'),
            [b'`', ..] => self.template(),
            [b'(' | b'[' | b'{', ..] => self.open_bracket(false),
            [closer @ (b')' | b']' | b'}'), ..] => self.close_bracket(*closer),
            [b',' | b';', ..] => self.end_item(),
            [byte, ..] if is_word(*byte) => self.word(rest),
            [byte, ..] if byte.is_ascii_punctuation() => (self.pending, self.after_operand) = (self.pending + 1, false),
            _ => {}
        }
    }

    fn word(&mut self, rest: &[u8]) {
        let word = &rest[..rest.iter().take_while(|byte| is_word(**byte)).count()];
        self.at += word.len() - 1;
        match word {
            b"await" | b"case" | b"delete" | b"do" | b"else" | b"extends" | b"in" | b"instanceof" | b"new"
            | b"return" | b"throw" | b"typeof" | b"void" | b"yield" | b"for" | b"if" | b"while" | b"with" => {
                self.after_operand = false
            }
            _ => {
                // Two operands in a row: a statement has ended without a semicolon.
                if self.after_operand {
                    self.end_item();
                }
                self.after_operand = true;
                return;
            }
        }
        self.pending += 1;
    }

    fn template(&mut self) {
        self.literal(|rest| rest[0] == b'`' || rest.starts_with(b"${"));
        if self.bytes.get(self.at - 1) == Some(&b'$') {
            self.at += 1;
            self.open_bracket(true);
        }
    }

    fn open_bracket(&mut self, in_template: bool) {
        self.open.push(Bracket { in_template, pending_outside: self.pending });
        self.after_operand = false;
    }

    fn close_bracket(&mut self, closer: u8) {
        self.end_item();
        if self.open.pop().is_some_and(|bracket| bracket.in_template) {
            self.template();
        } else if closer == b'}' {
            self.end_item();
        } else {
            self.after_operand = true;
        }
    }

    fn end_item(&mut self) {
        self.pending = self.open.last().map_or(0, |bracket| bracket.pending_outside);
        self.after_operand = false;
    }

    /// Skips a literal's text, in which a backslash hides the next byte.
    fn literal(&mut self, mut ends: impl FnMut(&[u8]) -> bool) {
        let mut escaped = false;
        self.skip_past(|rest| {
            let hidden = escaped;
            escaped = if hidden { rest.starts_with(b"\r\n") } else { rest[0] == b'\\' };
            !hidden && ends(rest)
        });
        self.after_operand = true;
    }

    fn skip_past(&mut self, mut ends: impl FnMut(&[u8]) -> bool) {
        while self.at < self.bytes.len() && !ends(&self.bytes[self.at..]) {
            self.at += 1;
        }
        self.at += 1;
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}
