//! How a sample came about.

use espalier_generate::Mutation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::corpus::{self, SampleSummary};
use crate::{Error, Result, Scope, diff};

/// One ancestor, or the sample itself.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LineageStep")]
pub struct Step {
    #[serde(flatten)]
    pub sample: SampleSummary,
    pub mutations: Vec<Mutation>,
    /// From the step before. The first step's adds the whole program.
    pub diff: String,
}

/// From the first ancestor that the caller may see to the sample whose id begins with these digits.
pub fn lineage(scope: &Scope, id: &str) -> Result<Vec<Step>> {
    let store = scope.open()?;
    let (mut steps, mut next) = (Vec::new(), Some(corpus::find(&store, scope, id)?));
    while let Some(stored) = next {
        let sample = &stored.entry.sample;
        next = match sample.parent.map(|parent| corpus::find(&store, scope, &parent.to_string())).transpose() {
            // The parent is hidden, or was distilled away before a worker delivered its child.
            Err(Error::NoMatch { .. }) => None,
            parent => parent?,
        };
        let diff = diff::unified(next.as_ref().map_or("", |parent| &parent.entry.sample.source), &sample.source);
        steps.push(Step { sample: corpus::summarise(scope, &stored), mutations: sample.mutations.clone(), diff });
    }
    steps.reverse();
    Ok(steps)
}
