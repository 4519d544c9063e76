//! Asks an engine to describe itself. The probing is done by the JavaScript in `probe/`; this module
//! runs it, and runs it again without the step at fault if the engine dies or hangs.

mod report;
mod script;

use std::time::{Duration, Instant};

use espalier_generate::description::EngineDescription;

use self::report::Report;
use crate::{EngineError, Executor, Outcome};

/// For one execution. An engine that is merely slow carries on in the next.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_EXECUTIONS: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("discovery of the engine's built-ins was interrupted")]
    Interrupted,
    #[error("the engine printed nothing for discovery: check `print` in its profile. Its output:\n{0}")]
    Silent(String),
    #[error("discovery cannot get past the step {step:?}. The engine's output:\n{output}")]
    Stuck { step: String, output: String },
    #[error("the engine printed something other than what discovery asked for: {0}")]
    Garbled(#[from] serde_json::Error),
}

/// Finds the engine's syntax, classes and built-ins. The same build with the same flags gives the same answer.
///
/// It leaves the executor stopped, with every edge muted.
pub fn discover(executor: &mut Executor) -> Result<EngineDescription, DiscoveryError> {
    executor.mute_all()?;
    let report = probe(executor);
    // Probes do odd things, and some engines remember that from one script to the next.
    executor.stop();
    Ok(report?.into_description(executor.engine().profile().natives()))
}

fn probe(executor: &mut Executor) -> Result<Report, DiscoveryError> {
    let mut report = Report::default();
    let mut fatal = Vec::new();
    let mut last_timed_out = None;
    let mut executions = 0;
    loop {
        let source = script::assemble(executor.engine().profile(), report.finished(), &fatal);
        let started = Instant::now();
        let execution = executor.run(&source, TIMEOUT)?;
        executions += 1;
        let step = report.read(&execution.printed())?;
        // How the engine ends after that is no concern of discovery: a probe may well have leaked.
        if report.is_complete() {
            return Ok(report);
        }

        let timed_out = matches!(execution.outcome, Outcome::TimedOut);
        if timed_out && started.elapsed() < TIMEOUT {
            return Err(DiscoveryError::Interrupted);
        }
        let output = execution.stdout() + &execution.stderr();
        let Some(step) = step else { return Err(DiscoveryError::Silent(output)) };
        // The clock runs out in some step or other. Only one in which it does so twice is hanging.
        let at_fault = !timed_out || last_timed_out.as_ref() == Some(&step);
        if executions == MAX_EXECUTIONS || (at_fault && (fatal.contains(&step) || script::is_essential(&step))) {
            return Err(DiscoveryError::Stuck { step, output });
        }
        if at_fault {
            fatal.push(step);
        } else {
            last_timed_out = Some(step);
        }
    }
}
