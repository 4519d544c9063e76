//! Decides whether a program shows a fault of the engine. `docs/oracles.md` explains each way.

mod crash;

use std::time::Duration;

use espalier_engine::{EngineError, Executor};

pub use crash::judge;

use crate::protocol::{Ending, Finding, FindingKind};

/// What an oracle made of one program.
pub struct Verdict {
    /// Not yet triaged. It may be of another kind than was asked for: any run can crash.
    pub finding: Option<Finding>,
    pub ending: Ending,
    /// Of the longest run that it took.
    pub cost: Duration,
}

/// Puts a program to the oracle of a finding's kind. It serves one engine.
#[derive(Default)]
pub struct Examiner {}

impl Examiner {
    /// Runs a program as often as the oracle needs, with the executor's engine, limits and flags.
    pub fn examine(
        &mut self,
        kind: FindingKind,
        executor: &mut Executor,
        script: &str,
        timeout: Duration,
    ) -> Result<Verdict, EngineError> {
        match kind {
            FindingKind::Crash => {
                let flags = executor.flags().to_vec();
                let execution = executor.run(script, timeout)?;
                let finding = judge(&execution, script, &flags);
                Ok(Verdict { finding, ending: Ending::from(&execution.outcome), cost: execution.duration })
            }
        }
    }

    /// Has the next examination run in fresh processes.
    pub fn refresh(&mut self, executor: &mut Executor) {
        executor.stop();
    }
}
