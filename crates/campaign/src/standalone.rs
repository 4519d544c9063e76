//! Parts of the loop for one program, outside a campaign. They need a stack of [`espalier_ast::STACK_SIZE`].

use std::time::Duration;

use espalier_ast::Tree;
use espalier_engine::{Execution, Executor};
use espalier_generate::config::TriageRules;
use espalier_generate::observe::{Observations, instrument};

use crate::findings::{Replayer, Reproduction, Triage};
use crate::flags::is_the_scripts_fault;
use crate::oracles::{Examiner, Verdict, judge};
use crate::settings::Timeouts;
use crate::tuning::STANDALONE_TIMEOUT;
use crate::{Error, Finding, FindingKind, Oracles, Sample};

/// Reproduces and reduces what a program shows, under the executor's flags, as a campaign does.
///
/// A crash goes before what the other oracles find.
pub fn reduce(
    executor: &mut Executor,
    source: &str,
    oracles: &[FindingKind],
    rules: &TriageRules,
) -> Result<Finding, Error> {
    espalier_ast::parse(source, None)?;
    let flags = executor.flags().to_vec();
    executor.stop();
    let execution = executor.run(source, STANDALONE_TIMEOUT)?;
    let (mut finding, mut outcome) = (judge(&execution, source, &flags), execution.outcome.to_string());
    for (kind, verdict) in examine(executor, source, oracles, STANDALONE_TIMEOUT)? {
        finding = finding.or(verdict.finding);
        outcome += &match verdict.compared {
            Ok(_) => format!("; the {} oracle saw no difference", kind.name()),
            Err(obstacle) => format!("; the {} oracle could not compare it, as {obstacle}", kind.name()),
        };
    }
    triage(executor, finding.ok_or(Error::NoFinding(outcome))?.signed(rules), rules)
}

/// Puts a program to each of these oracles but `crash`. One that the engine cannot serve is refused.
pub fn examine(
    executor: &mut Executor,
    source: &str,
    oracles: &[FindingKind],
    timeout: Duration,
) -> Result<Vec<(FindingKind, Verdict)>, Error> {
    let mut examiner = Examiner::default();
    let ask = |kind| {
        examiner.check(kind, executor)?;
        Ok((kind, examiner.examine(kind, executor, source, timeout)?))
    };
    Oracles::new(oracles, None).kinds.into_iter().map(ask).collect()
}

/// Takes a finding through all of triage, from the reproducer that it has. What an interrupt leaves is no evidence.
pub fn triage(executor: &mut Executor, finding: Finding, rules: &TriageRules) -> Result<Finding, Error> {
    executor.set_flags(&finding.flags);
    let timeouts = Timeouts::calibrated(executor.calibrate_timeout()?);
    executor.mute_all()?;
    let mut triage = Triage::new(finding, rules.clone(), timeouts, STANDALONE_TIMEOUT);
    while !triage.finding().triaged && !executor.is_interrupted() {
        triage.step(executor)?;
    }
    Ok(triage.finding().clone())
}

/// Runs a finding's reproducer in fresh processes, under the finding's flags.
pub fn reproduce(executor: &mut Executor, finding: &Finding, rules: &TriageRules) -> Result<Reproduction, Error> {
    executor.mute_all()?;
    Examiner::default().check(finding.kind, executor)?;
    Ok(Replayer::new(rules.clone()).reproduce(executor, finding, STANDALONE_TIMEOUT)?)
}

/// Runs a program to see what its values turn out to be, as a campaign does before it mutates one.
pub fn observe(executor: &mut Executor, prelude: Option<&str>, tree: &Tree) -> Result<Observations, Error> {
    let source = instrument(tree, &executor.engine().profile().print);
    let script = crate::script(prelude, &source);
    Ok(Observations::read(tree, &executor.run(&script, STANDALONE_TIMEOUT)?.printed()))
}

/// Runs a stored sample under the executor's flags. None where this engine cannot be given it.
pub fn replay<'a>(executor: &'a mut Executor, sample: &Sample) -> Result<Option<Execution<'a>>, Error> {
    let script = sample.script();
    match executor.run(&script, STANDALONE_TIMEOUT) {
        Err(error) if is_the_scripts_fault(&error, &script) => Ok(None),
        execution => Ok(Some(execution?)),
    }
}
