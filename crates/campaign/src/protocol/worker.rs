use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Names one batch of a worker's events. Each session's batches come in the order of their numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub session: String,
    pub number: u64,
}

/// What a worker says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkerStatus {
    pub name: String,
    pub state: WorkerState,
    /// Why it does not fuzz, or what was refused while it does.
    pub reason: Option<String>,
    /// Of Espalier.
    pub version: String,
    /// Of the engine that it fuzzes.
    pub build: Option<String>,
    pub jobs: u32,
    /// Of the configuration that is in force there.
    pub revision: Option<u32>,
    /// Since it was started.
    pub executions: u64,
    /// Executions a second.
    pub speed: f64,
    /// Batches on its disk that wait to be sent.
    pub spooled: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkerState {
    Fuzzing,
    /// For the campaign to run, for its corpus, or for room in the spool.
    #[default]
    Waiting,
    /// It cannot work for this campaign.
    Refused,
    /// Nothing was heard of it lately: it has ended or is cut off, or the campaign is not running.
    Silent,
}
