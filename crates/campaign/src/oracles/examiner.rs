//! Runs the sides of an oracle, each in a process of its own that lives from one program to the next.

use std::collections::hash_map::Entry;
use std::time::Duration;

use espalier_engine::{EngineError, Execution, Executor};
use rustc_hash::FxHashMap;

use super::{Comparison, Difference, Obstacle, Side, Verdict, bytecode, compare, judge, repetition, sides};
use crate::Error;
use crate::protocol::{Ending, Finding, FindingKind};
use crate::tuning::{LONG_TIMEOUT_FLOOR, STANDALONE_TIMEOUT};

/// Every oracle that works can compare this.
const PROBE: &str = "function probe(value) { return value + 1; } probe(1);";

/// Puts a program to the oracle of a finding's kind. It serves one engine.
#[derive(Default)]
pub struct Examiner {
    /// By the name of the side.
    executors: FxHashMap<&'static str, Executor>,
}

/// Why an examination ends without a comparison.
enum Stop {
    Obstacle(Obstacle),
    Failed(EngineError),
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

impl From<EngineError> for Stop {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::ScriptTooLarge(_) => Self::Obstacle(Obstacle::Unsuitable),
            error => Self::Failed(error),
        }
    }
}

impl Examiner {
    /// Runs a program as often as the oracle needs, with the executor's engine, limits and flags.
    pub fn examine(
        &mut self,
        kind: FindingKind,
        executor: &mut Executor,
        script: &str,
        timeout: Duration,
    ) -> Result<Verdict, EngineError> {
        let mut verdict = Verdict { finding: None, ending: Ending::Ok, cost: Duration::ZERO, compared: Ok(Vec::new()) };
        if kind == FindingKind::Crash {
            let flags = executor.flags().to_vec();
            verdict.note(&executor.run(script, timeout)?, script, &flags);
            return Ok(verdict);
        }
        let mut examination = Examination { examiner: self, kind, executor, script, timeout, verdict: &mut verdict };
        verdict.compared = match examination.carry_out() {
            Ok(compared) => Ok(compared),
            Err(Stop::Obstacle(obstacle)) => Err(obstacle),
            Err(Stop::Failed(error)) => return Err(error),
        };
        Ok(verdict)
    }

    /// Refuses an oracle that cannot work on the executor's engine, under its flags.
    pub fn check(&mut self, kind: FindingKind, executor: &mut Executor) -> Result<(), Error> {
        if kind == FindingKind::Crash {
            return Ok(());
        }
        let compared = self.examine(kind, executor, PROBE, STANDALONE_TIMEOUT)?.compared;
        compared.map(drop).map_err(|cause| Error::Oracle { kind, engine: executor.engine().name().into(), cause })
    }

    /// Has the next examination run in fresh processes.
    pub fn refresh(&mut self, executor: &mut Executor) {
        self.executors.values_mut().chain([executor]).for_each(Executor::stop);
    }
}

impl Verdict {
    fn note(&mut self, execution: &Execution, script: &str, flags: &[String]) {
        self.finding = judge(execution, script, flags);
        (self.ending, self.cost) = (Ending::from(&execution.outcome), self.cost.max(execution.duration));
    }
}

struct Examination<'a> {
    examiner: &'a mut Examiner,
    kind: FindingKind,
    executor: &'a Executor,
    script: &'a str,
    timeout: Duration,
    verdict: &'a mut Verdict,
}

impl Examination<'_> {
    fn carry_out(&mut self) -> Result<Vec<String>, Stop> {
        let sides = sides(self.kind, self.executor.engine().profile(), self.script, self.executor.flags())?;
        if let Some(difference) = self.self_check()? {
            self.report(difference);
            return Ok(Vec::new());
        }
        let Comparison { compared, difference } = self.compare(&sides)?;
        if let Some(first) = difference {
            let repeats =
                |again: &Difference| (&again.signature, &again.expected) == (&first.signature, &first.expected);
            let again = self
                .compare(&sides.map(|side| repetition(self.kind, side)))?
                .difference
                .filter(repeats)
                .ok_or(Obstacle::Unsteady)?;
            self.report(again);
        }
        Ok(compared)
    }

    fn compare(&mut self, [first, second]: &[Side; 2]) -> Result<Comparison, Stop> {
        let outputs = [self.output(first)?, self.output(second)?];
        Ok(compare(self.kind, self.executor.engine().profile(), outputs.each_ref().map(String::as_str))?)
    }

    /// Lets an engine that can compare bytecode by itself do so.
    fn self_check(&mut self) -> Result<Option<Difference>, Stop> {
        let oracles = &self.executor.engine().profile().oracles;
        let Some(check) = oracles.self_check.as_ref().filter(|_| self.kind == FindingKind::Bytecode) else {
            return Ok(None);
        };
        let flags = [self.executor.flags(), &check.flags].concat();
        let result = self.output(&Side { name: "self-check", flags, script: self.script.into() });
        match self.verdict.finding.as_ref().and_then(|crash| bytecode::read_report(check, &crash.output)) {
            None => result.map(|_| None),
            difference => Ok(difference),
        }
    }

    /// A crash on a side is a finding of its own, with the script and the flags of that side.
    fn output(&mut self, side: &Side) -> Result<String, Stop> {
        let executor = match self.examiner.executors.entry(side.name) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.executor.sibling(&side.flags)?),
        };
        executor.set_flags(&side.flags);
        // A process's first script is slow, and cutting it short would only start another process.
        let timeout = if executor.is_running() { self.timeout } else { self.timeout.max(LONG_TIMEOUT_FLOOR) };
        let execution = executor.run(&side.script, timeout)?;
        self.verdict.note(&execution, &side.script, &side.flags);
        match self.kind {
            _ if !self.verdict.ending.is_complete() => Err(Obstacle::Incomplete.into()),
            _ if execution.is_cut_off() => Err(Obstacle::TooMuchOutput.into()),
            FindingKind::Bytecode => Ok(execution.stdout()),
            _ => Ok(execution.printed()),
        }
    }

    fn report(&mut self, Difference { signature, report, .. }: Difference) {
        self.verdict.finding = Some(Finding::new(self.kind, signature, self.script, &report, self.executor.flags()));
    }
}
