//! Reproduces a finding, reduces it and reproduces the result, one trial at a time.

use std::mem;
use std::time::Duration;

use espalier_engine::{EngineError, Executor};
use espalier_generate::config::TriageRules;

use super::reduction::Reduction;
use super::replay::{Recipe, Replay, Replayer, wants_more};
use crate::protocol::Finding;
use crate::settings::Timeouts;
use crate::tuning::{ATTEMPTS, FLAKY_ATTEMPTS};

pub struct Triage {
    finding: Finding,
    phase: Phase,
    replayer: Replayer,
    timeouts: Timeouts,
    attempt_timeout: Duration,
    /// How long the reproducer took when it last showed the finding.
    cost: Duration,
}

enum Phase {
    /// Tries the last script without the earlier ones, which most findings do not need.
    Alone,
    Reproduce,
    Reduce(Box<Reduction>, Tally),
    Verify,
}

/// How the present candidate has done, and how well it must do.
#[derive(Clone, Copy)]
struct Tally {
    shown: bool,
    missed: usize,
    /// A flaky finding's candidates get further chances, and must take two, so that luck does not wear the rate down.
    allowed_misses: usize,
}

impl Triage {
    pub fn new(mut finding: Finding, rules: TriageRules, timeouts: Timeouts, attempt_timeout: Duration) -> Self {
        finding.attempts.clear();
        finding.triaged = false;
        let phase = if finding.earlier.is_empty() { Phase::Reproduce } else { Phase::Alone };
        Self { finding, phase, replayer: Replayer::new(rules), timeouts, attempt_timeout, cost: Duration::ZERO }
    }

    /// The state so far, which is fit to store between any two steps. It says when it is triaged.
    pub fn finding(&self) -> &Finding {
        &self.finding
    }

    /// Makes at most one trial, and returns any other finding that it came across.
    pub fn step(&mut self, executor: &mut Executor) -> Result<Option<Finding>, EngineError> {
        let finding = &mut self.finding;
        let mut recipe = Recipe::of(finding);
        self.phase = match &self.phase {
            Phase::Reduce(..) => return self.reduce(executor),
            Phase::Alone if finding.shown() > 0 => Phase::Reproduce,
            Phase::Alone if finding.attempts.len() < ATTEMPTS => {
                recipe.scripts.drain(..finding.earlier.len());
                return self.attempt(executor, recipe);
            }
            Phase::Alone => {
                finding.attempts.clear();
                Phase::Reproduce
            }
            Phase::Reproduce
                if finding.shown() == 0 && finding.attempts.len() >= ATTEMPTS && recipe.scripts.len() > 1 =>
            {
                // The earlier scripts are no help, and too dear to run again and again.
                finding.earlier.clear();
                finding.attempts.clear();
                Phase::Reproduce
            }
            Phase::Reproduce | Phase::Verify if wants_more(&finding.attempts) => return self.attempt(executor, recipe),
            Phase::Reproduce if finding.shown() > 0 => {
                let misses = finding.attempts.len() - finding.shown();
                let allowed_misses = if misses == 0 { 0 } else { FLAKY_ATTEMPTS.min(2 + 3 * misses / finding.shown()) };
                let tally = Tally { shown: false, missed: 0, allowed_misses };
                Phase::Reduce(Box::new(Reduction::new(executor.engine(), recipe)), tally)
            }
            Phase::Reproduce | Phase::Verify => {
                finding.triaged = true;
                Phase::Verify
            }
        };
        Ok(None)
    }

    fn attempt(&mut self, executor: &mut Executor, recipe: Recipe) -> Result<Option<Finding>, EngineError> {
        let replay = self.replayer.run(executor, &self.finding, &recipe, true, self.attempt_timeout)?;
        self.finding.attempts.push(replay.attempt.clone());
        if !replay.attempt.shown {
            return Ok(replay.finding);
        }
        self.adopt(recipe, replay);
        Ok(None)
    }

    /// A candidate counts only in a fresh process, so that the reproducer never comes to depend on other candidates.
    fn reduce(&mut self, executor: &mut Executor) -> Result<Option<Finding>, EngineError> {
        let Phase::Reduce(reduction, tally) = &mut self.phase else { return Ok(None) };
        let Some(recipe) = reduction.candidate() else {
            self.phase = Phase::Verify;
            return Ok(None);
        };
        let (timeout, untried) = (self.timeouts.rerun(self.cost), Tally { shown: false, missed: 0, ..*tally });
        let replay = match self.replayer.run(executor, &self.finding, &recipe, tally.shown, timeout) {
            Err(EngineError::Start { .. }) if reduction.is_on_flags() => {
                reduction.answer(None);
                return Ok(None);
            }
            result => result?,
        };
        if !replay.attempt.shown {
            tally.missed += 1;
            if tally.missed > tally.allowed_misses {
                *tally = untried;
                reduction.answer(None);
            }
            return Ok(replay.finding);
        }
        let seen_before = mem::replace(&mut tally.shown, true);
        if seen_before || replay.fresh && tally.allowed_misses == 0 {
            *tally = untried;
            reduction.answer(Some(recipe.clone()));
            // The attempts so far were of another program, and this run was picked for its result.
            self.finding.attempts.clear();
            self.adopt(recipe, replay);
        }
        Ok(None)
    }

    /// Makes a recipe that has just shown the finding its reproducer.
    fn adopt(&mut self, Recipe { mut scripts, flags }: Recipe, replay: Replay) {
        let finding = &mut self.finding;
        finding.reproducer = scripts.pop().expect("a recipe has a script");
        (finding.earlier, finding.flags, self.cost) = (scripts, flags, replay.cost);
        if let Some(shown) = replay.finding {
            (finding.output, finding.frames) = (shown.output, shown.frames);
        }
    }
}
