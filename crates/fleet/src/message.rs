//! What a server and its workers say to each other.

use std::time::Duration;

use espalier_campaign::{
    Aim, Command, Entry, Event, Finding, Measurement, Observation, Oracles, Origin, Sample, Watch, WorkerStatus,
};
use espalier_generate::Config;
use serde::{Deserialize, Serialize};

/// About how much text goes into one message, unless a single sample or finding has more.
pub(crate) const PORTION_BYTES: usize = 512 << 10;
/// No honest count comes near it, and no sum of such counts overflows.
const LARGEST_COUNT: u64 = 1 << 40;
const LONGEST_RUN: Duration = Duration::from_secs(24 * 60 * 60);
const NAME_BYTES: usize = 64;

/// One step of a campaign's feed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// The first of each feed. The corpus and the findings follow, up to `Ready`.
    Begin(Box<Terms>),
    Corpus(Vec<Entry>),
    Finding(Box<Finding>),
    Ready,
    Revise {
        revision: u32,
        config: Box<Config>,
    },
    Command(Command),
    /// The campaign was paused, or has reached its limit.
    End,
}

/// How the campaign is fuzzed. It names a build, and never a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    /// What the server calls the engine.
    pub engine: String,
    pub build: String,
    pub revision: u32,
    pub config: Config,
    pub oracles: Oracles,
    pub aim: Aim,
    pub watch: Watch,
}

/// What a worker says about once a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Grows with each report.
    pub serial: u64,
    pub status: WorkerStatus,
    /// If there are any, they begin with the oldest in the spool. So none can overtake another.
    pub batches: Vec<Batch>,
    /// These are sent once, and may be lost.
    pub observations: Vec<Observation>,
}

/// One file of a spool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// The run of the worker that wrote it.
    pub session: String,
    /// Grows within a session.
    pub number: u64,
    pub build: String,
    pub events: Vec<Event>,
}

/// The answer to a report. Every version must be able to read it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    /// The report whose batches the workspace now has. None where it could not be read.
    pub serial: Option<u64>,
    /// The numbers of those of them that the server will never take.
    pub refused: Vec<u64>,
    pub reason: Option<String>,
    /// How many workers the campaign has.
    pub workers: u32,
}

impl Batch {
    /// Refuses what no worker's campaign can have sent, on an engine with so many edges.
    pub fn check(&self, engine_edges: u64) -> Result<(), String> {
        require(self.session.len() <= NAME_BYTES && self.number <= LARGEST_COUNT, "its name is too long")?;
        let measured = |Measurement { cost, gained, .. }: &Measurement| {
            require(*cost <= LONGEST_RUN, "a run took too long")?;
            require(gained.max().is_none_or(|edge| u64::from(edge) <= engine_edges), "the engine lacks an edge")
        };
        self.events.iter().try_for_each(|event| match event {
            Event::Kept { entry, .. } => {
                let Sample { id, origin, source, prelude, .. } = &entry.sample;
                let is_its_own = Sample::new(*origin, source.clone(), prelude.clone()).id == *id;
                require(is_its_own, "a sample's id is not that of its text")?;
                require(*origin != Origin::Imported && entry.share == 0.0, "a sample claims to be a user's")?;
                entry.measurement.as_ref().map_or(require(false, "a sample was never run"), measured)
            }
            Event::Measured { measurement, .. } => measured(measurement),
            Event::Found(finding) => require(finding.count <= 1, "a finding counts more than itself"),
            Event::Repeated { times, .. } => require(*times <= LARGEST_COUNT, "a count is too large"),
            Event::Progress(counts) => require(counts.largest_count() <= LARGEST_COUNT, "a count is too large"),
            _ => require(false, "an event is not a worker's"),
        })
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("a batch is malformed: {otherwise}")) }
}

/// Cuts a list into parts of about [`PORTION_BYTES`].
pub(crate) fn portions<T>(items: Vec<T>, bytes: fn(&T) -> usize) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let (mut portion, mut total) = (Vec::new(), 0);
        while total < PORTION_BYTES
            && let Some(item) = items.next()
        {
            total += bytes(&item);
            portion.push(item);
        }
        (!portion.is_empty()).then_some(portion)
    })
}

/// What an entry or an event takes beside its texts, roughly.
const OVERHEAD_BYTES: usize = 400;

pub(crate) fn entry_bytes(Entry { sample, .. }: &Entry) -> usize {
    OVERHEAD_BYTES + sample.source.len() + sample.prelude.as_ref().map_or(0, |prelude| prelude.len())
}

pub(crate) fn event_bytes(event: &Event) -> usize {
    match event {
        Event::Kept { entry, .. } => entry_bytes(entry),
        Event::Found(finding) => finding.scripts().chain([&*finding.original, &finding.output]).map(str::len).sum(),
        _ => OVERHEAD_BYTES,
    }
}
