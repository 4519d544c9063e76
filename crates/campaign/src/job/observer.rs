//! Shows a few of a job's new samples to those who watch, at a bounded rate.

use std::sync::Arc;
use std::time::Instant;

use super::fuzz::{Draft, Tried};
use super::{Job, Stage};
use crate::corpus::Parent;
use crate::error::Halt;
use crate::protocol::{Event, Id, Observation, Watch};
use crate::tuning::{OBSERVATION_INTERVAL, OBSERVED_BYTES, OBSERVED_JOBS, WATCHED_SHARE};

pub struct Observer {
    job: usize,
    /// Taken from the campaign once a turn, so that a run costs no lock.
    pub watch: Arc<Watch>,
    /// When the next observation is due: of any sample, and of a watched parent's variant.
    due: [Instant; 2],
    next_pick: Instant,
}

impl Observer {
    pub fn new(job: usize) -> Self {
        let now = Instant::now();
        Self { job, watch: Arc::default(), due: [now; 2], next_pick: now }
    }

    /// Asked before the run, since afterwards a slow sample would be the likelier to be due.
    pub fn wants(&mut self, draft: &Draft, parent: Option<&Parent>, jobs: usize) -> bool {
        let is_watched = parent.is_some_and(|parent| self.watch.parents.contains(&parent.sample.id));
        let due = &mut self.due[usize::from(is_watched)];
        let wanted = (is_watched || self.watch.everything) && Instant::now() >= *due;
        if wanted {
            let turns = jobs.div_ceil(OBSERVED_JOBS) * (1 + draft.source.len() / OBSERVED_BYTES);
            *due = Instant::now() + OBSERVATION_INTERVAL * turns as u32;
        }
        wanted
    }
}

impl Job<'_> {
    pub(super) fn show(&self, draft: &Draft, parent: Option<&Parent>, tried: Tried) {
        let prelude = parent.and_then(|parent| parent.sample.prelude.as_deref());
        self.shared.events.send(Event::Observed(Box::new(Observation {
            job: self.observer.job,
            parent: parent.map(|parent| (parent.sample.id, parent.sample.source.clone())),
            mutations: draft.variant.mutations.clone(),
            source: draft.source.clone(),
            ending: tried.ending,
            new_edges: tried.new_edges,
            kept: (tried.new_edges > 0).then(|| Id::of([prelude.unwrap_or_default(), &draft.source])),
        })));
    }

    /// In a large corpus, hours may pass before a watched sample is picked by chance.
    pub(super) fn mutate_watched(&mut self) -> Result<(), Halt> {
        let Some(&watched) = self.rng.choice(&self.observer.watch.parents) else { return Ok(()) };
        let started = Instant::now();
        if started < self.observer.next_pick {
            return Ok(());
        }
        let parent = self.shared.corpus.lock().pick_named(watched, &mut self.rng);
        if let Some(parent) = parent {
            self.charged(Stage::Mutate, |job| job.mutate(&parent))?;
        }
        self.observer.next_pick = started + started.elapsed().div_f64(WATCHED_SHARE).max(OBSERVATION_INTERVAL);
        Ok(())
    }
}
