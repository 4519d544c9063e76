//! Named configurations: the built-in ones, and those that users have saved in the workspace.

use espalier_ast::spelling::unknown;
use espalier_generate::Config;
use espalier_generate::config::Change;
use espalier_store::Store;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{in_force, set_text};
use crate::engines::Removed;
use crate::{Error, Result, Scope, Source};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preset {
    pub name: String,
    pub description: String,
    pub author: String,
    pub built_in: bool,
    /// The key that saved it, unless it is built in or was saved on the command line.
    pub saved_by: Option<u32>,
    pub config: Config,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SaveRequest {
    pub name: String,
    /// These two may be left out where the configuration has them.
    pub description: Option<String>,
    pub author: Option<String>,
    /// Without one, the campaign's configuration is saved.
    pub from: Option<Source>,
    pub replace: bool,
    /// The key that asks.
    pub key: Option<u32>,
}

/// The built-in ones, then the others by name.
pub fn list(scope: &Scope) -> Result<Vec<Preset>> {
    all(&scope.open()?)
}

pub fn show(scope: &Scope, name: &str) -> Result<Preset> {
    find(&scope.open()?, name)
}

/// What applying it to the campaign would change.
pub fn diff(scope: &Scope, name: &str) -> Result<Vec<Change>> {
    let store = scope.open()?;
    let config = in_force(&store, scope)?;
    Ok(config.diff(&config.merge(&find(&store, name)?.config)?))
}

pub fn save(scope: &Scope, request: &SaveRequest) -> Result<Preset> {
    let SaveRequest { name, description, author, from, replace, key: saved_by } = request;
    crate::check_name("a preset's name", name)?;
    refuse_built_in(name)?;
    let mut config = from.as_ref().map_or_else(|| in_force(&scope.open()?, scope), Source::config)?;
    let labels = [
        ("name", Some(name.clone())),
        ("description", description.clone().or(config.description.clone())),
        ("author", author.clone().or(config.author.clone())),
    ];
    for (key, text) in labels {
        let text = text.ok_or_else(|| Error::Preset(format!("a preset needs its {key}; give it with --{key}")))?;
        config = set_text(&config, key, &text)?;
    }
    // What is stored must be readable.
    let text = config.to_toml();
    let preset = Preset::new(Config::parse(&text)?, false, *saved_by);
    if !scope.create()?.put_preset(name, &text, *saved_by, *replace)? {
        return Err(Error::Preset(format!("there is a preset `{name}` already; --replace overwrites it")));
    }
    Ok(preset)
}

/// Campaigns keep the settings that they took from it.
pub fn remove(scope: &Scope, name: &str) -> Result<Removed> {
    refuse_built_in(name)?;
    let store = scope.open()?;
    store.remove_preset(&find(&store, name)?.name)?;
    Ok(Removed { removed: name.to_owned() })
}

pub(crate) fn find(store: &Store, name: &str) -> Result<Preset> {
    let mut presets = all(store)?;
    match presets.iter().position(|preset| preset.name == name) {
        Some(index) => Ok(presets.swap_remove(index)),
        None => Err(Error::NotFound(unknown("preset", name, presets.iter().map(|preset| &*preset.name)))),
    }
}

fn all(store: &Store) -> Result<Vec<Preset>> {
    let built_in = Config::presets().into_iter().map(|config| Ok(Preset::new(config, true, None)));
    built_in
        .chain(store.presets()?.iter().map(|(text, key)| Ok(Preset::new(Config::parse(text)?, false, *key))))
        .collect()
}

fn refuse_built_in(name: &str) -> Result<()> {
    if Config::preset(name).is_ok() { Err(Error::BuiltIn(name.to_owned())) } else { Ok(()) }
}

impl Preset {
    fn new(config: Config, built_in: bool, saved_by: Option<u32>) -> Self {
        let [name, description, author] =
            [&config.name, &config.description, &config.author].map(|label| label.clone().unwrap_or_default());
        Self { name, description, author, built_in, saved_by, config }
    }
}
