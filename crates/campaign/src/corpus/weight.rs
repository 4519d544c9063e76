//! How much a sample is worth as a parent.

use std::ops::AddAssign;
use std::time::Duration;

use crate::protocol::{Ending, Measurement, Priority};
use crate::tuning::{HIGH_PRIORITY, LOW_PRIORITY, PATIENCE, PRIOR_CHILDREN, RARITY, THROWING_PARENT};

/// How a parent's children have fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offspring {
    pub children: u32,
    pub valid: u32,
    /// Children that gained edges.
    pub finds: u32,
    /// To make and run them, with the restarts that they caused.
    pub time: Duration,
}

impl AddAssign for Offspring {
    fn add_assign(&mut self, more: Self) {
        self.children = self.children.saturating_add(more.children);
        self.valid = self.valid.saturating_add(more.valid);
        self.finds += more.finds;
        self.time += more.time;
    }
}

/// In proportion to what the next second spent on the sample's children promises.
pub fn weight(priority: Priority, measurement: &Measurement, rarity: f64, offspring: Offspring) -> f64 {
    let priority = match priority {
        Priority::Off => 0.0,
        Priority::Low => LOW_PRIORITY,
        Priority::Normal => 1.0,
        Priority::High => HIGH_PRIORITY,
    };
    let ending = match measurement.ending {
        Ending::Ok => 1.0,
        Ending::Threw => THROWING_PARENT,
        Ending::TimedOut | Ending::Crashed => 0.0,
    };
    let children = f64::from(offspring.children);
    let mean = |own: f64, total: f64| (own * PRIOR_CHILDREN + total) / (PRIOR_CHILDREN + children);
    let validity = mean(1.0, offspring.valid.into());
    let cost = mean(measurement.cost.as_secs_f64(), offspring.time.as_secs_f64()).max(1e-6);
    let fertility = f64::from(1 + offspring.finds) / (1.0 + children / PATIENCE);
    priority * ending * rarity.sqrt().clamp(*RARITY.start(), *RARITY.end()) * fertility * validity / cost
}
