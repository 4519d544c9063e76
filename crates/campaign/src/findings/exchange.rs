//! Findings from other machines. Whoever comes upon one triages it, and the others only if that takes too long.

use std::time::Instant;

use super::{Bucket, Findings};
use crate::protocol::{Event, Finding, Id, Status};
use crate::tuning::FOREIGN_TRIAGE;

impl Findings {
    /// On the server. What is a first occurrence on a worker may be a repeat here.
    pub fn merge(&mut self, state: Finding) {
        match self.position(&state) {
            Some(position) => self.buckets[position].merge(state, &self.events),
            None => {
                let first = Finding { count: 1, parent: None, ..state };
                self.events.send(Event::Found(Box::new(first.clone())));
                self.adopt(first);
            }
        }
    }

    pub fn merge_repeats(&mut self, finding: Id, times: u64) {
        if let Some(&position) = self.index.get(&finding) {
            self.buckets[position].count(times, &self.events);
        }
    }

    /// On a worker.
    pub fn learn(&mut self, state: Finding) {
        match self.position(&state) {
            Some(position) => self.buckets[position].learn(state),
            None => self.adopt(state),
        }
    }

    /// One whose finder seems to have died.
    pub(super) fn take_abandoned(&mut self) -> Option<Finding> {
        let overdue = std::iter::from_fn(|| self.foreign.pop_front_if(|(came, _)| came.elapsed() >= FOREIGN_TRIAGE));
        let mut firsts = overdue.map(|(_, position)| self.buckets[position].first());
        firsts.find(|first| !first.triaged && first.status != Status::Ignored).cloned()
    }

    fn position(&self, state: &Finding) -> Option<usize> {
        let by_signature = self.buckets.iter().position(|bucket| bucket.first().has_signature_of(state));
        by_signature.or_else(|| self.index.get(&state.id).copied())
    }

    fn adopt(&mut self, first: Finding) {
        self.foreign.push_back((Instant::now(), self.buckets.len()));
        self.index.insert(first.id, self.buckets.len());
        self.buckets.push(Bucket::new(first));
    }
}
