//! Sorts a worker's events into what must reach the disk at once, and what can be summed up until it is sent.

use std::collections::BTreeMap;
use std::mem;

use espalier_campaign::{Event, Finding, Id, Observation, Statistics};

/// Of the scripts that ran before a finding, the latest are kept up to this size.
const EARLIER_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Outbox {
    pub finds: Vec<Event>,
    pub observations: Vec<Observation>,
    repeats: BTreeMap<Id, u64>,
    latest: Statistics,
    counted: Statistics,
}

impl Outbox {
    pub fn add(&mut self, event: Event) {
        match event {
            Event::Found(finding) => self.finds.push(Event::Found(trimmed(*finding).into())),
            Event::Kept { .. } | Event::Measured { .. } => self.finds.push(event),
            Event::Repeated { finding, times } => *self.repeats.entry(finding).or_default() += times,
            Event::Progress(statistics) => self.latest = statistics,
            Event::Observed(observation) => self.observations.push(*observation),
            Event::Outdone { .. } | Event::Merged(_) | Event::Reconfigured | Event::Refused(_) => {}
        }
    }

    /// Adds what has been counted since the last call to the finds.
    pub fn sum_up(&mut self) {
        let repeats = mem::take(&mut self.repeats).into_iter();
        self.finds.extend(repeats.map(|(finding, times)| Event::Repeated { finding, times }));
        let counts = self.latest.since(&self.counted);
        if counts.largest_count() > 0 {
            self.finds.push(Event::Progress(counts));
            self.counted = self.latest.clone();
        }
    }
}

fn trimmed(mut finding: Finding) -> Finding {
    let mut total = 0;
    let too_early = finding.earlier.iter().rposition(|script| {
        total += script.len();
        total > EARLIER_BYTES
    });
    finding.earlier.drain(..too_early.map_or(0, |last| last + 1));
    finding
}
