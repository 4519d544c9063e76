//! Reproduces a finding, reduces it and reproduces the result, one run at a time.

use std::sync::Arc;
use std::time::Duration;

use espalier_engine::Executor;
use espalier_generate::reduce::{Effort, Reducer};

use crate::protocol::Finding;
use crate::settings::Timeouts;
use crate::tuning::ATTEMPTS;

/// It runs nothing itself: its driver takes [`Triage::next_trial`], runs it and calls [`Triage::record`].
pub struct Triage {
    finding: Finding,
    phase: Phase,
    timeouts: Timeouts,
    attempt_timeout: Duration,
    /// How long the reproducer took when it last showed the finding.
    cost: Duration,
}

enum Phase {
    Reproduce,
    /// A candidate must show the finding twice, the second time in a fresh process, so that the reproducer never
    /// comes to depend on what ran before it.
    Reduce {
        reducer: Box<Reducer>,
        confirming: bool,
    },
    Verify,
}

pub struct Trial {
    pub script: Arc<str>,
    pub timeout: Duration,
    fresh: bool,
}

impl Trial {
    pub fn prepare(&self, executor: &mut Executor, flags: &[String]) {
        executor.set_flags(flags);
        if self.fresh {
            executor.stop();
        }
    }
}

impl Triage {
    pub fn new(mut finding: Finding, timeouts: Timeouts, attempt_timeout: Duration) -> Self {
        finding.attempts.clear();
        Self { finding, phase: Phase::Reproduce, timeouts, attempt_timeout, cost: Duration::ZERO }
    }

    /// The state so far, which is fit to store between any two trials.
    pub fn finding(&self) -> &Finding {
        &self.finding
    }

    /// None once the finding is triaged.
    pub fn next_trial(&mut self) -> Option<Trial> {
        loop {
            self.phase = match &mut self.phase {
                Phase::Reproduce | Phase::Verify if self.finding.attempts.len() < ATTEMPTS => {
                    let script = self.finding.reproducer.clone();
                    return Some(Trial { script, timeout: self.attempt_timeout, fresh: true });
                }
                Phase::Reproduce => self.reduction().unwrap_or(Phase::Verify),
                Phase::Reduce { reducer, confirming } => match reducer.candidate() {
                    Some(candidate) => {
                        let script = espalier_ast::print(candidate).into();
                        return Some(Trial { script, timeout: self.timeouts.rerun(self.cost), fresh: *confirming });
                    }
                    None => Phase::Verify,
                },
                Phase::Verify => {
                    self.finding.triaged = true;
                    return None;
                }
            };
        }
    }

    /// Takes what the last trial showed, if that was this finding, and how long it ran.
    pub fn record(&mut self, shown: Option<Finding>, cost: Duration) {
        match &mut self.phase {
            Phase::Reproduce | Phase::Verify => self.finding.attempts.push(shown.is_some()),
            Phase::Reduce { reducer, confirming } => {
                let confirmed = std::mem::take(confirming);
                match shown {
                    None => return reducer.reject(),
                    Some(_) if !confirmed => return *confirming = true,
                    Some(_) => reducer.accept(),
                }
                self.finding.attempts = vec![true];
            }
        }
        if let Some(shown) = shown {
            (self.finding.reproducer, self.finding.output, self.cost) = (shown.reproducer, shown.output, cost);
        }
    }

    /// None for a program that did not reproduce or does not parse. It is kept as it is.
    fn reduction(&self) -> Option<Phase> {
        self.finding.attempts.contains(&true).then_some(())?;
        let tree = espalier_ast::parse(&self.finding.reproducer, None).ok()?;
        Some(Phase::Reduce { reducer: Box::new(Reducer::new(tree, Effort::Thorough)), confirming: false })
    }
}
