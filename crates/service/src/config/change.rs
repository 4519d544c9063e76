//! Every change to a campaign's configuration. Each is tried on the engine and then becomes a revision.

use espalier_engine::Engine;
use espalier_generate::Config;
use espalier_generate::config::Change;
use espalier_generate::description::EngineDescription;
use espalier_store::Revision;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{numbered, presets, read, set_text};
use crate::access::without_folders;
use crate::api::at_most;
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::{Error, Result, Scope, Source};

/// In one edit. Each has the whole configuration read again.
const MAX_KEYS: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
pub struct ChangeRequest {
    pub edit: Edit,
    /// The revision that the editor saw. If another is in force by now, the change is refused.
    pub base_revision: Option<u32>,
    /// The engine that must accept the result.
    pub engine: EngineChoice,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ConfigEdit")]
pub enum Edit {
    /// Dotted keys with their values, as one change.
    Set(Vec<(String, String)>),
    Unset(Vec<String>),
    /// Puts a file in the place of the whole configuration.
    Apply(Source),
    /// Lays a preset over the configuration.
    Preset(String),
    /// Adds a file of idioms, or replaces the one of that name.
    Idioms {
        name: String,
        source: Source,
    },
    /// Takes back the latest change that has not been taken back.
    Undo,
    /// Returns to a revision. That is a change like any other.
    Restore(u32),
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConfigChanged")]
pub struct Changed {
    /// The revision now in force. It is a new one unless there was nothing to change.
    pub revision: u32,
    pub changes: Vec<Change>,
}

/// What an edit would make of the configuration in force.
pub(crate) struct Draft {
    pub before: Config,
    pub after: Config,
    /// What would be stored.
    pub revision: Revision,
}

impl Draft {
    /// Refuses it unless the revision that its editor saw is still in force.
    pub fn require_base(&self, base: Option<u32>) -> Result<()> {
        let latest = self.revision.number - 1;
        match base.filter(|&base| base != latest) {
            Some(base) => Err(Error::Conflict(format!(
                "the change is based on revision {base}, and revision {latest} is in force; read it and try again"
            ))),
            None => Ok(()),
        }
    }
}

pub fn change(scope: &Scope, request: &ChangeRequest) -> Result<Changed> {
    let engine = request.engine.resolve(&scope.open()?, scope)?;
    revise_from(scope, &request.edit, request.base_revision, &engine, &describe(&engine, || {})?)
}

/// If another process gets its change in first, the edit is made again on top of that one.
pub(crate) fn revise(scope: &Scope, edit: &Edit, engine: &Engine, description: &EngineDescription) -> Result<Changed> {
    revise_from(scope, edit, None, engine, description)
}

fn revise_from(
    scope: &Scope,
    edit: &Edit,
    base: Option<u32>,
    engine: &Engine,
    description: &EngineDescription,
) -> Result<Changed> {
    loop {
        let draft = draft(scope, edit, engine)?;
        draft.require_base(base)?;
        let Draft { before, after, revision } = draft;
        let changes = before.diff(&after);
        if changes.is_empty() {
            return Ok(Changed { revision: revision.number - 1, changes });
        }
        espalier_campaign::check_config(&after, engine, description)?;
        // Settings can add up to more than a file may hold, and what is stored must be readable.
        read(&revision)?;
        if scope.create()?.campaign(&scope.campaign).revise(&revision)? {
            return Ok(Changed { revision: revision.number, changes });
        }
    }
}

/// Stores nothing and runs nothing. It refuses flags that the caller may not give this engine.
pub(crate) fn draft(scope: &Scope, edit: &Edit, engine: &Engine) -> Result<Draft> {
    let store = scope.open()?;
    let revisions = store.campaign(&scope.campaign).revisions()?;
    let latest = revisions.last().expect("the default configuration is a revision");
    let before = read(latest)?;
    let mut undoes_to = Some(latest.number);
    let (after, note) = match edit {
        Edit::Set(settings) => {
            at_most("the number of settings", settings.len(), MAX_KEYS)?;
            let after = settings.iter().try_fold(before.clone(), |config, (key, value)| config.set(key, value))?;
            (after, format!("set {}", settings.iter().map(|(key, _)| &**key).collect::<Vec<_>>().join(", ")))
        }
        Edit::Unset(keys) => {
            at_most("the number of keys", keys.len(), MAX_KEYS)?;
            let after = keys.iter().try_fold(before.clone(), |config, key| config.unset(key))?;
            (after, format!("unset {}", keys.join(", ")))
        }
        Edit::Apply(source) => (source.config()?, format!("apply {}", without_folders(&source.name))),
        Edit::Preset(name) => (before.merge(&presets::find(&store, name)?.config)?, format!("preset {name}")),
        Edit::Idioms { name, source } => {
            (with_idioms(&before, name, source)?, format!("add idioms {}", without_folders(&source.name)))
        }
        Edit::Undo => {
            let target = numbered(&revisions, latest.undoes_to.ok_or(Error::NothingToUndo)?)?;
            undoes_to = target.undoes_to;
            (read(target)?, format!("undo, back to revision {}", target.number))
        }
        Edit::Restore(number) => (read(numbered(&revisions, *number)?)?, format!("restore revision {number}")),
    };
    scope.check_flags(engine, &before, &after)?;
    let revision =
        Revision { number: latest.number + 1, configuration: after.to_toml(), note, undoes_to, created: None };
    Ok(Draft { before, after, revision })
}

fn with_idioms(config: &Config, name: &str, source: &Source) -> Result<Config> {
    crate::check_name("the name of a file of idioms", name)?;
    set_text(config, &format!("idiom_files.'{name}'"), &source.without_hashbang().text.replace("\r\n", "\n"))
}
