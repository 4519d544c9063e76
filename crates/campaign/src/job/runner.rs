//! A job's engine. Every script goes through here, so that no new edge and no finding is missed.

use std::sync::Arc;
use std::time::Duration;

use espalier_engine::{EdgeSet, EngineError, Execution, Executor};
use roaring::RoaringBitmap;

use crate::Aim;
use crate::corpus::Reach;
use crate::error::Halt;
use crate::flags::is_the_scripts_fault;
use crate::oracles::judge;
use crate::protocol::{Ending, Finding, Origin, Priority, Sample};
use crate::settings::{Settings, Timeouts};
use crate::shared::Shared;

pub struct Runner<'a> {
    pub executor: Executor,
    shared: &'a Shared,
    timeouts: Timeouts,
    aim: Arc<Aim>,
    /// Edges that the corpus is known not to want. Most runs reach no other, and so take no lock.
    seen: EdgeSet,
}

/// One run, not yet confirmed.
pub struct Run {
    pub ending: Ending,
    pub cost: Duration,
    pub finding: Option<Finding>,
    /// What its sample gets, if that is kept.
    pub priority: Priority,
    unseen: Vec<u32>,
}

impl<'a> Runner<'a> {
    pub fn new(shared: &'a Shared, settings: &Settings) -> Result<Self, EngineError> {
        let mut executor = Executor::new(&shared.engine, settings.limits)?;
        executor.set_interrupt(shared.stopping.clone());
        Ok(Self { executor, shared, timeouts: settings.timeouts, aim: settings.aim.clone(), seen: EdgeSet::default() })
    }

    pub fn run(&mut self, script: &str, timeout: Duration) -> Result<Run, Halt> {
        self.run_and(script, timeout, |_| ())
    }

    /// Runs a script, and lets the caller look at what it did before the next one overwrites that.
    pub fn run_and(&mut self, script: &str, timeout: Duration, look: impl FnOnce(&Execution)) -> Result<Run, Halt> {
        if self.shared.is_stopping() || !self.shared.counters.admit_execution() {
            return Err(Halt::Stopped);
        }
        // A process's first script is slow, and cutting it short would only start another process.
        let timeout = if self.executor.is_running() { timeout } else { timeout.max(self.timeouts.full) };
        let priority = Priority::default();
        let execution = match self.executor.run(script, timeout) {
            Err(error) if is_the_scripts_fault(&error, script) => {
                return Ok(Run {
                    ending: Ending::TimedOut,
                    cost: timeout,
                    finding: None,
                    priority,
                    unseen: Vec::new(),
                });
            }
            result => result?,
        };
        let ending = Ending::from(&execution.outcome);
        if ending == Ending::TimedOut && self.shared.is_stopping() {
            return Err(Halt::Stopped);
        }
        look(&execution);
        let unseen = if ending.is_complete() { execution.edges.difference(&self.seen).collect() } else { Vec::new() };
        let mut run =
            Run { ending, cost: execution.duration, finding: judge(&execution, script, &[]), priority, unseen };
        if let Some(finding) = &mut run.finding {
            finding.flags = self.executor.flags().to_vec();
        }
        Ok(run)
    }

    /// Keeps what the run of a freshly made script has found, and returns the edges that it gained.
    ///
    /// Most runs find nothing, so the sample is made only on demand.
    pub fn harvest(
        &mut self,
        mut run: Run,
        script: &str,
        sample: impl FnOnce() -> Sample,
    ) -> Result<RoaringBitmap, Halt> {
        self.drop_unwanted(&mut run.unseen)?;
        if run.finding.is_none() && run.unseen.is_empty() {
            return Ok(RoaringBitmap::new());
        }
        let sample = Sample { flags: self.executor.flags().to_vec(), ..sample() };
        let priority = run.priority;
        let reach = self.confirm(run, script, |finding| Finding { sample: sample.parent, ..finding })?;
        let mut confirmed = reach.edges.clone();
        let gained = if confirmed.is_empty() {
            RoaringBitmap::new()
        } else {
            self.shared.corpus.lock().offer(sample, priority, reach)
        };
        // This spares a stock engine a third trap on each of them.
        self.drop_unwanted(&mut confirmed)?;
        Ok(gained)
    }

    /// Has a stock engine report these credited edges again, until they are muted.
    pub fn watch(&mut self, edges: &RoaringBitmap) -> Result<(), EngineError> {
        self.seen.extend(edges);
        self.executor.unmute(edges)
    }

    pub fn mute(&mut self, edges: impl IntoIterator<Item = u32>) -> Result<(), EngineError> {
        self.executor.mute(edges.into_iter().filter(|&edge| !self.aim.is_probe(edge)))
    }

    /// Runs a stored sample for the first time on this build.
    pub fn measure(&mut self, sample: &Sample) -> Result<(), Halt> {
        let script = sample.script();
        let mut run = self.run(&script, self.timeouts.long)?;
        self.drop_unwanted(&mut run.unseen)?;
        let known = sample.origin == Origin::Imported;
        let reach = self.confirm(run, &script, |finding| Finding { sample: Some(sample.id), known, ..finding })?;
        self.shared.corpus.lock().measure(sample.id, reach);
        Ok(())
    }

    /// Runs a script again if it reached new edges, and keeps those that repeat. Records a finding of either run.
    fn confirm(&mut self, first: Run, script: &str, attribute: impl Fn(Finding) -> Finding) -> Result<Reach, Halt> {
        let Run { mut ending, mut cost, mut finding, unseen, .. } = first;
        let mut edges = Vec::new();
        if !unseen.is_empty() {
            let mut flaky = Vec::new();
            let second = self.run_and(script, self.timeouts.rerun(cost), |execution| {
                if Ending::from(&execution.outcome).is_complete() {
                    (edges, flaky) = unseen.iter().partition(|&&edge| execution.edges.contains(edge));
                }
            })?;
            self.shared.corpus.lock().coverage.count_flakes(&flaky);
            (cost, finding) = (cost.min(second.cost), second.finding);
            if second.ending != Ending::Ok {
                ending = second.ending;
            }
        }
        if let Some(finding) = finding {
            self.shared.findings.lock().record(attribute(finding));
        }
        Ok(Reach { ending, cost, edges })
    }

    /// This is also how a job learns what the others have reached.
    fn drop_unwanted(&mut self, edges: &mut Vec<u32>) -> Result<(), EngineError> {
        if edges.is_empty() {
            return Ok(());
        }
        let corpus = self.shared.corpus.lock();
        let unwanted: Vec<_> = edges.extract_if(.., |edge| !corpus.coverage.wants(*edge)).collect();
        drop(corpus);
        self.seen.extend(unwanted.iter().copied());
        self.mute(unwanted)
    }
}
