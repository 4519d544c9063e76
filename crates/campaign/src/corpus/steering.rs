//! What a user has said about single samples: priorities, plans and shares of the time. Also the aim.

use std::sync::Arc;

use fastrand::Rng;

use super::{Corpus, Parent, Slot};
use crate::Aim;
use crate::protocol::{Entry, Id, Priority};

impl Corpus {
    /// Takes over a stored sample's priority, share and plan.
    pub fn steer(&mut self, entry: Entry) {
        let id = entry.sample.id;
        if !self.positions.contains_key(&id) {
            // It was superseded. A plan or a share is meant for this very text, and so brings it back.
            if entry.sample.plan.is_some() || entry.share > 0.0 {
                self.add(entry);
            }
            return;
        }
        let mut replanned = false;
        self.update(id, |slot| {
            (slot.priority, slot.share) = (entry.priority, entry.share);
            replanned = slot.sample.plan.is_some() || entry.sample.plan.is_some();
            if replanned {
                (slot.sample, slot.parses) = (Arc::new(entry.sample), true);
            }
        });
        if replanned {
            self.programs.remove(id);
        }
    }

    pub fn set_aim(&mut self, aim: Arc<Aim>) {
        self.aim = aim;
        (0..self.slots.len()).for_each(|position| self.reweigh(position));
    }

    /// None unless the sample could also be picked by chance, or for its share.
    pub fn pick_named(&self, sample: Id, rng: &mut Rng) -> Option<Parent> {
        let slot = &self.slots[*self.positions.get(&sample)?];
        let is_usable = slot.measurement.as_ref()?.ending.is_complete() || slot.share > 0.0;
        if is_usable && slot.parses && slot.priority != Priority::Off { self.parent(slot, rng) } else { None }
    }

    /// The part of all time that is set aside for chosen samples.
    pub fn chosen_share(&self) -> f64 {
        self.chosen.total()
    }

    pub fn pick_chosen(&self, rng: &mut Rng) -> Option<Parent> {
        self.parent(&self.slots[self.chosen.draw(rng)?], rng)
    }
}

impl Slot {
    /// Such a sample is never minimised: that would move its paths, and drop code that is locked or was chosen.
    pub(super) fn is_steered(&self) -> bool {
        self.sample.plan.is_some() || self.share > 0.0
    }
}
