//! Pieces of TypeScript. All text from a project or its results goes through `quote` or `is_identifier`.

use std::fmt::Write;

const WIDTH: usize = 80;

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "extends", "false", "finally", "for", "function", "if", "implements", "import", "in",
    "instanceof", "interface", "let", "new", "null", "package", "private", "protected", "public", "return", "static",
    "super", "switch", "this", "throw", "true", "try", "typeof", "undefined", "var", "void", "while", "with", "yield",
    // What tests use themselves.
    "a", "b", "_", "assert", "describe", "expect", "inVirtualWorld", "it", "item", "jest", "resetModules", "vi",
    "require", "module", "exports",
    "Array", "BigInt", "Date", "Error", "Infinity", "Map", "NaN", "Promise", "RegExp", "Set", "Symbol",
];

pub fn is_identifier(name: &str) -> bool {
    let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_' || character == '$';
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_part)
}

pub fn can_declare(name: &str) -> bool {
    is_identifier(name) && !RESERVED.contains(&name)
}

pub fn quote(text: &str) -> String {
    quote_units(text.encode_utf16())
}

pub fn quote_units(units: impl Iterator<Item = u16>) -> String {
    let characters: Vec<_> = char::decode_utf16(units).collect();
    let mark = if characters.contains(&Ok('"')) && !characters.contains(&Ok('\'')) { '\'' } else { '"' };
    let mut quoted = String::from(mark);
    for character in characters {
        let _ = match character {
            Ok('\n') => write!(quoted, "\\n"),
            Ok('\t') => write!(quoted, "\\t"),
            Ok(special) if special == mark || special == '\\' => write!(quoted, "\\{special}"),
            Ok(plain) if matches!(plain, ' ' | '…') || plain.is_ascii_graphic() || plain.is_alphanumeric() => {
                write!(quoted, "{plain}")
            }
            Ok(other) => other.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(quoted, "\\u{unit:04x}")),
            Err(lone) => write!(quoted, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    quoted.push(mark);
    quoted
}

pub fn member(owner: &str, key: &str) -> String {
    match key.parse::<u32>() {
        Ok(index) if index.to_string() == key => format!("{owner}[{index}]"),
        _ if is_identifier(key) => format!("{owner}.{key}"),
        _ => format!("{owner}[{}]", quote(key)),
    }
}

/// A step on the way to a function, whose key may be a well-known symbol.
pub fn step(owner: &str, key: &str) -> String {
    let is_symbol = key.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']')).is_some_and(is_identifier);
    if is_symbol { format!("{owner}{key}") } else { member(owner, key) }
}

pub fn property(key: &str, value: &str) -> String {
    match key {
        "__proto__" => format!("[\"__proto__\"]: {value}"),
        _ if is_identifier(key) => format!("{key}: {value}"),
        _ => format!("{}: {value}", quote(key)),
    }
}

pub fn indent(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") }).collect()
}

/// On one line if it fits. `brackets` is two characters.
pub fn list(brackets: &str, items: &[String]) -> String {
    let (open, close) = brackets.split_at(1);
    let line = items.join(", ");
    let hugs = open == "("
        && items.iter().rev().skip(1).all(|item| !item.contains('\n') && item.len() < WIDTH / 2)
        && (items.len() == 1 || line.contains('\n'));
    if hugs || (line.len() <= WIDTH && !line.contains('\n')) {
        let pad = if open == "{" && !items.is_empty() { " " } else { "" };
        return format!("{open}{pad}{line}{pad}{close}");
    }
    let per_line = if items.iter().all(|item| item.len() <= 4) { 16 } else { 1 };
    let rows: String = items.chunks(per_line).map(|row| indent(&format!("{},", row.join(", ")))).collect();
    format!("{open}\n{rows}{close}")
}

pub fn block(statements: &[String]) -> String {
    if statements.is_empty() {
        return "{}".into();
    }
    format!("{{\n{}}}", indent(&statements.join("\n")))
}

/// One short line, for a title or a message.
pub fn brief(code: &str, width: usize) -> String {
    let line = code
        .lines()
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
        .replace(", }", " }")
        .replace(", ]", "]")
        .replace("[ ", "[")
        .replace(", )", ")")
        .replace("( ", "(");
    let line = if code.contains('\n') { line } else { code.to_owned() };
    if line.chars().count() <= width { line } else { line.chars().take(width - 1).chain(['…']).collect() }
}
