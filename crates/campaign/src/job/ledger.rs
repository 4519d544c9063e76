//! Where one job's recent time went and what it yielded, and so what the job should do next.

use std::time::Duration;

use crate::tuning::{GENERATION_SHARE, HALF_LIFE, MINIMISATION_SHARE, OVERTIME_SHARE, REPLAY_SHARE, TRIAGE_SHARE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Generate,
    Mutate,
    Minimise,
    Triage,
    Follow,
    Examine,
}

#[derive(Clone, Copy, Default)]
struct Account {
    seconds: f64,
    reward: f64,
}

#[derive(Default)]
pub struct Ledger {
    accounts: [Account; 6],
    oracle_share: f64,
    /// The part of the stages' time that new samples spent past the short timeout.
    overtime_seconds: f64,
    /// Beside the stages' time.
    replay_seconds: f64,
    since_halving: Duration,
    /// What users have set aside for following chosen samples.
    pub chosen_share: f64,
}

impl Ledger {
    pub fn new(oracle_share: f64) -> Self {
        Self { oracle_share, ..Self::default() }
    }

    pub fn charge(&mut self, stage: Stage, time: Duration) {
        self.accounts[stage as usize].seconds += time.as_secs_f64();
        self.since_halving += time;
        if self.since_halving >= HALF_LIFE {
            self.since_halving = Duration::ZERO;
            self.overtime_seconds /= 2.0;
            self.replay_seconds /= 2.0;
            self.accounts = self.accounts.map(|old| Account { seconds: old.seconds / 2.0, reward: old.reward / 2.0 });
        }
    }

    pub fn charge_overtime(&mut self, time: Duration) {
        self.overtime_seconds += time.as_secs_f64();
    }

    pub fn charge_replay(&mut self, time: Duration) {
        self.replay_seconds += time.as_secs_f64();
    }

    /// The root keeps one lucky sample from deciding the split for a long time.
    pub fn reward(&mut self, stage: Stage, edges: usize) {
        self.accounts[stage as usize].reward += (edges as f64).sqrt();
    }

    /// Whether a stage has had no more than its share. Mutation takes whatever the others leave.
    pub fn allows(&self, stage: Stage) -> bool {
        let [generate, mutate, ..] = self.accounts;
        let allowance = match stage {
            Stage::Generate => self.generation_share() * (generate.seconds + mutate.seconds),
            Stage::Mutate => f64::INFINITY,
            Stage::Minimise => MINIMISATION_SHARE * self.seconds(),
            Stage::Examine => self.oracle_share * self.seconds(),
            Stage::Triage => TRIAGE_SHARE * self.seconds(),
            Stage::Follow => self.chosen_share * self.seconds(),
        };
        self.accounts[stage as usize].seconds <= allowance
    }

    pub fn allows_overtime(&self) -> bool {
        self.overtime_seconds <= OVERTIME_SHARE * self.seconds()
    }

    pub fn allows_replay(&self) -> bool {
        self.replay_seconds <= REPLAY_SHARE * (self.replay_seconds + self.seconds())
    }

    fn generation_share(&self) -> f64 {
        // Each stage is granted one find, so that the split is even while neither has any.
        let [generate, mutate, ..] = self.accounts.map(|account| (account.reward + 1.0) / (account.seconds + 1e-3));
        (generate / (generate + mutate)).clamp(*GENERATION_SHARE.start(), *GENERATION_SHARE.end())
    }

    fn seconds(&self) -> f64 {
        self.accounts.iter().map(|account| account.seconds).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Works in steps of 10 ms that gain these edges, and expects generation's and minimisation's share of them.
    fn check(generated_edges: usize, mutated_edges: usize, generation_share: f64) {
        let mut ledger = Ledger::default();
        let mut steps = [0.0; 4];
        for _ in 0..10_000 {
            let choices = [(Stage::Minimise, 0), (Stage::Generate, generated_edges), (Stage::Mutate, mutated_edges)];
            let (stage, edges) = choices.into_iter().find(|(stage, _)| ledger.allows(*stage)).unwrap();
            ledger.reward(stage, edges);
            ledger.charge(stage, Duration::from_millis(10));
            steps[stage as usize] += 1e-4;
        }
        let [generate, mutate, minimise, _]: [f64; 4] = steps;
        assert!((generate / (generate + mutate) - generation_share).abs() < 0.02, "{steps:?}");
        assert!((minimise - MINIMISATION_SHARE).abs() < 0.01, "{steps:?}");
    }

    #[test]
    fn chosen_samples_get_their_share() {
        let mut ledger = Ledger { chosen_share: 0.3, ..Ledger::default() };
        let follows = (0..10_000).filter(|_| {
            let stage = if ledger.allows(Stage::Follow) { Stage::Follow } else { Stage::Mutate };
            ledger.charge(stage, Duration::from_millis(10));
            stage == Stage::Follow
        });
        assert!(follows.count().abs_diff(3000) < 100);
    }

    #[test]
    fn a_replay_leaves_time_for_fuzzing() {
        let (mut ledger, step) = (Ledger::default(), Duration::from_millis(10));
        let replays = (0..10_000).filter(|_| {
            let replays = ledger.allows_replay();
            if replays {
                ledger.charge_replay(step)
            } else {
                ledger.charge(Stage::Mutate, step)
            }
            replays
        });
        assert!((replays.count() as f64 / 10_000.0 - REPLAY_SHARE).abs() < 0.01);
    }

    #[test]
    fn time_follows_yield() {
        check(0, 0, 0.5);
        check(9, 1, 0.75);
        check(1, 0, *GENERATION_SHARE.end());
        check(0, 1, *GENERATION_SHARE.start());
    }
}
