//! The run observer: what a campaign's executors pick, change and run, as a sequence of diffs.

use std::thread;
use std::time::{Duration, Instant};

use espalier_campaign::{Ending, Observation};
pub use espalier_store::ObservedStep;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::api::at_most;
use crate::{Result, Scope, campaigns, corpus, diff};

const DIFF_BYTES: usize = 16 << 10;
const DEFAULT_STEPS: u32 = 50;
const MOST_STEPS: u32 = 500;
const LONGEST_WAIT: u32 = 10;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ObserverRequest {
    /// Only the variants of this sample, which the executors then pick now and then. Its id, or the first digits.
    pub parent: Option<String>,
    /// Only what has come since the answer that had this `next`.
    pub after: Option<u64>,
    /// The most steps to return; the latest are taken. Without it, 50.
    #[schemars(range(max = MOST_STEPS))]
    pub limit: Option<u32>,
    /// The most seconds to wait for fresh steps: for any with `after`, and otherwise for `limit` of them.
    #[schemars(range(max = LONGEST_WAIT))]
    pub wait: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Timeline {
    /// Otherwise no more steps will come, and these are from when it last ran and was watched.
    pub running: bool,
    /// Oldest first.
    pub steps: Vec<ObservedStep>,
    /// The `after` with which to go on.
    pub next: u64,
}

/// Reading is what turns the observer on, for a few seconds. So the first answer may be empty unless it waits.
pub fn read(scope: &Scope, request: &ObserverRequest) -> Result<Timeline> {
    let limit = at_most("limit", request.limit.unwrap_or(DEFAULT_STEPS), MOST_STEPS)?;
    let deadline =
        Instant::now() + Duration::from_secs(at_most("wait", request.wait.unwrap_or(0), LONGEST_WAIT)?.into());
    let store = campaigns::open_existing(scope)?;
    let campaign = store.campaign(&scope.campaign);
    let parent = request.parent.as_ref().map(|id| corpus::find(&store, scope, id)).transpose()?;
    let parent = parent.map(|stored| stored.entry.sample.id);

    let (stale, enough) = match request.after {
        Some(after) => (after, limit.min(1)),
        None => (campaign.steps(None, 0, 1)?.pop().map_or(0, |step| step.sequence), limit),
    };
    let running = loop {
        if !campaign.is_running()? {
            break false;
        }
        campaign.renew_watch(parent)?;
        if Instant::now() >= deadline || campaign.steps(parent, stale, enough)?.len() == enough as usize {
            break true;
        }
        thread::sleep(POLL_INTERVAL);
    };

    let mut steps = campaign.steps(parent, request.after.unwrap_or(0), limit)?;
    if !scope.allows(Capability::Findings) {
        let hidden = corpus::hidden(&store, scope)?;
        let tells =
            |step: &ObservedStep| step.outcome == Ending::Crashed || step.parent.is_some_and(|id| hidden.contains(&id));
        for step in steps.iter_mut().filter(|step| tells(step)) {
            (step.diff, step.mutations, step.cut) = (String::new(), Vec::new(), true);
        }
    }
    Ok(Timeline { running, next: steps.last().map_or(stale, |step| step.sequence), steps })
}

pub(crate) fn step(
    Observation { job, parent, mutations, source, ending, new_edges, kept }: Observation,
    worker: Option<String>,
) -> ObservedStep {
    let (parent, before) = parent.unzip();
    let mut diff = diff::unified(before.as_deref().unwrap_or_default(), &source);
    let cut = diff.len() > DIFF_BYTES;
    diff.truncate(diff.floor_char_boundary(DIFF_BYTES));
    let time = espalier_store::now();
    ObservedStep { sequence: 0, time, worker, job, parent, mutations, diff, cut, outcome: ending, new_edges, kept }
}
