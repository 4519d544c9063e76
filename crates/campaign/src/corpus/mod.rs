//! The active samples, the edges that they are credited with, and the choice of parents.

mod coverage;
mod exchange;
mod lottery;
mod programs;
mod steering;
mod weight;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use espalier_generate::{Observations, Program};
use fastrand::Rng;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

pub use coverage::Hits;
pub use weight::Offspring;

use crate::Aim;
use crate::protocol::{Ending, Entry, Event, Id, Measurement, Origin, Priority, Sample, Statistics};
use crate::shared::Events;
use crate::tuning::{AIMED_SHARE, BATCH, CHILDREN_BEFORE_MINIMISING};
use coverage::Coverage;
use lottery::Lottery;
use programs::Programs;

pub struct Corpus {
    pub coverage: Coverage,
    slots: Vec<Slot>,
    positions: FxHashMap<Id, usize>,
    /// Samples that no job has taken yet for their first run.
    waiting: VecDeque<Arc<Sample>>,
    /// The same, for a corpus that comes from another build. They take turns with fuzzing.
    replays: VecDeque<Arc<Sample>>,
    unmeasured: u64,
    lottery: Lottery,
    /// The samples that have a share of the time, by their shares.
    chosen: Lottery,
    /// The samples that lead to a target.
    aimed: Lottery,
    aim: Arc<Aim>,
    programs: Programs,
    hits: Arc<Hits>,
    events: Events,
}

/// A smaller form takes over its sample's slot, with the priority and the record.
struct Slot {
    sample: Arc<Sample>,
    priority: Priority,
    share: f64,
    measurement: Option<Measurement>,
    offspring: Offspring,
    /// They outlive the cached tree, since the same text always parses to the same nodes.
    observations: Option<Arc<Observations>>,
    minimisable: bool,
    parses: bool,
}

/// A sample that was picked to be mutated.
pub struct Parent {
    pub sample: Arc<Sample>,
    pub cost: Duration,
    /// None where it has to be parsed first.
    pub program: Option<Arc<Program>>,
    /// None where it has to be observed first.
    pub observations: Option<Arc<Observations>>,
    /// Other samples to take code from.
    pub donors: Vec<Arc<Program>>,
}

/// A confirmed run of a sample.
pub struct Reach {
    pub ending: Ending,
    pub cost: Duration,
    /// The edges that it may be the first to reach.
    pub edges: Vec<u32>,
}

/// Changes to the set of samples.
impl Corpus {
    pub fn new(hits: Arc<Hits>, aim: Arc<Aim>, events: Events) -> Self {
        Self {
            coverage: Coverage::default(),
            slots: Vec::new(),
            positions: FxHashMap::default(),
            waiting: VecDeque::new(),
            replays: VecDeque::new(),
            unmeasured: 0,
            lottery: Lottery::default(),
            chosen: Lottery::default(),
            aimed: Lottery::default(),
            aim,
            programs: Programs::default(),
            hits,
            events,
        }
    }

    /// Takes what earlier runs left.
    pub fn restore(&mut self, entries: Vec<Entry>) {
        self.positions.reserve(entries.len());
        entries.into_iter().for_each(|entry| self.add(entry));
        // Only a new build leaves a sample unmeasured that the campaign made itself.
        if self.waiting.iter().any(|sample| sample.origin != Origin::Imported) {
            self.replays = std::mem::take(&mut self.waiting);
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = &Arc<Sample>> {
        self.slots.iter().map(|slot| &slot.sample)
    }

    /// Adds a sample that is already stored.
    pub fn add(&mut self, Entry { sample, priority, share, measurement }: Entry) {
        if self.positions.contains_key(&sample.id) {
            return;
        }
        let sample = Arc::new(sample);
        match &measurement {
            Some(measurement) => _ = self.coverage.credit(&measurement.gained),
            None => {
                self.waiting.push_back(sample.clone());
                self.unmeasured += 1;
            }
        }
        let minimisable = matches!(sample.origin, Origin::Generated | Origin::Mutated);
        self.positions.insert(sample.id, self.slots.len());
        let offspring = Offspring::default();
        self.slots.push(Slot {
            sample,
            priority,
            share,
            measurement,
            offspring,
            observations: None,
            minimisable,
            parses: true,
        });
        self.reweigh(self.slots.len() - 1);
    }

    /// Keeps a sample that a job made if it still gains edges, and returns them.
    pub fn offer(&mut self, sample: Sample, priority: Priority, reach: Reach) -> RoaringBitmap {
        if self.positions.contains_key(&sample.id) {
            // The same text did not reach them before.
            self.coverage.count_flakes(&reach.edges);
            return RoaringBitmap::new();
        }
        let measurement = self.credit(reach);
        let gained = measurement.gained.clone();
        if !gained.is_empty() {
            self.keep(Entry { sample, priority, share: 0.0, measurement: Some(measurement) });
        }
        gained
    }

    /// Passes over those that another machine has run meanwhile.
    pub fn take_unmeasured(&mut self, may_replay: bool) -> Option<Arc<Sample>> {
        let is_unmeasured = |id| self.positions.get(&id).is_some_and(|&at| self.slots[at].measurement.is_none());
        let next = || self.waiting.pop_front().or_else(|| self.replays.pop_front_if(|_| may_replay));
        std::iter::from_fn(next).find(|sample| is_unmeasured(sample.id))
    }

    /// Records the first run of a sample from [`Corpus::take_unmeasured`].
    pub fn measure(&mut self, sample: Id, Reach { ending, cost, edges }: Reach) {
        self.merge_measurement(sample, Measurement { ending, cost, gained: edges.into_iter().collect() });
    }

    /// Reserves a sample that is due for minimisation, and returns what a smaller form must keep.
    pub fn take_for_minimising(&mut self, sample: Id) -> Option<Measurement> {
        let slot = &mut self.slots[*self.positions.get(&sample)?];
        // With no edges to keep, nothing would be left of it.
        let measurement = slot.measurement.as_ref().filter(|measurement| !measurement.gained.is_empty())?;
        let due = slot.offspring.children >= CHILDREN_BEFORE_MINIMISING
            && !slot.is_steered()
            && std::mem::take(&mut slot.minimisable);
        due.then(|| measurement.clone())
    }

    /// Replaces a sample with a smaller one, unless it has changed since or another machine was quicker.
    pub fn supersede(&mut self, old: Id, smaller: Sample, measurement: Measurement) {
        if self.positions.contains_key(&smaller.id) || self.inheritance(old, &measurement.gained).is_none() {
            return;
        }
        let position = self.positions[&old];
        let slot = &mut self.slots[position];
        let entry = Entry { sample: smaller, priority: slot.priority, share: 0.0, measurement: Some(measurement) };
        self.events.send(Event::Kept { entry: Box::new(entry.clone()), supersedes: Some(old) });
        slot.measurement = entry.measurement;
        self.replace(position, entry.sample);
        self.reweigh(position);
    }

    pub fn report(&self, statistics: &mut Statistics) {
        statistics.edges = self.coverage.count();
        statistics.targets = self.aim.progress(self.coverage.credited());
        statistics.corpus = self.slots.len() as u64;
        statistics.unmeasured = self.unmeasured;
    }

    fn keep(&mut self, entry: Entry) {
        self.events.send(Event::Kept { entry: Box::new(entry.clone()), supersedes: None });
        self.add(entry);
    }

    /// A sample's edges, if a smaller form that reaches these may take its place.
    fn inheritance(&self, sample: Id, reached: &RoaringBitmap) -> Option<&RoaringBitmap> {
        let slot = &self.slots[*self.positions.get(&sample)?];
        let gained = &slot.measurement.as_ref()?.gained;
        (gained.is_subset(reached) && !slot.is_steered() && slot.sample.origin != Origin::Imported).then_some(gained)
    }

    fn replace(&mut self, position: usize, smaller: Sample) {
        let slot = &mut self.slots[position];
        self.positions.remove(&slot.sample.id);
        self.positions.insert(smaller.id, position);
        self.programs.remove(slot.sample.id);
        (slot.sample, slot.observations, slot.minimisable) = (Arc::new(smaller), None, false);
    }

    fn credit(&mut self, Reach { ending, cost, edges }: Reach) -> Measurement {
        Measurement { ending, cost, gained: self.coverage.credit(edges) }
    }
}

/// Scheduling. A sample that has been superseded in the meantime is passed over.
impl Corpus {
    pub fn pick(&self, rng: &mut Rng) -> Option<Parent> {
        let aimed = self.aimed.draw(rng).filter(|_| rng.f64() < AIMED_SHARE);
        self.parent(&self.slots[aimed.or_else(|| self.lottery.draw(rng))?], rng)
    }

    fn parent(&self, slot: &Slot, rng: &mut Rng) -> Option<Parent> {
        Some(Parent {
            sample: slot.sample.clone(),
            cost: slot.measurement.as_ref()?.cost,
            program: self.programs.get(slot.sample.id),
            observations: slot.observations.clone(),
            donors: (0..BATCH).filter_map(|_| self.draw_donor(&slot.sample, rng)).collect(),
        })
    }

    /// Notes what came of parsing a parent.
    pub fn set_program(&mut self, sample: &Arc<Sample>, program: Option<Arc<Program>>) {
        let Some(&position) = self.positions.get(&sample.id) else { return };
        let slot = &mut self.slots[position];
        if !Arc::ptr_eq(&slot.sample, sample) {
            // Its plan has changed since it was picked.
            return;
        }
        let Some(program) = program else { return self.update(sample.id, |slot| slot.parses = false) };
        // The engine's size bounds the number of samples that gained edges. Nothing bounds the others.
        if slot.measurement.as_ref().is_some_and(|measurement| !measurement.gained.is_empty()) {
            slot.observations.get_or_insert_with(|| Arc::new(program.observations.clone()));
        }
        self.programs.insert(sample.id, program);
    }

    pub fn record_offspring(&mut self, sample: Id, offspring: Offspring) {
        self.update(sample, |slot| slot.offspring += offspring);
    }

    /// Code that threw, or that leans on another prelude, would mostly throw in its new place.
    fn draw_donor(&self, receiver: &Sample, rng: &mut Rng) -> Option<Arc<Program>> {
        let slot = &self.slots[self.positions[&self.programs.draw(rng)?]];
        let fits = slot.priority != Priority::Off
            && slot.measurement.as_ref()?.ending == Ending::Ok
            && (slot.sample.prelude.is_none() || slot.sample.prelude == receiver.prelude);
        self.programs.get(slot.sample.id).filter(|_| fits)
    }

    fn update(&mut self, sample: Id, change: impl FnOnce(&mut Slot)) {
        if let Some(&position) = self.positions.get(&sample) {
            change(&mut self.slots[position]);
            self.reweigh(position);
        }
    }

    /// Rarity only ever falls, so a weight that is out of date is too high, and its next pick corrects it.
    fn reweigh(&mut self, position: usize) {
        let slot = &self.slots[position];
        let weight = slot.measurement.as_ref().filter(|_| slot.parses).map_or(0.0, |measurement| {
            weight::weight(slot.priority, measurement, self.hits.rarity(&measurement.gained), slot.offspring)
        });
        self.lottery.set(position, weight);
        let closeness = slot.measurement.as_ref().map_or(0.0, |measurement| self.aim.closeness(&measurement.gained));
        self.aimed.set(position, weight * closeness);
        let is_usable = slot.parses && slot.measurement.is_some() && slot.priority != Priority::Off;
        self.chosen.set(position, if is_usable { slot.share } else { 0.0 });
    }
}
