//! Changes to a configuration. Each gives a new one, so a refused change leaves the old one as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use espalier_ast::spelling::{printable, quoted, unknown};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use wildmatch::WildMatch;

use super::document::{MAX_TEXT_BYTES, dotted};
use super::keys::kinds_named;
use super::{Config, ConfigError};

/// Sections whose keys are names and patterns, in which a dot is part of the name.
const FACTOR_SECTIONS: &[&str] = &["builtins", "idioms", "mutators", "numbers", "regexp", "strings", "wasm"];
/// What a preset says about itself, and not about the campaign.
const LABELS: &[&str] = &["name", "description", "author"];
/// Longer than any valid key.
const MAX_SEGMENTS: usize = 8;

/// One setting in which two configurations differ. The values are TOML, and absent where the default holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConfigChange")]
pub struct Change {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Config {
    /// Sets a dotted key, such as `nodes.Loop.weight` or `rule[0].match`, to a TOML value. A string needs no quotes.
    ///
    /// A key with a group or a pattern in it replaces the same setting of everything that it covers.
    pub fn set(&self, key: &str, value: &str) -> Result<Self, ConfigError> {
        let refuse = |reason: String| ConfigError::new(shown(key), reason);
        let segments = split(key).map_err(refuse)?;
        let mut document = self.document();
        remove_covered(&mut document, "", &segments);
        put(&mut document, &segments, parse_value(value).map_err(refuse)?).map_err(refuse)?;
        Self::from_document(document)
    }

    /// Returns a key to its default, with everything that it covers.
    pub fn unset(&self, key: &str) -> Result<Self, ConfigError> {
        let refuse = |reason: String| ConfigError::new(shown(key), reason);
        let mut document = self.document();
        remove_covered(&mut document, "", &split(key).map_err(refuse)?);
        if let Some(Value::Array(rules)) = document.get_mut("rule") {
            rules.retain(|rule| rule.as_table().is_some_and(|rule| !rule.is_empty()));
        }
        if document == self.document {
            return Err(refuse(unknown("setting", key, self.settings().keys().map(String::as_str))));
        }
        Self::from_document(document)
    }

    /// This configuration with each of the preset's settings in place of its own. A rule replaces the one with the
    /// same `match`, or else comes last.
    pub fn merge(&self, preset: &Self) -> Result<Self, ConfigError> {
        let mut document = self.document();
        for (name, value) in preset.document.iter().filter(|(name, _)| !LABELS.contains(&name.as_str())) {
            merge_into(&mut document, name, value, settings_depth(name));
        }
        Self::from_document(document)
    }

    /// The settings that differ in `other`, in the order of their keys.
    pub fn diff(&self, other: &Self) -> Vec<Change> {
        let (before, after) = (self.settings(), other.settings());
        let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let change = |key: &String| {
            let (before, after) = (before.get(key).copied(), after.get(key).copied());
            let (key, text) = (key.clone(), Value::to_string);
            (before != after).then(|| Change { key, before: before.map(text), after: after.map(text) })
        };
        keys.into_iter().filter_map(change).collect()
    }

    /// Each setting by its dotted key.
    fn settings(&self) -> BTreeMap<String, &Value> {
        let mut settings = BTreeMap::new();
        flatten(&mut settings, "", &self.document, None);
        settings
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (sign, value) in [('-', &self.before), ('+', &self.after)] {
            let Some(value) = value else { continue };
            for line in format!("{} = {value}", self.key).lines() {
                writeln!(formatter, "{sign} {}", shown(line))?;
            }
        }
        Ok(())
    }
}

fn shown(text: &str) -> String {
    text.chars().map(printable).collect()
}

/// How many levels of tables lie between a section and its settings. A table of choices is one setting.
fn settings_depth(section: &str) -> usize {
    match section {
        "sourceType" => 0,
        "nodes" => 2,
        _ => 1,
    }
}

/// `depth` is absent at the top of a document or of a rule, where each section has its own.
fn flatten<'a>(settings: &mut BTreeMap<String, &'a Value>, place: &str, table: &'a Table, depth: Option<usize>) {
    for (key, value) in table {
        let place = dotted(place, key);
        match (value, depth.unwrap_or_else(|| settings_depth(key)).checked_sub(1)) {
            (Value::Table(inner), Some(depth)) => flatten(settings, &place, inner, Some(depth)),
            (Value::Array(rules), Some(_)) => {
                for (index, rule) in rules.iter().filter_map(Value::as_table).enumerate() {
                    flatten(settings, &format!("{place}[{index}]"), rule, None);
                }
            }
            _ => drop(settings.insert(place, value)),
        }
    }
}

fn merge_into(table: &mut Table, key: &str, newer: &Value, depth: usize) {
    match (table.get_mut(key), newer) {
        (Some(Value::Table(older)), Value::Table(newer)) if depth > 0 => {
            newer.iter().for_each(|(key, value)| merge_into(older, key, value, depth - 1));
        }
        (Some(Value::Array(rules)), Value::Array(newer)) if depth > 0 => {
            rules.retain(|rule| newer.iter().all(|newer| newer.get("match") != rule.get("match")));
            rules.extend(newer.iter().cloned());
        }
        _ => drop(table.insert(key.to_owned(), newer.clone())),
    }
}

fn parse_value(text: &str) -> Result<Value, String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format!("the value is longer than {} MiB", MAX_TEXT_BYTES >> 20));
    }
    match text.trim().parse() {
        Ok(value) => Ok(value),
        Err(error) if text.trim().starts_with(['[', '{', '"', '\'']) => {
            Err(format!("the value is not TOML: {}", shown(toml::de::Error::message(&error))))
        }
        Err(_) => Ok(text.into()),
    }
}

/// The parts of a dotted key. Quotes are needed only around a dot, and `rule[0]` gives `rule` and `0`.
fn split(key: &str) -> Result<Vec<String>, String> {
    let mut segments = Vec::<String>::new();
    let mut rest =
        key.strip_prefix("rule[").map_or(key.to_owned(), |rest| format!("rule.{}", rest.replacen(']', "", 1)));
    loop {
        let is_name = matches!(&segments[..], [section] if FACTOR_SECTIONS.contains(&section.as_str()));
        let (segment, after) = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => rest[1..].split_once(quote).ok_or("a quote is not closed")?,
            _ => rest.split_at(rest.find('.').filter(|_| !is_name).unwrap_or(rest.len())),
        };
        segments.push(segment.to_owned());
        match after.strip_prefix('.') {
            Some(after) if segments.len() < MAX_SEGMENTS => rest = after.to_owned(),
            None if after.is_empty() => return Ok(segments),
            _ => return Err(format!("expected the end of the key, found {}", quoted(after))),
        }
    }
}

/// Makes the tables on the way. An index one past the last rule adds a rule.
fn put(table: &mut Table, segments: &[String], value: Value) -> Result<(), String> {
    let empty = || Value::Table(Table::new());
    let (slot, rest) = match segments {
        [] => unreachable!("a key has a segment"),
        [name, index, rest @ ..] if name == "rule" => {
            let rules =
                table.entry(name).or_insert(Value::Array(Vec::new())).as_array_mut().ok_or("this is no list")?;
            let index = index.parse().ok().filter(|index| *index <= rules.len());
            let index: usize = index.ok_or_else(|| format!("the next new rule is `rule[{}]`", rules.len()))?;
            rules.resize_with(rules.len().max(index + 1), empty);
            (&mut rules[index], rest)
        }
        [name, rest @ ..] => (table.entry(name).or_insert_with(empty), rest),
    };
    match slot {
        _ if rest.is_empty() => *slot = value,
        Value::Table(inner) => put(inner, rest, value)?,
        other => return Err(format!("{} is not a table, so set it whole", quoted(&other.to_string()))),
    }
    Ok(())
}

/// Removes a key, the narrower ones that it covers, and the tables that this leaves empty. A rule is only emptied, so
/// that the others keep their indices.
fn remove_covered(table: &mut Table, section: &str, segments: &[String]) {
    let Some((name, rest)) = segments.split_first() else { return table.clear() };
    table.retain(|key, value| match (value, rest) {
        _ if !covers(section, name, key) => true,
        (_, []) => false,
        (Value::Table(inner), _) => {
            remove_covered(inner, key, rest);
            !inner.is_empty()
        }
        (Value::Array(rules), [index, rest @ ..]) if key == "rule" => {
            if let Some(Value::Table(rule)) = index.parse().ok().and_then(|index: usize| rules.get_mut(index)) {
                remove_covered(rule, key, rest);
            }
            true
        }
        _ => true,
    });
}

/// Whether `name` stands for all that `key` does, where both are keys of `section`.
fn covers(section: &str, name: &str, key: &str) -> bool {
    let kinds = |name| kinds_named(name, &[]).ok();
    match section {
        "nodes" => kinds(name).zip(kinds(key)).is_some_and(|(wider, narrower)| narrower.minus(wider).is_empty()),
        _ if FACTOR_SECTIONS.contains(&section) => WildMatch::new(name).matches(key),
        _ => name == key,
    }
}
