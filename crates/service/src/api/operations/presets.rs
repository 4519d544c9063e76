//! Named configurations. One is applied with an edit of a campaign's configuration.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::config::WithToml;
use crate::access::Role;
use crate::api::{Context, Operation, Page, Paging, Versioned};
use crate::config::presets::{self, Preset, SaveRequest};
use crate::config::{Change, Config};
use crate::engines::{self, Removed};
use crate::{Error, Result, Scope, Source};

/// Lists the built-in presets, then the saved ones by name.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListPresets {
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListPresets {
    type Output = Page<Preset>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(presets::list(&context.scope)?)
    }
}

/// Shows a preset.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetPreset {
    pub name: String,
}

impl Operation for GetPreset {
    type Output = Versioned<WithToml<Preset>>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        Ok(Versioned::of(read(&context.scope, &self.name)?))
    }
}

/// Saves a configuration as a preset of the workspace.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SavePreset {
    pub name: String,
    /// TOML or JSON.
    pub config: String,
    /// It may be left out where the configuration has one.
    pub description: Option<String>,
    /// The version of the preset that it replaces. Without one, the name must be free.
    pub version: Option<String>,
}

impl Operation for SavePreset {
    type Output = Versioned<WithToml<Preset>>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (scope, Self { name, config, description, version }) = (&context.scope, self);
        let source = Source { name: "config".into(), text: config };
        check_flags(scope, &source.config()?)?;
        let (author, replace) = (Some(context.key.user.clone()), version.is_some());
        let request = SaveRequest { name, description, author, from: Some(source), replace, key: Some(context.key.id) };
        let save = || presets::save(scope, &request);
        let saved = match version {
            Some(version) => context.if_unchanged(&version, || read_to_change(context, &request.name), save)?,
            None if presets::show(scope, &request.name).is_ok() => {
                return Err(Error::Conflict("a preset has that name; give its `version` to replace it".into()));
            }
            None => save()?,
        };
        Ok(Versioned::of(with_toml(saved)))
    }
}

/// Deletes a saved preset.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RemovePreset {
    pub name: String,
    pub version: String,
}

impl Operation for RemovePreset {
    type Output = Removed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (scope, name) = (&context.scope, &self.name);
        context.if_unchanged(&self.version, || read_to_change(context, name), || presets::remove(scope, name))
    }
}

/// Shows what a preset would change in a campaign's configuration.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DiffPreset {
    pub campaign: String,
    pub name: String,
}

impl Operation for DiffPreset {
    type Output = Vec<Change>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        presets::diff(&context.scope, &self.name)
    }
}

fn read(scope: &Scope, name: &str) -> Result<WithToml<Preset>> {
    presets::show(scope, name).map(with_toml)
}

/// A person may apply a preset by its name alone, so no agent can change what somebody else's stands for.
fn read_to_change(context: &Context, name: &str) -> Result<WithToml<Preset>> {
    let preset = read(&context.scope, name)?;
    if context.key.access.role == Role::Agent && preset.value.saved_by != Some(context.key.id) {
        return Err(Error::Forbidden("an agent's key can replace or delete only the presets that it saved".into()));
    }
    Ok(preset)
}

fn with_toml(preset: Preset) -> WithToml<Preset> {
    WithToml { toml: preset.config.to_toml(), value: preset }
}

/// The machine's owner may apply the preset one day, so its flags must be listed for one of the engines.
fn check_flags(scope: &Scope, config: &Config) -> Result<()> {
    let registered = engines::all(&scope.open()?)?;
    let usable = registered.iter().filter_map(|registration| engines::resolve(registration, false).ok());
    let mut verdict = Ok(());
    for engine in usable {
        verdict = scope.check_flags(&engine, &Config::default(), config);
        if verdict.is_ok() {
            break;
        }
    }
    verdict
}
