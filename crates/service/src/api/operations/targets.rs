//! The code that a campaign is aimed at.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::api::{Context, Operation};
use crate::engines::EngineChoice;
use crate::targets::{self, Target, Targets};

/// Lists a campaign's targets, with how many edges of each it has reached.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetTargets {
    pub campaign: String,
}

impl Operation for GetTargets {
    type Output = Targets;

    fn run(self, context: &Context) -> Result<Self::Output> {
        targets::show(&context.scope)
    }
}

/// Replaces a campaign's targets. An empty list clears them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetTargets {
    pub campaign: String,
    pub targets: Vec<Target>,
    /// The one that the editor saw. If there has been a change since, this one is refused.
    pub version: u32,
}

impl Operation for SetTargets {
    type Output = Targets;

    fn run(self, context: &Context) -> Result<Self::Output> {
        targets::set(&context.scope, &self.targets, Some(self.version), &EngineChoice::default())
    }
}

/// Adds targets to those that a campaign has.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AddTargets {
    pub campaign: String,
    pub targets: Vec<Target>,
}

impl Operation for AddTargets {
    type Output = Targets;

    fn run(self, context: &Context) -> Result<Self::Output> {
        targets::add(&context.scope, &self.targets, &EngineChoice::default())
    }
}

/// Removes one target.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RemoveTarget {
    pub campaign: String,
    /// As it is listed.
    pub name: String,
}

impl Operation for RemoveTarget {
    type Output = Targets;

    fn run(self, context: &Context) -> Result<Self::Output> {
        targets::remove(&context.scope, &self.name)
    }
}
