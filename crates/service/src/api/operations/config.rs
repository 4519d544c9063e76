//! A campaign's configuration.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Context, Operation, Page, Paging, at_most};
use crate::config::fit::{self, FitRequest, Fitted};
use crate::config::{
    self, Change, ChangeRequest, Changed, Config, Draft, Edit, HistoryEntry, InForce, Schema, Version,
};
use crate::engines::EngineChoice;
use crate::{Result, Source};

const MAX_FITTED_SAMPLES: usize = 1000;

/// A result that holds a configuration, with its text.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}WithToml")]
pub struct WithToml<T> {
    #[serde(flatten)]
    pub value: T,
    pub toml: String,
}

/// Shows the JSON Schema of a configuration, with the keys of every node kind.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetConfigSchema {}

impl Operation for GetConfigSchema {
    type Output = Schema;

    fn run(self, _: &Context) -> Result<Self::Output> {
        Ok(config::schema())
    }
}

/// Shows the default settings, spelled out.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetConfigDefaults {
    /// A node kind, a group such as `Loop`, or a pattern such as `*Expression`. Without it, everything.
    pub kinds: Option<String>,
}

impl Operation for GetConfigDefaults {
    type Output = Config;

    fn run(self, _: &Context) -> Result<Self::Output> {
        config::defaults(self.kinds.as_deref())
    }
}

/// Shows the configuration in force, and what it switches off.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetConfig {
    pub campaign: String,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for GetConfig {
    type Output = WithToml<InForce>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let value = config::show(&context.scope, &EngineChoice::confined(self.engine))?;
        Ok(WithToml { toml: value.config.to_toml(), value })
    }
}

/// Changes the configuration, as a new revision.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeConfig {
    pub campaign: String,
    pub edit: Edit,
    /// The revision that the change was made for. If another is in force by now, the answer is 409.
    pub base_revision: u32,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for ChangeConfig {
    type Output = Changed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (edit, engine) = (self.edit, EngineChoice::confined(self.engine));
        config::change(&context.scope, &ChangeRequest { edit, base_revision: Some(self.base_revision), engine })
    }
}

/// Shows what an edit would make of the configuration, and changes nothing.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DraftConfig {
    pub campaign: String,
    pub edit: Edit,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for DraftConfig {
    type Output = WithToml<ConfigDraft>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let scope = &context.scope;
        let engine = EngineChoice::confined(self.engine).resolve(&scope.open()?, scope)?;
        let Draft { before, after, revision } = config::draft(scope, &self.edit, &engine)?;
        let value = ConfigDraft { base_revision: revision.number - 1, changes: before.diff(&after), config: after };
        Ok(WithToml { value, toml: revision.configuration })
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConfigDraft {
    pub base_revision: u32,
    pub config: Config,
    pub changes: Vec<Change>,
}

/// Shows how two revisions or files differ.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DiffConfigs {
    pub campaign: String,
    pub from: Version,
    pub to: Version,
}

impl Operation for DiffConfigs {
    type Output = Vec<Change>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        config::diff(&context.scope, &self.from, &self.to)
    }
}

/// Makes a configuration that generates programs shaped like some samples.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FitConfig {
    pub campaign: String,
    #[schemars(length(max = MAX_FITTED_SAMPLES))]
    pub samples: Vec<Source>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for FitConfig {
    type Output = WithToml<Fitted>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the number of samples", self.samples.len(), MAX_FITTED_SAMPLES)?;
        let request = FitRequest { samples: self.samples, engine: EngineChoice::confined(self.engine) };
        let value = fit::fit(&context.scope, &request)?;
        Ok(WithToml { toml: value.config.to_toml(), value })
    }
}

/// Lists the revisions with their changes, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListRevisions {
    pub campaign: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListRevisions {
    type Output = Page<HistoryEntry>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(config::history(&context.scope)?.into_iter().rev().collect())
    }
}
