//! JavaScript strings in escaped form.
//!
//! A string may hold lone surrogates, which Rust's cannot. The tree therefore keeps every string as
//! printable ASCII that is right between double quotes in both JavaScript and JSON. Each string has
//! one such form, so equal forms mean equal strings, and printing is a copy.

use std::fmt::Write;

/// The escaped form of these UTF-16 code units.
pub fn escape_units(units: impl IntoIterator<Item = u16>) -> String {
    let units = units.into_iter();
    let mut escaped = String::with_capacity(units.size_hint().0);
    for unit in units {
        match u8::try_from(unit) {
            Ok(b'"') => escaped.push_str("\\\""),
            Ok(b'\\') => escaped.push_str("\\\\"),
            Ok(b'\n') => escaped.push_str("\\n"),
            Ok(byte @ b' '..=b'~') => escaped.push(char::from(byte)),
            _ => write!(escaped, "\\u{unit:04x}").expect("a String takes any write"),
        }
    }
    escaped
}

/// The escaped form of well-formed text.
pub fn escape(text: &str) -> String {
    escape_units(text.encode_utf16())
}

/// The code units of a string in escaped form.
pub fn unescape(escaped: &str) -> impl Iterator<Item = u16> {
    let mut bytes = escaped.bytes();
    std::iter::from_fn(move || match bytes.next()? {
        b'\\' => match bytes.next()? {
            b'n' => Some(u16::from(b'\n')),
            b'u' => (0..4).try_fold(0, |unit, _| Some(unit << 4 | char::from(bytes.next()?).to_digit(16)? as u16)),
            byte => Some(u16::from(byte)),
        },
        byte => Some(u16::from(byte)),
    })
}
