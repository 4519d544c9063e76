//! One bucket for each signature, and the queue of reproducers that wait for triage.

mod triage;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;

pub use triage::Triage;

use crate::protocol::{Event, Finding, Id, Statistics};
use crate::shared::Events;
use crate::tuning::SHORT_REPRODUCER_LINES;

pub struct Findings {
    buckets: FxHashMap<Id, Bucket>,
    waiting: VecDeque<Finding>,
    events: Events,
}

struct Bucket {
    finding: Finding,
    unreported_repeats: u64,
    /// One of its programs is queued or being triaged.
    busy: bool,
    /// The count from which a repeat may challenge a poor reproducer. It doubles, which keeps frequent faults cheap.
    next_challenge: u64,
}

impl Findings {
    pub fn new(saved: Vec<Finding>, events: Events) -> Self {
        let mut findings = Self { buckets: FxHashMap::default(), waiting: VecDeque::new(), events };
        saved.into_iter().for_each(|finding| findings.open(finding));
        findings
    }

    /// Reports a first occurrence at once, and counts any other.
    pub fn record(&mut self, shown: Finding) {
        let Some(bucket) = self.buckets.get_mut(&shown.id) else {
            self.events.send(Event::Found(Box::new(shown.clone())));
            return self.open(shown);
        };
        let finding = &mut bucket.finding;
        finding.count += 1;
        bucket.unreported_repeats += 1;
        if shown.known && !mem::replace(&mut finding.known, true) {
            self.events.send(Event::Found(Box::new(finding.clone())));
        }
        let poor = finding.is_flaky() || finding.reproducer.lines().count() > SHORT_REPRODUCER_LINES;
        if poor && !bucket.busy && finding.count >= bucket.next_challenge {
            (bucket.busy, bucket.next_challenge) = (true, finding.count * 2);
            self.waiting.push_back(shown);
        }
    }

    pub fn take_for_triage(&mut self) -> Option<Finding> {
        self.waiting.pop_front()
    }

    /// Takes the state of a triage. A first one is saved as it goes, and a challenger only once it has won.
    pub fn update(&mut self, state: &Finding) {
        let bucket = self.buckets.get_mut(&state.id).expect("only recorded findings are triaged");
        bucket.busy = !state.triaged;
        let held = &mut bucket.finding;
        let better = if held.triaged {
            state.triaged && merit(state) > merit(held)
        } else {
            state.triaged || state.reproducer != held.reproducer
        };
        if better {
            *held = Finding { count: held.count, known: held.known, ..state.clone() };
            self.events.send(Event::Found(Box::new(held.clone())));
        }
    }

    /// Also sends the repeats since the last report.
    pub fn report(&mut self, statistics: &mut Statistics) {
        statistics.findings = self.buckets.len() as u64;
        for (&finding, bucket) in self.buckets.iter_mut().filter(|(_, bucket)| bucket.unreported_repeats > 0) {
            self.events.send(Event::Repeated { finding, times: mem::take(&mut bucket.unreported_repeats) });
        }
    }

    fn open(&mut self, finding: Finding) {
        let busy = !finding.triaged;
        if busy {
            // Ahead of all challengers.
            self.waiting.push_front(finding.clone());
        }
        self.buckets.insert(finding.id, Bucket { finding, unreported_repeats: 0, busy, next_challenge: 0 });
    }
}

fn merit(finding: &Finding) -> impl Ord {
    (finding.attempts.iter().filter(|&&shown| shown).count(), Reverse(finding.reproducer.len()))
}
