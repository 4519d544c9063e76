//! Samples from other machines. The server's corpus decides which sample an edge belongs to, and workers follow it.

use super::Corpus;
use crate::protocol::{Entry, Event, Id, Measurement, Priority, Sample};

/// On the server.
impl Corpus {
    /// Takes a sample that a worker has kept. Its measurement holds the edges that were new there.
    pub fn merge(&mut self, mut entry: Entry, supersedes: Option<Id>) {
        let id = entry.sample.id;
        let Some(claim) = entry.measurement.take() else {
            if !self.positions.contains_key(&id) {
                self.keep(entry);
            }
            return;
        };
        if self.positions.contains_key(&id) {
            return self.merge_measurement(id, claim);
        }
        let mut gained = self.coverage.credit(&claim.gained);
        if let Some(larger) = supersedes
            && let Some(inherited) = self.inheritance(larger, &claim.gained)
        {
            gained |= inherited;
            return self.supersede(larger, entry.sample, Measurement { gained, ..claim });
        }
        if !gained.is_empty() {
            self.keep(Entry { measurement: Some(Measurement { gained, ..claim }), ..entry });
        } else if let Some(by) = claim.gained.min().and_then(|edge| self.owner(edge)) {
            self.events.send(Event::Outdone { sample: Box::new(Sample { plan: None, ..entry.sample }), by });
        }
    }

    /// The first measurement of a sample stands. A later one only adds the edges that no sample has.
    pub fn merge_measurement(&mut self, sample: Id, claim: Measurement) {
        let Some(&position) = self.positions.get(&sample) else { return };
        let gained = self.coverage.credit(&claim.gained);
        let measurement = match &self.slots[position].measurement {
            Some(_) if gained.is_empty() => return,
            Some(held) => Measurement { gained: gained | &held.gained, ..*held },
            None => Measurement { gained, ..claim },
        };
        self.events.send(Event::Measured { sample, measurement: measurement.clone() });
        self.set_measurement(position, measurement);
    }

    /// The newest samples come first, as a race is mostly lost to one of them.
    fn owner(&self, edge: u32) -> Option<Id> {
        let mut slots = self.slots.iter().rev();
        slots
            .find(|slot| slot.measurement.as_ref().is_some_and(|it| it.gained.contains(edge)))
            .map(|slot| slot.sample.id)
    }
}

/// On a worker, which also hears its own samples again, by when it may have made them smaller.
impl Corpus {
    pub fn learn(&mut self, entry: Entry, supersedes: Option<Id>) {
        let (id, measurement) = (entry.sample.id, entry.measurement.clone());
        match supersedes.and_then(|larger| self.positions.get(&larger).map(|&position| (larger, position))) {
            Some((larger, _)) if self.positions.contains_key(&id) => {
                self.update(larger, |slot| (slot.priority, slot.minimisable) = (Priority::Off, false));
            }
            Some((_, position)) => self.replace(position, entry.sample),
            None => self.add(entry),
        }
        measurement.into_iter().for_each(|measurement| self.learn_measurement(id, measurement));
    }

    pub fn learn_measurement(&mut self, sample: Id, measurement: Measurement) {
        self.coverage.credit(&measurement.gained);
        if let Some(&position) = self.positions.get(&sample) {
            self.set_measurement(position, measurement);
        }
    }
}

impl Corpus {
    fn set_measurement(&mut self, position: usize, measurement: Measurement) {
        if self.slots[position].measurement.replace(measurement).is_none() {
            self.unmeasured -= 1;
        }
        self.reweigh(position);
    }
}
