//! What a campaign is told and what it reports: plain data, fit to store or to send to another machine.

mod finding;
mod id;
mod observer;
mod sample;
mod statistics;
mod worker;

use espalier_generate::Config;
use serde::{Deserialize, Serialize};

pub use finding::{Attempt, Finding, FindingKind, Status};
pub use id::Id;
pub use observer::{Observation, Watch};
pub use sample::{Ending, Measurement, Origin, Priority, Sample, script};
pub use statistics::{Statistics, TargetProgress, Yield};
pub use worker::{Delivery, WorkerState, WorkerStatus};

use crate::Aim;

/// What earlier runs of a campaign left behind. The default starts from nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Saved {
    /// Every sample that has not been superseded. The edges reached so far are the union of their measurements.
    pub corpus: Vec<Entry>,
    pub findings: Vec<Finding>,
    /// How often the campaign was started before. It enters the seeds, so that no run repeats another.
    pub earlier_runs: u64,
}

/// The oracles that a campaign uses beside `crash`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Oracles {
    pub kinds: Vec<FindingKind>,
    /// Of each job's time, between 0 and 1.
    pub share: f64,
}

impl Oracles {
    pub fn new(kinds: &[FindingKind], share: Option<f64>) -> Self {
        let kinds = [FindingKind::Bytecode, FindingKind::Jit].into_iter().filter(|kind| kinds.contains(kind));
        Self { kinds: kinds.collect(), share: share.unwrap_or(crate::tuning::ORACLE_SHARE) }
    }
}

impl Default for Oracles {
    fn default() -> Self {
        Self::new(&[], None)
    }
}

/// A sample of the active corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub sample: Sample,
    pub priority: Priority,
    /// The part of all time, from 0 to 1, that is set aside to follow its variants.
    pub share: f64,
    /// None where this build of the engine has not run the sample. Such samples are run soon.
    pub measurement: Option<Measurement>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Stop,
    /// Adds samples that the sender has stored. Those that the campaign already has are ignored.
    Add(Vec<Entry>),
    Reconfigure(Box<Config>),
    /// Gives samples these priorities, shares and plans. One with a share or a plan is added if it is missing.
    Steer(Vec<Entry>),
    /// Takes the place of the aim so far.
    Aim(Box<Aim>),
    /// Says which new samples are to be sent as [`Event::Observed`] from now on.
    Watch(Watch),
    /// Takes a worker's events as if a job had come upon the same things, and ends with [`Event::Merged`].
    ///
    /// A `Progress` among them holds counts to add. A `Kept` without a measurement is from another build.
    Merge(Delivery, Vec<Event>),
    /// On a worker: follows the `Kept`, `Measured` and `Found` events of the server's campaign, and sends none.
    Learn(Vec<Event>),
}

/// Applied in order to a [`Saved`], any prefix of a campaign's events leaves a state that it can resume from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The campaign made a sample and keeps it.
    ///
    /// The sample that it `supersedes` leaves the active corpus in the same step. If an earlier run stored the same
    /// id and superseded it, it becomes active again, with this measurement.
    Kept { entry: Box<Entry>, supersedes: Option<Id> },
    /// A worker kept a sample whose edges another had reached first. It is stored as superseded by that one, since
    /// it may have descendants.
    Outdone { sample: Box<Sample>, by: Id },
    /// Sets or replaces the measurement of a stored sample.
    Measured { sample: Id, measurement: Measurement },
    /// A new finding, or a newer state of one, whose count is 0. Only [`Event::Repeated`] changes the count of one
    /// that is stored, and only a user its status and its parent.
    Found(Box<Finding>),
    /// Adds to a finding's count.
    Repeated { finding: Id, times: u64 },
    /// Sent a few times a second, and as the last event.
    Progress(Statistics),
    /// All that comes of a [`Command::Merge`] has been sent, with no `Progress` in between. It must be stored
    /// together with that.
    Merged(Delivery),
    /// A [`Command::Reconfigure`] is in force.
    Reconfigured,
    /// A [`Command::Reconfigure`] was refused for this reason, and the campaign goes on as it was.
    Refused(String),
    /// One of the few new samples that a [`Watch`] gets to see.
    Observed(Box<Observation>),
}
