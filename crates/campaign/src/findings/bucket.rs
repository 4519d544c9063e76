//! The occurrences of one signature, which may have several causes.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::mem;

use super::shape::Shape;
use crate::protocol::{Event, Finding, Id, Status};
use crate::shared::Events;
use crate::tuning::{REPRODUCERS, WAITING_REPEATS};

pub struct Bucket {
    /// One for each distinct reproducer. The first holds the count.
    cases: Vec<Case>,
    /// Repeats that looked like no known cause when they came.
    waiting: VecDeque<Finding>,
    /// One that is reduced whatever it looks like, when no other waits.
    spot_check: Option<Finding>,
    /// The count from which the next is taken. It doubles each time.
    next_spot_check: u64,
    pub unreported_repeats: u64,
}

struct Case {
    finding: Finding,
    shape: Shape,
}

impl Case {
    fn new(finding: Finding) -> Self {
        Self { shape: if finding.triaged { Shape::of(&finding) } else { Shape::default() }, finding }
    }

    /// Gives this row another reproducer, and returns the one that it had.
    fn replace(&mut self, new: Self, events: &Events) -> Self {
        let Finding { id, count, known, status, parent, .. } = self.finding;
        let signature = self.finding.signature.clone();
        let finding = Finding { id, signature, count, known, status, parent, ..new.finding };
        events.send(Event::Found(Box::new(Finding { count: 0, ..finding.clone() })));
        mem::replace(self, Self { finding, shape: new.shape })
    }
}

impl Bucket {
    pub fn new(first: Finding) -> Self {
        let next_spot_check = first.count * 2;
        Self {
            cases: vec![Case::new(first)],
            waiting: VecDeque::new(),
            spot_check: None,
            next_spot_check,
            unreported_repeats: 0,
        }
    }

    pub fn first(&self) -> &Finding {
        &self.cases[0].finding
    }

    /// How many lines it has in a list of findings.
    pub fn listed(&self) -> u64 {
        self.cases.iter().filter(|case| case.finding.parent.is_none()).count() as u64
    }

    /// Takes back a further reproducer that an earlier run found.
    pub fn restore(&mut self, finding: Finding) {
        self.cases.push(Case::new(finding));
    }

    pub fn repeat(&mut self, shown: Finding, events: &Events) {
        self.note_if_known(&shown, events);
        let first = &mut self.cases[0].finding;
        first.count += 1;
        self.unreported_repeats += 1;
        // Triage reports back by this id, which new rules may have made another.
        let (shown, count) = (Finding { id: first.id, ..shown }, first.count);
        if first.status == Status::Ignored {
            return;
        }
        // An import comes only once, so it always gets a place.
        if (shown.known || self.waiting.len() < WAITING_REPEATS) && !self.explains(&shown) {
            self.waiting.push_back(shown);
        } else if count >= self.next_spot_check {
            (self.spot_check, self.next_spot_check) = (Some(shown), count * 2);
        }
    }

    pub fn take_repeat(&mut self) -> Option<Finding> {
        if !self.first().triaged || self.cases.len() >= REPRODUCERS {
            return None;
        }
        while let Some(repeat) = self.waiting.pop_front() {
            if !self.explains(&repeat) {
                return Some(repeat);
            }
        }
        self.spot_check.take()
    }

    pub fn update(&mut self, state: &Finding, events: &Events) {
        let held = self.first();
        if held.triaged {
            if state.triaged {
                self.consider(Case::new(state.clone()), events);
            }
        } else if state.triaged || state.reproducer != held.reproducer || state.earlier.len() < held.earlier.len() {
            self.cases[0].replace(Case::new(state.clone()), events);
        }
    }

    /// Takes a worker's state of one of its findings, where that is further on. Several may be at work on one.
    pub fn merge(&mut self, state: Finding, events: &Events) {
        self.count(state.count, events);
        self.note_if_known(&state, events);
        let size = |finding: &Finding| finding.scripts().map(str::len).sum::<usize>();
        if !self.first().triaged && state.parent.is_none() {
            if state.triaged || size(&state) < size(self.first()) {
                self.cases[0].replace(Case::new(state), events);
            }
        } else if state.triaged && self.cases.len() < REPRODUCERS {
            self.consider(Case::new(state), events);
        }
    }

    /// Adds occurrences on a worker, and reports them at once.
    pub fn count(&mut self, times: u64, events: &Events) {
        if times > 0 {
            self.cases[0].finding.count += times;
            events.send(Event::Repeated { finding: self.first().id, times });
        }
    }

    /// Takes the server's state of one of its findings, once that is triaged.
    pub fn learn(&mut self, state: Finding) {
        match self.cases.iter_mut().find(|case| case.finding.id == state.id) {
            _ if !state.triaged => {}
            Some(case) => *case = Case::new(Finding { count: case.finding.count, ..state }),
            None => self.restore(state),
        }
    }

    fn note_if_known(&mut self, shown: &Finding, events: &Events) {
        let first = &mut self.cases[0].finding;
        if shown.known && !mem::replace(&mut first.known, true) {
            events.send(Event::Found(Box::new(Finding { count: 0, ..first.clone() })));
        }
    }

    /// Keeps a reduced repeat if it is better than its like, or has no like. A flaky one never adds to the list.
    fn consider(&mut self, mut new: Case, events: &Events) {
        let like = self.cases.iter().position(|case| case.shape == new.shape);
        let rival = like.or(self.first().is_flaky().then_some(0));
        match rival.map(|position| &mut self.cases[position]) {
            Some(rival) if merit(&new.finding) > merit(&rival.finding) => {
                let reliable = !new.finding.is_flaky();
                new = rival.replace(new, events);
                if like.is_some() || !reliable || new.finding.shown() == 0 {
                    return;
                }
            }
            None if !new.finding.is_flaky() => {}
            _ => return,
        }
        let first = self.first();
        let id = Id::of([&first.id.to_string(), &new.finding.scripts().collect::<String>()]);
        let (signature, parent) = (first.signature.clone(), Some(first.id));
        new.finding = Finding { id, signature, parent, count: 0, known: false, status: Status::New, ..new.finding };
        events.send(Event::Found(Box::new(new.finding.clone())));
        self.cases.push(new);
    }

    /// Whether a program has all that a known reproducer is made of, and so probably has the same cause.
    fn explains(&self, shown: &Finding) -> bool {
        let mut reliable = self.cases.iter().filter(|case| case.finding.triaged && !case.finding.is_flaky());
        reliable.any(|case| case.shape.fits(&shown.reproducer))
    }
}

fn merit(finding: &Finding) -> impl Ord + use<> {
    let percent = finding.shown() * 100 / finding.attempts.len().max(1);
    (percent, Reverse(finding.earlier.len()), Reverse(finding.scripts().map(str::len).sum::<usize>()))
}
