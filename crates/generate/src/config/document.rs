//! The generic value behind configurations and plans, and its text.

use std::fmt::Write;

use espalier_ast::spelling::printable;
use toml::{Table, Value};

use super::ConfigError;

/// The longest text of a configuration or a plan.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// Reads JSON if the text begins with `{`, as TOML never does, and otherwise TOML.
pub(super) fn parse(text: &str) -> Result<Table, ConfigError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(ConfigError::new("line 1", format!("the text is longer than {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if text.trim_start().starts_with('{') {
        // A `Value` refuses a repeated key, which a `Table` would overwrite.
        return serde_json::from_str::<Value>(&text)
            .and_then(|value| value.try_into().map_err(serde::de::Error::custom))
            .map_err(|error| {
                let message = error.to_string();
                let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
                syntax_error(error.line(), error.column(), message)
            });
    }
    text.parse().map_err(|error: toml::de::Error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        syntax_error(before.split('\n').count(), column, error.message())
    })
}

fn syntax_error(line: usize, column: usize, message: &str) -> ConfigError {
    ConfigError::new(
        format!("line {line}, column {column}"),
        message.chars().take(300).map(printable).collect::<String>(),
    )
}

/// TOML with a header for each section, node kind and rule, and one line for each setting.
pub(super) fn write(document: &Table) -> String {
    let mut text = String::new();
    let is_section =
        |value: &Value| value.is_table() || value.as_array().is_some_and(|list| list.iter().all(Value::is_table));
    write_settings(&mut text, "", document.iter().filter(|(_, value)| !is_section(value)));
    for (name, section) in document {
        match section {
            Value::Table(nodes) if name == "nodes" => write_nodes(&mut text, "nodes", nodes),
            Value::Table(settings) => write_settings(&mut text, &format!("[{name}]"), settings),
            Value::Array(rules) => {
                for rule in rules.iter().filter_map(Value::as_table) {
                    write_settings(&mut text, &format!("[[{name}]]"), rule.iter().filter(|(key, _)| *key != "nodes"));
                    if let Some(Value::Table(nodes)) = rule.get("nodes") {
                        write_nodes(&mut text, &dotted(name, "nodes"), nodes);
                    }
                }
            }
            _ => {}
        }
    }
    text.trim_start().to_owned()
}

fn write_nodes(text: &mut String, place: &str, nodes: &Table) {
    for (name, settings) in nodes {
        write_settings(text, &format!("[{}]", dotted(place, name)), settings.as_table().into_iter().flatten());
    }
}

fn write_settings<'a>(text: &mut String, header: &str, settings: impl IntoIterator<Item = (&'a String, &'a Value)>) {
    text.extend(["\n", header, "\n"]);
    for (key, value) in settings {
        writeln!(text, "{} = {value}", dotted("", key)).expect("a String takes any write");
    }
}

/// The dotted key of `key` within `place`, with quotes where TOML needs them.
pub(super) fn dotted(place: &str, key: &str) -> String {
    let dot = if place.is_empty() { "" } else { "." };
    if is_bare(key) {
        return format!("{place}{dot}{key}");
    }
    let escaped = key.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("{place}{dot}\"{}\"", escaped.collect::<String>())
}

pub(super) fn is_bare(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Gives a type that has `document` and `from_document` its text and its serde form, which are the document's.
macro_rules! backed_by_document {
    ($type:ty) => {
        impl $type {
            /// Reads TOML, or the same structure as JSON.
            pub fn parse(text: &str) -> Result<Self, ConfigError> {
                Self::from_document($crate::config::document::parse(text)?)
            }

            /// The settings as they were given, without comments.
            pub fn to_toml(&self) -> String {
                $crate::config::document::write(&self.document())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.document().serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_document(toml::Table::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(super) use backed_by_document;
