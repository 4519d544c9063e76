//! One bucket for each signature, and the programs that wait for triage. `docs/findings.md` gives the reasons.

mod bucket;
mod exchange;
mod reduction;
mod replay;
mod shape;
mod triage;

use std::collections::VecDeque;
use std::mem;
use std::time::Instant;

use espalier_generate::config::TriageRules;
use rustc_hash::FxHashMap;

pub use replay::{Replayer, Reproduction};
pub use triage::Triage;

use self::bucket::Bucket;
use crate::protocol::{Event, Finding, Id, Statistics, Status};
use crate::shared::Events;

pub struct Findings {
    rules: TriageRules,
    buckets: Vec<Bucket>,
    /// Where the id of a signature under the present rules leads, and where that of each first finding does.
    index: FxHashMap<Id, usize>,
    /// First findings that are yet to be triaged.
    waiting: VecDeque<Finding>,
    /// The buckets that other machines opened, each with when it came.
    foreign: VecDeque<(Instant, usize)>,
    /// The bucket whose repeat was taken last. They take turns.
    turn: usize,
    events: Events,
}

impl Findings {
    pub fn new(mut saved: Vec<Finding>, rules: TriageRules, events: Events) -> Self {
        let (buckets, index, waiting, foreign) = Default::default();
        let mut findings = Self { rules: TriageRules::default(), buckets, index, waiting, foreign, turn: 0, events };
        // Further reproducers come after the finding that has their signature's id.
        saved.sort_by_key(|finding| finding.id != Id::of([finding.kind.name(), &finding.signature]));
        for finding in saved {
            match findings.buckets.iter_mut().find(|bucket| bucket.first().has_signature_of(&finding)) {
                Some(bucket) => bucket.restore(finding),
                None => findings.open(finding),
            }
        }
        findings.set_rules(rules);
        findings
    }

    /// Findings keep their ids. Where the new rules make several alike, repeats count for the oldest.
    pub fn set_rules(&mut self, rules: TriageRules) {
        let firsts = || self.buckets.iter().map(Bucket::first).enumerate();
        let own = firsts().map(|(position, first)| (first.id, position));
        let signed = firsts().rev().map(|(position, first)| (first.clone().signed(&rules).id, position));
        self.index = own.chain(signed).collect();
        self.rules = rules;
    }

    /// Reports a first occurrence at once, and counts any other.
    pub fn record(&mut self, shown: Finding) {
        let shown = shown.signed(&self.rules);
        match self.index.get(&shown.id) {
            Some(&position) => self.buckets[position].repeat(shown, &self.events),
            None => self.record_if_new(shown),
        }
    }

    /// For what triage itself comes across, which says nothing of how often fuzzing does.
    pub fn record_if_new(&mut self, shown: Finding) {
        let shown = shown.signed(&self.rules);
        if !self.index.contains_key(&shown.id) {
            self.events.send(Event::Found(Box::new(shown.clone())));
            self.open(shown);
        }
    }

    pub fn take_first(&mut self) -> Option<Finding> {
        self.waiting.pop_front().or_else(|| self.take_abandoned())
    }

    /// A later occurrence that may have another cause, or give a better reproducer.
    pub fn take_repeat(&mut self) -> Option<Finding> {
        (0..self.buckets.len()).find_map(|_| {
            self.turn = (self.turn + 1) % self.buckets.len();
            self.buckets[self.turn].take_repeat()
        })
    }

    /// Takes the state of a triage. A first one is saved as it goes, and a repeat only once it is done.
    pub fn update(&mut self, state: &Finding) {
        let bucket = self.buckets.iter_mut().find(|bucket| bucket.first().id == state.id);
        bucket.expect("only recorded findings are triaged").update(state, &self.events);
    }

    /// Also sends the repeats since the last report.
    pub fn report(&mut self, statistics: &mut Statistics) {
        statistics.findings = self.buckets.iter().map(Bucket::listed).sum();
        for bucket in self.buckets.iter_mut().filter(|bucket| bucket.unreported_repeats > 0) {
            let times = mem::take(&mut bucket.unreported_repeats);
            self.events.send(Event::Repeated { finding: bucket.first().id, times });
        }
    }

    fn open(&mut self, finding: Finding) {
        if !finding.triaged && finding.status != Status::Ignored {
            self.waiting.push_back(finding.clone());
        }
        self.index.insert(finding.id, self.buckets.len());
        self.buckets.push(Bucket::new(finding));
    }
}
