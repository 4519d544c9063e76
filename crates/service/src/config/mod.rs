//! A campaign's configuration: what is in force, and how it came to be.

mod change;
pub mod fit;
pub mod presets;

use std::sync::Arc;
use std::time::UNIX_EPOCH;

pub use espalier_generate::config::Change;
pub use espalier_generate::{Config, SwitchedOff};
use espalier_generate::{Generator, Model};
use espalier_store::{Revision, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::change::{ChangeRequest, Changed, Edit, change};
pub(crate) use self::change::{Draft, draft, revise};
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::{Error, Result, Scope, Source};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConfigInForce")]
pub struct InForce {
    /// 0 until the campaign is given a configuration.
    pub revision: u32,
    /// All that differs from the defaults.
    pub config: Config,
    pub engine: String,
    /// The kinds and idioms that this configuration or this engine rules out.
    pub switched_off: Vec<SwitchedOff>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConfigRevision")]
pub struct HistoryEntry {
    pub revision: u32,
    /// In seconds since 1970.
    pub created: Option<u64>,
    pub note: String,
    pub changes: Vec<Change>,
}

/// One side of a comparison.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ConfigVersion")]
pub enum Version {
    InForce,
    /// The revision before the one in force.
    Previous,
    Revision(u32),
    File(Source),
}

/// A JSON Schema.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConfigSchema")]
pub struct Schema(#[schemars(with = "serde_json::Map<String, serde_json::Value>")] pub serde_json::Value);

/// The defaults of everything, or of the kinds that a name, a group or a pattern stands for.
pub fn defaults(kinds: Option<&str>) -> Result<Config> {
    Ok(Config::spelled_out(kinds)?)
}

pub fn schema() -> Schema {
    Schema(Config::json_schema())
}

pub fn show(scope: &Scope, engine: &EngineChoice) -> Result<InForce> {
    let store = scope.open()?;
    let revision = store.campaign(&scope.campaign).revision()?;
    let (config, engine) = (read(&revision)?, engine.resolve(&store, scope)?);
    let switched_off = Generator::new(Arc::new(Model::new(&config, &describe(&engine, || {})?)?)).switched_off();
    Ok(InForce { revision: revision.number, config, engine: engine.name().to_owned(), switched_off })
}

/// Oldest first.
pub fn history(scope: &Scope) -> Result<Vec<HistoryEntry>> {
    let revisions = scope.open()?.campaign(&scope.campaign).revisions()?;
    let entry = |[before, after]: &[Revision; 2]| {
        Ok(HistoryEntry {
            revision: after.number,
            created: after.created.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map(|age| age.as_secs()),
            note: after.note.clone(),
            changes: read(before)?.diff(&read(after)?),
        })
    };
    revisions.array_windows().map(entry).collect()
}

pub fn diff(scope: &Scope, from: &Version, to: &Version) -> Result<Vec<Change>> {
    let revisions = scope.open()?.campaign(&scope.campaign).revisions()?;
    let latest = revisions.len() as u32 - 1;
    let load = |version: &Version| match version {
        Version::InForce => read(numbered(&revisions, latest)?),
        Version::Previous => read(numbered(&revisions, latest.saturating_sub(1))?),
        Version::Revision(number) => read(numbered(&revisions, *number)?),
        Version::File(source) => source.config(),
    };
    Ok(load(from)?.diff(&load(to)?))
}

pub(crate) fn in_force(store: &Store, scope: &Scope) -> Result<Config> {
    read(&store.campaign(&scope.campaign).revision()?)
}

pub(crate) fn read(revision: &Revision) -> Result<Config> {
    Source { name: format!("revision {}", revision.number), text: revision.configuration.clone() }.config()
}

fn numbered(revisions: &[Revision], number: u32) -> Result<&Revision> {
    revisions.get(number as usize).ok_or(Error::NoRevision { number, latest: revisions.len() as u32 - 1 })
}

/// [`Config::set`] for a value that is text, whatever it looks like.
pub(crate) fn set_text(config: &Config, key: &str, text: &str) -> Result<Config> {
    Ok(config.set(key, &toml::Value::from(text).to_string())?)
}
