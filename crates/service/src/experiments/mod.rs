//! Two configurations side by side, for the same time and from the same corpus. `docs/experiments.md` is its manual.

mod tally;
mod trial;

use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;

use espalier_campaign::{Id, TargetProgress};
use espalier_store::{Campaign, Figures, StoredExperiment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::trial::Trial;
use crate::api::{Page, Paging};
use crate::campaigns::{MOST_JOBS, readable};
use crate::config::{Change, Edit};
use crate::{Error, Result, Scope};

const LONGEST: u32 = 24 * 60 * 60;
/// A running experiment writes its record twice a second. After this many, its process is gone.
const SILENCE: i64 = 120;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentRequest {
    /// What it is to find out.
    #[serde(default)]
    pub question: String,
    /// What the first arm changes in the configuration in force. Without it, nothing.
    pub baseline: Option<Edit>,
    /// What the second arm changes in it.
    pub candidate: Edit,
    #[schemars(range(min = 1, max = LONGEST))]
    pub seconds: u32,
    /// Of each arm. Without it, one.
    #[schemars(range(max = MOST_JOBS))]
    pub jobs: Option<NonZeroU32>,
    pub seed: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Experiment {
    /// From 1, within its campaign.
    pub number: u32,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ExperimentRecord")]
pub struct Record {
    pub question: String,
    pub author: String,
    pub state: State,
    pub failure: Option<String>,
    /// In seconds since 1970.
    pub started: u64,
    /// How long it is to run.
    pub seconds: u32,
    /// Of each arm.
    pub jobs: u32,
    pub seed: u64,
    pub engine: String,
    /// The revision that was in force when it started.
    pub revision: u32,
    /// From the baseline's configuration to the candidate's.
    pub changes: Vec<Change>,
    pub baseline: Arm,
    pub candidate: Arm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ExperimentState")]
pub enum State {
    Running,
    Finished,
    /// It was ended early. Both arms have still had the same time.
    Stopped,
    Failed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ExperimentArm")]
pub struct Arm {
    /// Where its configuration is from.
    pub label: String,
    /// In TOML.
    pub config: String,
    /// Its edges, corpus and findings include what it started with.
    pub figures: Figures,
    /// The edges that its own programs gained.
    pub new_edges: u64,
    /// Those of them that the other arm has not reached.
    pub only_edges: u64,
    pub targets: Vec<TargetProgress>,
    /// The findings that the campaign did not have at the start. They are among the campaign's now.
    pub new_findings: Vec<Id>,
    /// How often it showed a finding again, whether the campaign's or its own.
    pub repeats: u64,
    /// At most 60 points, oldest first. A list of experiments leaves them out.
    pub history: Vec<Figures>,
}

/// Runs one on the caller's thread, until its time is up or `stop` is raised.
pub fn run(
    scope: &Scope,
    request: &ExperimentRequest,
    author: &str,
    unconfined: bool,
    stop: &AtomicBool,
) -> Result<Experiment> {
    let trial = Trial::prepare(scope, request, author, unconfined)?;
    let number = trial.register()?;
    trial.run(number, stop)?;
    show(scope, number)
}

/// Newest first.
pub fn list(scope: &Scope, paging: Paging) -> Result<Page<Experiment>> {
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    let (total, range) = (campaign.count_experiments()?, paging.range()?);
    let brief = |number| {
        let mut experiment = read(campaign, scope, number)?;
        experiment.record.baseline.history.clear();
        experiment.record.candidate.history.clear();
        Ok(experiment)
    };
    let experiments = (1..=total).rev().skip(range.start).take(range.len()).map(brief);
    Ok(paging.page(experiments.collect::<Result<_>>()?, total as usize))
}

pub fn show(scope: &Scope, number: u32) -> Result<Experiment> {
    read(scope.open()?.campaign(&scope.campaign), scope, number)
}

fn read(campaign: Campaign, scope: &Scope, number: u32) -> Result<Experiment> {
    let missing = || Error::NotFound(format!("this campaign has no experiment {number}"));
    let StoredExperiment { age, mut record } = campaign.experiment::<Record>(number)?.ok_or_else(missing)?;
    record.failure = record.failure.map(|reason| readable(reason, scope));
    if record.state == State::Running && age > SILENCE {
        (record.state, record.failure) = (State::Failed, Some("the process that ran it has ended".into()));
    }
    Ok(Experiment { number, record })
}
