//! Reads the sections of a configuration.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use espalier_ast::spelling::unknown;
use espalier_ast::{Kind, KindSet};
use toml::Table;
use wildmatch::WildMatch;

use super::document::is_bare;
use super::entry::{Entry, Read, Record, Row};
use super::read_nodes::{read_nodes, read_setting};
use super::triage::read_triage;
use super::{Config, Execution, Factors, Nodes, ProgramSettings, Rule};
use crate::weights::{Choice, Weights};

pub(crate) const SIZES: RangeInclusive<usize> = 1..=100_000;
pub(crate) const DEPTHS: RangeInclusive<usize> = 1..=100;
pub(super) const MEMORIES_MB: RangeInclusive<usize> = 16..=1 << 20;
const TIMEOUTS: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_secs(3600);

impl Config {
    pub(crate) fn from_document(document: Table) -> Read<Self> {
        let mut record = Record::new(String::new(), &document);
        let mut nodes = record.or_default("nodes", read_nodes)?;
        record.get("sourceType", |entry| read_source_type(entry, &mut nodes))?;
        let config = Self {
            name: record.get("name", Entry::line)?,
            description: record.get("description", Entry::line)?,
            author: record.get("author", Entry::line)?,
            nodes,
            rules: record.or_default("rule", |rules| rules.list(read_rule))?,
            program: record.or_default("program", read_program)?,
            mutators: record.or_default("mutators", |entry| read_scaled(entry, "mutator"))?,
            strings: record.or_default("strings", |entry| read_scaled(entry, "kind of string"))?,
            numbers: record.or_default("numbers", |entry| read_scaled(entry, "kind of number"))?,
            regexp: record.or_default("regexp", |entry| read_scaled(entry, "piece of syntax"))?,
            wasm: record.or_default("wasm", |entry| read_scaled(entry, "part of WebAssembly"))?,
            idioms: Factors(record.or_default("idioms", |entry| read_map(entry, Entry::weight))?),
            builtins: Factors(record.or_default("builtins", |entry| read_map(entry, Entry::weight))?),
            idiom_files: record.or_default("idiom_files", read_idiom_files)?,
            execution: record.or_default("execution", read_execution)?,
            triage: record.or_default("triage", read_triage)?,
            document: Table::new(),
        };
        record.finish(config).map(|config| Self { document, ..config })
    }
}

fn read_source_type(entry: &Entry, nodes: &mut Nodes) -> Read<()> {
    if nodes.get(&Kind::Program).is_some_and(|program| program.choice.is_some()) {
        return Err(entry.error("`nodes.Program.sourceType` sets this too; keep one of the two"));
    }
    read_setting(nodes, KindSet::of(&[Kind::Program]), "sourceType", entry)
}

fn read_rule(entry: Entry) -> Read<Rule> {
    let mut record = entry.record()?;
    let read = (record.get("match", Entry::parsed)?, record.or_default("nodes", read_nodes)?);
    let (selector, nodes) = record.finish(read)?;
    Ok(Rule { selector: selector.ok_or_else(|| entry.error("a rule needs a selector in `match`"))?, nodes })
}

fn read_program(entry: &Entry) -> Read<ProgramSettings> {
    let (mut record, default) = (entry.record()?, ProgramSettings::default());
    let program = ProgramSettings {
        size: record.get("size", |entry| entry.integer(SIZES))?.unwrap_or(default.size),
        depth: record.get("depth", |entry| entry.integer(DEPTHS))?.unwrap_or(default.depth),
        idiom_share: record.get("idiom_share", Entry::probability)?.unwrap_or(default.idiom_share),
        risk: record.get("risk", Entry::probability)?.unwrap_or(default.risk),
        caught_risk: record.get("caught_risk", Entry::probability)?.unwrap_or(default.caught_risk),
    };
    record.finish(program)
}

fn read_execution(entry: &Entry) -> Read<Execution> {
    let mut record = entry.record()?;
    let memory_mb = record.get("memory_mb", |entry| entry.integer(MEMORIES_MB))?;
    let execution = Execution {
        flags: record.or_default("flags", |flags| flags.list(|flag| flag.line()))?,
        optional_flags: record.or_default("optional_flags", |entry| read_map(entry, Entry::probability))?,
        timeout: record.or_default("timeout", read_timeout)?,
        memory_mb: memory_mb.map_or(Execution::default().memory_mb, |memory_mb| memory_mb as u64),
    };
    record.finish(execution)
}

fn read_timeout(entry: &Entry) -> Read<Option<Duration>> {
    match entry.value.as_str().map(|text| (text, humantime::parse_duration(text))) {
        Some(("auto", _)) => Ok(None),
        Some((_, Ok(timeout))) if TIMEOUTS.contains(&timeout) => Ok(Some(timeout)),
        _ => Err(entry.expected(r#""auto" or a duration from "1ms" to "1h""#)),
    }
}

fn read_idiom_files(entry: &Entry) -> Read<BTreeMap<String, String>> {
    if let Some((_, file)) = entry.entries()?.find(|(name, _)| !is_bare(name)) {
        return Err(file.error("a file's name is made of letters, digits, `_` and `-`"));
    }
    read_map(entry, |file| file.text().map(str::to_owned))
}

fn read_map<'a, T>(entry: &Entry<'a>, read: impl Fn(&Entry<'a>) -> Read<T>) -> Read<BTreeMap<String, T>> {
    entry.entries()?.map(|(key, entry)| Ok((key.to_owned(), read(&entry)?))).collect()
}

/// The default weights, each times its factor.
fn read_scaled<C: Choice>(entry: &Entry, what: &str) -> Read<Weights<C>> {
    let rows = entry.entries()?.map(|(name, entry)| entry.weighted_row(name)).collect::<Read<_>>()?;
    read_weights(entry, what, rows, |default, factor| default * factor.unwrap_or(1.0))
}

/// `combine` makes each alternative's weight from its default and from the row that names it, if one does.
pub(super) fn read_weights<C: Choice>(
    entry: &Entry,
    what: &str,
    rows: Vec<Row>,
    combine: impl Fn(f32, Option<f32>) -> f32,
) -> Read<Weights<C>> {
    let names = || C::DEFAULTS.iter().map(|&(_, name, _)| name);
    if let Some(row) = rows.iter().find(|row| !names().any(|name| WildMatch::new(&row.name).matches(name))) {
        return Err(row.entry.error(unknown(what, &row.name, names())));
    }
    let factors = Factors(rows.into_iter().map(|row| (row.name, row.weight)).collect());
    let mut weights = Weights::default();
    for &(choice, name, default) in C::DEFAULTS {
        weights.set(choice, combine(default, factors.find(name)));
    }
    entry.require_a_choice("the table", C::DEFAULTS.iter().map(|&(choice, ..)| weights.get(choice)))?;
    Ok(weights)
}
