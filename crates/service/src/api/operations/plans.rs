//! Samples' mutation plans.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::config::WithToml;
use crate::api::{Context, Operation, Page, Paging, Versioned};
use crate::plans::{self, SamplePlan};
use crate::syntax::Place;
use crate::{Result, Source};

/// Shows a sample's plan, and the places that its rules hold for.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetPlan {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
}

impl Operation for GetPlan {
    type Output = Versioned<WithToml<SamplePlan>>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        Ok(Versioned::of(with_toml(plans::show(&context.scope, &self.id)?)))
    }
}

/// Replaces or clears a sample's plan.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetPlan {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
    /// TOML or JSON. One without rules, such as the empty text, clears the plan.
    pub plan: String,
    /// That of the plan which it replaces.
    pub version: String,
}

impl Operation for SetPlan {
    type Output = Versioned<WithToml<SamplePlan>>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (scope, id, plan) = (&context.scope, &self.id, Source { name: "plan".into(), text: self.plan });
        let read = || plans::show(scope, id).map(with_toml);
        let set = context.if_unchanged(&self.version, read, || plans::set(scope, id, Some(&plan)))?;
        Ok(Versioned::of(with_toml(set)))
    }
}

/// Lists the places in a sample that a plan can name.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListPlaces {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListPlaces {
    type Output = Page<Place>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        plans::page_of_paths(&context.scope, &self.id, self.paging)
    }
}

fn with_toml(plan: SamplePlan) -> WithToml<SamplePlan> {
    WithToml { toml: plan.plan.to_toml(), value: plan }
}
