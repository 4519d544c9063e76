//! Parts of the loop for one program, outside a campaign. They need a stack of [`espalier_ast::STACK_SIZE`].

use espalier_ast::Tree;
use espalier_engine::Executor;
use espalier_generate::config::TriageRules;
use espalier_generate::observe::{Observations, instrument};

use crate::findings::{Replayer, Reproduction, Triage};
use crate::oracles::judge;
use crate::settings::Timeouts;
use crate::tuning::STANDALONE_TIMEOUT;
use crate::{Error, Finding};

/// Reproduces and reduces what a program shows, under the executor's flags, as a campaign does.
pub fn reduce(executor: &mut Executor, source: &str, rules: &TriageRules) -> Result<Finding, Error> {
    espalier_ast::parse(source, None)?;
    let flags = executor.flags().to_vec();
    executor.stop();
    let execution = executor.run(source, STANDALONE_TIMEOUT)?;
    let finding = judge(&execution, source, &flags).ok_or_else(|| Error::NoFinding(execution.outcome.to_string()))?;
    triage(executor, finding.signed(rules), rules)
}

/// Takes a finding through all of triage, from the reproducer that it has.
pub fn triage(executor: &mut Executor, finding: Finding, rules: &TriageRules) -> Result<Finding, Error> {
    executor.mute_all()?;
    executor.set_flags(&finding.flags);
    let timeouts = Timeouts::calibrated(executor.calibrate_timeout()?);
    let mut triage = Triage::new(finding, rules.clone(), timeouts, STANDALONE_TIMEOUT);
    while !triage.finding().triaged {
        triage.step(executor)?;
    }
    Ok(triage.finding().clone())
}

/// Runs a finding's reproducer in fresh processes, under the finding's flags.
pub fn reproduce(executor: &mut Executor, finding: &Finding, rules: &TriageRules) -> Result<Reproduction, Error> {
    executor.mute_all()?;
    Ok(Replayer::new(rules.clone()).reproduce(executor, finding, STANDALONE_TIMEOUT)?)
}

/// Runs a program to see what its values turn out to be, as a campaign does before it mutates one.
pub fn observe(executor: &mut Executor, prelude: Option<&str>, tree: &Tree) -> Result<Observations, Error> {
    let source = instrument(tree, &executor.engine().profile().print);
    let script = crate::script(prelude, &source);
    Ok(Observations::read(tree, &executor.run(&script, STANDALONE_TIMEOUT)?.printed()))
}
