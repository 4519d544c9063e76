//! Runs a reproducer before the oracle of its finding's kind.

use std::sync::Arc;
use std::time::Duration;

use espalier_engine::{EngineError, Executor};
use espalier_generate::config::TriageRules;

use crate::oracles::Examiner;
use crate::protocol::{Attempt, Ending, Finding, FindingKind};
use crate::tuning::{ATTEMPTS, FLAKY_ATTEMPTS, MISS_CHANCE};

/// All that it takes to show a finding.
#[derive(Clone)]
pub struct Recipe {
    /// They run in one process, and the last is judged.
    pub scripts: Vec<Arc<str>>,
    pub flags: Vec<String>,
}

impl Recipe {
    pub fn of(finding: &Finding) -> Self {
        let scripts = finding.earlier.iter().chain([&finding.reproducer]).cloned().collect();
        Self { scripts, flags: finding.flags.clone() }
    }
}

pub struct Replay {
    pub attempt: Attempt,
    /// What it showed, whether or not that was asked for.
    pub finding: Option<Finding>,
    /// Why the oracle could not tell.
    pub obstacle: Option<String>,
    /// Of the slowest script.
    pub cost: Duration,
    /// Nothing but the recipe had run in the process.
    pub fresh: bool,
}

/// What a finding's reproducer did in a number of fresh processes.
#[derive(Default)]
pub struct Reproduction {
    pub attempts: Vec<Attempt>,
    /// The finding as the last attempt that showed it did.
    pub same: Option<Finding>,
    /// The last that an attempt showed in its place.
    pub other: Option<Finding>,
    /// What kept the oracle from telling, so often that the attempts were given up.
    pub obstacle: Option<String>,
}

/// It serves one engine.
pub struct Replayer {
    examiner: Examiner,
    rules: TriageRules,
}

impl Replayer {
    pub fn new(rules: TriageRules) -> Self {
        Self { examiner: Examiner::default(), rules }
    }

    /// Makes as many attempts as triage would, and more before it takes a flaky finding to be gone.
    pub fn reproduce(
        &mut self,
        executor: &mut Executor,
        finding: &Finding,
        timeout: Duration,
    ) -> Result<Reproduction, EngineError> {
        let rate = finding.shown() as f64 / finding.attempts.len() as f64;
        let patience = if rate > 0.0 { MISS_CHANCE.log(1.0 - rate).ceil() as usize } else { 0 };
        let (recipe, mut result, mut obstacles) = (Recipe::of(finding), Reproduction::default(), 0);
        while result.obstacle.is_none()
            && !executor.is_interrupted()
            && (wants_more(&result.attempts) || result.same.is_none() && result.attempts.len() < patience)
        {
            let replay = self.run(executor, finding, &recipe, true, timeout)?;
            let slot = if replay.attempt.shown { &mut result.same } else { &mut result.other };
            *slot = replay.finding.or(slot.take());
            obstacles += usize::from(replay.obstacle.is_some());
            result.obstacle = replay.obstacle.filter(|_| obstacles == ATTEMPTS);
            result.attempts.push(replay.attempt);
        }
        Ok(result)
    }

    pub(super) fn run(
        &mut self,
        executor: &mut Executor,
        wanted: &Finding,
        recipe: &Recipe,
        fresh: bool,
        timeout: Duration,
    ) -> Result<Replay, EngineError> {
        let (script, earlier) = recipe.scripts.split_last().expect("a recipe has a script");
        executor.set_flags(&recipe.flags);
        if fresh || !earlier.is_empty() {
            self.examiner.refresh(executor);
        }
        // Only a crash can come of what ran before: the other oracles compare runs of one program.
        let fresh = !executor.is_running() || wanted.kind != FindingKind::Crash;
        let mut cost = Duration::ZERO;
        for script in earlier {
            let execution = executor.run(script, timeout)?;
            let (outcome, duration) = (execution.outcome, execution.duration);
            cost = cost.max(duration);
            if !executor.is_running() {
                let attempt = Attempt { shown: false, outcome: format!("an earlier script {outcome}") };
                return Ok(Replay { attempt, finding: None, obstacle: None, cost, fresh });
            }
        }
        let verdict = self.examiner.examine(wanted.kind, executor, script, timeout)?;
        let finding = verdict.finding.map(|finding| finding.signed(&self.rules));
        let signature = wanted.signature_under(&self.rules);
        let shown = finding.as_ref().is_some_and(|found| found.kind == wanted.kind && found.signature == signature);
        let obstacle = match verdict.compared {
            _ if verdict.ending == Ending::TimedOut => Some("ran out of time or memory".into()),
            compared => compared.err().map(|obstacle| format!("could not be compared, as {obstacle}")),
        };
        let outcome = match (&finding, &obstacle) {
            (Some(finding), _) => format!("{}: {}", finding.kind.name(), finding.signature),
            (None, Some(obstacle)) => obstacle.clone(),
            (None, None) if verdict.ending == Ending::Threw => "threw".into(),
            (None, None) => "ended normally".into(),
        };
        Ok(Replay { attempt: Attempt { shown, outcome }, finding, obstacle, cost: cost.max(verdict.cost), fresh })
    }
}

/// A few attempts that all succeed are enough. After a failure it takes more to give a rate.
pub fn wants_more(attempts: &[Attempt]) -> bool {
    attempts.len() < if attempts.iter().all(|attempt| attempt.shown) { ATTEMPTS } else { FLAKY_ATTEMPTS }
}
