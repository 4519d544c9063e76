//! Two configurations side by side.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::api::{Context, Operation, Page, Paging};
use crate::experiments::{self, Experiment, ExperimentRequest};

/// Lists a campaign's experiments, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListExperiments {
    pub campaign: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListExperiments {
    type Output = Page<Experiment>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        experiments::list(&context.scope, self.paging)
    }
}

/// Starts two configurations side by side, and returns at once with the number by which to follow them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct StartExperiment {
    pub campaign: String,
    #[serde(flatten)]
    pub request: ExperimentRequest,
}

impl Operation for StartExperiment {
    type Output = Experiment;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.start_experiment(&context.scope, &self.request, &context.key.user)
    }
}

/// Shows an experiment, with its results so far.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetExperiment {
    pub campaign: String,
    pub number: u32,
}

impl Operation for GetExperiment {
    type Output = Experiment;

    fn run(self, context: &Context) -> Result<Self::Output> {
        experiments::show(&context.scope, self.number)
    }
}

/// Ends an experiment early.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct StopExperiment {
    pub campaign: String,
    pub number: u32,
}

impl Operation for StopExperiment {
    type Output = Experiment;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.stop_experiment(&context.scope, self.number)
    }
}
