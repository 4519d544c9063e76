//! Adapts the weights of built-ins, idioms and mutators to how the programs that used them fared.
//!
//! A run tells only how a whole program did. Over many runs, a feature that throws, is slow or finds
//! new code stands out from the average all the same.

use std::time::Duration;

use crate::focus::Focus;

/// A feature counts as average until it has about this many uses.
const PRIOR_USES: f32 = 12.0;
/// Finds are rare, so they take longer to tell anything.
const PRIOR_FINDS: f32 = 2.0;
/// Old evidence is halved whenever a record has this many uses.
const MEMORY: f32 = 1500.0;
/// Nothing is starved: what fails or finds nothing now may matter later.
const LEAST_APPEAL: f32 = 0.01;
const MOST_PROMISE: f32 = 2.0;

/// How a run went.
#[derive(Clone, Copy, Debug)]
pub struct Feedback {
    pub threw: bool,
    pub timed_out: bool,
    pub cost: Duration,
    pub new_edges: usize,
}

/// One use of a feature in a program.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub feature: usize,
    /// An exception from it would have been caught.
    pub guarded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    uses: f32,
    throws: f32,
    seconds: f32,
    finds: f32,
}

impl Record {
    fn add(&mut self, feedback: Feedback, memory: f32) {
        let fade = if self.uses > memory { 0.5 } else { 1.0 };
        self.uses = self.uses * fade + 1.0;
        self.throws = self.throws * fade + f32::from(feedback.threw || feedback.timed_out);
        self.seconds = self.seconds * fade + feedback.cost.as_secs_f32();
        self.finds = self.finds * fade + f32::from(feedback.new_edges > 0);
    }

    fn appeal(&self, all: &Record) -> f32 {
        let blended = |own: f32, total: f32| (own + PRIOR_USES * total / all.uses) / (self.uses + PRIOR_USES);
        let noise = 0.4 / (self.uses + PRIOR_USES).sqrt();
        let extra_throws = (blended(self.throws, all.throws) - all.throws / all.uses - noise).max(0.0);
        let extra_cost = (blended(self.seconds, all.seconds) * all.uses / all.seconds - 1.2).max(0.0);
        let promise = (self.finds + PRIOR_FINDS) / (self.uses * all.finds / all.uses + PRIOR_FINDS);
        let burden = 1.0 + 40.0 * extra_throws + 4.0 * extra_cost;
        (promise.clamp(0.4, MOST_PROMISE) / MOST_PROMISE / burden).max(LEAST_APPEAL)
    }
}

/// Each feature has one record for its guarded uses and one for the rest.
#[derive(Debug)]
pub struct Learning {
    records: Vec<[Record; 2]>,
    appeals: Vec<[f32; 2]>,
    all: Record,
    pub focus: Focus,
}

impl Learning {
    pub fn new(features: usize) -> Self {
        let (records, appeals) = (vec![<_>::default(); features], vec![[1.0 / MOST_PROMISE; 2]; features]);
        Self { records, appeals, all: Record::default(), focus: Focus::new(features) }
    }

    /// A factor on a feature's weight, above 0 and at most 1.
    pub fn appeal(&self, used: Use) -> f32 {
        self.appeals[used.feature][usize::from(used.guarded)]
    }

    pub fn learn(&mut self, uses: &[Use], feedback: Feedback) {
        let memory = MEMORY * self.records.len() as f32;
        uses.iter().for_each(|_| self.all.add(feedback, memory));
        for used in uses {
            let record = &mut self.records[used.feature][usize::from(used.guarded)];
            record.add(feedback, MEMORY);
            self.appeals[used.feature][usize::from(used.guarded)] = record.appeal(&self.all);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_that_throw_or_crawl_lose_and_those_that_find_gain() {
        let [plain, throwing, slow, finding] = [0, 1, 2, 3].map(|feature| Use { feature, guarded: false });
        let mut learning = Learning::new(20);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let uses = [(); 3].map(|()| Use { feature: rng.usize(..20), guarded: false });
            let has = |used: Use| uses.iter().any(|other| other.feature == used.feature);
            let cost = Duration::from_millis(if has(slow) { 20 } else { 1 });
            learning.learn(
                &uses,
                Feedback { threw: has(throwing), timed_out: false, cost, new_edges: has(finding).into() },
            );
        }
        let ratio = |used| learning.appeal(used) / learning.appeal(plain);
        assert!(ratio(throwing) < 0.2 && ratio(slow) < 0.2 && ratio(finding) > 2.0);
    }
}
