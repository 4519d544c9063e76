//! What a campaign and its samples reach in the engine.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::programs::timeout;
use crate::Result;
use crate::api::{Context, Operation, at_most};
use crate::coverage::{
    self, Annotated, CoverageRequest, DiffRequest, Difference, Grouping, Lcov, Region, Replayed, Subject, Summary,
};
use crate::engines::EngineChoice;

const DEFAULT_ROWS: u32 = 100;
const MAX_ROWS: u32 = 5000;
const REPLAY_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Code {
    /// Without one, all of the engine.
    pub within: Option<Region>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl From<Code> for CoverageRequest {
    fn from(Code { within, engine }: Code) -> Self {
        Self { engine: EngineChoice::confined(engine), within }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rows {
    /// The most rows to return. Without it, 100.
    #[schemars(range(max = MAX_ROWS))]
    pub limit: Option<u32>,
}

impl Rows {
    fn limit(&self) -> Result<usize> {
        Ok(at_most("limit", self.limit.unwrap_or(DEFAULT_ROWS), MAX_ROWS)? as usize)
    }
}

/// Sums up what a campaign has reached, the largest parts first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetCoverage {
    pub campaign: String,
    /// Without one, the best that the build allows.
    pub by: Option<Grouping>,
    #[serde(flatten)]
    pub code: Code,
    #[serde(flatten)]
    pub rows: Rows,
}

impl Operation for GetCoverage {
    type Output = Summary;

    fn run(self, context: &Context) -> Result<Self::Output> {
        coverage::summary(&context.scope, &self.code.into(), self.by, self.rows.limit()?)
    }
}

/// Lists the largest functions of which nothing has been reached.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListUnreached {
    pub campaign: String,
    #[serde(flatten)]
    pub code: Code,
    #[serde(flatten)]
    pub rows: Rows,
}

impl Operation for ListUnreached {
    type Output = Summary;

    fn run(self, context: &Context) -> Result<Self::Output> {
        coverage::unreached(&context.scope, &self.code.into(), self.rows.limit()?)
    }
}

/// Writes a campaign's coverage as an lcov trace file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetLcov {
    pub campaign: String,
    #[serde(flatten)]
    pub code: Code,
}

impl Operation for GetLcov {
    type Output = Lcov;

    fn run(self, context: &Context) -> Result<Self::Output> {
        coverage::lcov(&context.scope, &self.code.into(), None)
    }
}

/// Shows the engine's source, with what has been reached on each line.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetAnnotatedSource {
    pub campaign: String,
    pub region: Region,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for GetAnnotatedSource {
    type Output = Vec<Annotated>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let code = Code { within: Some(self.region), engine: self.engine };
        coverage::annotate_with_any(&context.scope, &code.into(), &context.api.sources)
    }
}

/// Runs the corpus again for up to five seconds, and lists the samples that reach some code.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FindSamplesReaching {
    pub campaign: String,
    pub region: Region,
    /// Without one, the campaign's.
    pub engine: Option<String>,
    #[serde(flatten)]
    pub rows: Rows,
}

impl Operation for FindSamplesReaching {
    type Output = Replayed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (code, limit) = (Code { within: Some(self.region), engine: self.engine }, self.rows.limit()?);
        let mut replayed = coverage::reaching(&context.scope, &code.into(), REPLAY_TIME)?;
        replayed.samples.truncate(limit);
        Ok(replayed)
    }
}

/// Shows what each of two programs reaches and the other does not.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DiffCoverage {
    pub campaign: String,
    pub first: Subject,
    pub second: Subject,
    /// For each of them. Without it, 5000.
    pub timeout_ms: Option<u32>,
    #[serde(flatten)]
    pub code: Code,
}

impl Operation for DiffCoverage {
    type Output = Difference;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (subjects, timeout) = ([self.first, self.second], timeout(self.timeout_ms)?);
        coverage::diff(&context.scope, &DiffRequest { subjects, coverage: self.code.into(), timeout })
    }
}
