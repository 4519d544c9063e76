//! Parts of the loop for one program, outside a campaign. They need a stack of [`espalier_ast::STACK_SIZE`].

use espalier_ast::Tree;
use espalier_engine::Executor;
use espalier_generate::observe::{Observations, instrument};

use crate::findings::Triage;
use crate::oracles::judge;
use crate::settings::Timeouts;
use crate::tuning::STANDALONE_TIMEOUT;
use crate::{Error, Finding};

/// Reproduces and reduces what a program shows, under the executor's flags, as a campaign does.
pub fn reduce(executor: &mut Executor, source: &str) -> Result<Finding, Error> {
    espalier_ast::parse(source, None)?;
    let timeouts = Timeouts::calibrated(executor.calibrate_timeout()?);
    let flags = executor.flags().to_vec();
    executor.stop();
    let execution = executor.run(source, STANDALONE_TIMEOUT)?;
    let finding = judge(&execution, source, &flags).ok_or_else(|| Error::NoFinding(execution.outcome.to_string()))?;

    let mut triage = Triage::new(finding, timeouts, STANDALONE_TIMEOUT);
    while let Some(trial) = triage.next_trial() {
        trial.prepare(executor, &flags);
        let execution = executor.run(&trial.script, trial.timeout)?;
        let shown = judge(&execution, &trial.script, &flags).filter(|shown| shown.id == triage.finding().id);
        triage.record(shown, execution.duration);
    }
    Ok(triage.finding().clone())
}

/// Runs a program to see what its values turn out to be, as a campaign does before it mutates one.
pub fn observe(executor: &mut Executor, prelude: Option<&str>, tree: &Tree) -> Result<Observations, Error> {
    let source = instrument(tree, &executor.engine().profile().print);
    let script = crate::script(prelude, &source);
    Ok(Observations::read(tree, &executor.run(&script, STANDALONE_TIMEOUT)?.printed()))
}
