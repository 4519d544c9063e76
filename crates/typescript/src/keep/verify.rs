//! Makes sure that a call does the same whenever and wherever it is made.

use anyhow::Result;
use fastrand::Rng;

use crate::case::{Bug, Case};
use crate::node::{Ending, Flavor, Recorded, Runner};
use crate::project::Project;
use crate::value::Call;

pub struct Verifier<'a> {
    project: &'a Project,
    pub instrumented: Runner<'a>,
    plain: Runner<'a>,
}

impl<'a> Verifier<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            instrumented: project.launcher.runner(Flavor::Instrumented),
            plain: project.launcher.runner(Flavor::Plain),
        }
    }

    /// Runs the call alone, with probes and without. Gives nothing if it cannot be a test.
    pub fn examine(&mut self, call: Call) -> Result<Option<Case>> {
        let Project { catalog, map, .. } = self.project;
        let calls = [call.clone()];
        let case = Case::new(call, catalog);
        let Some(Recorded { outcome, stack }) = self.plain.record(&calls, true)?.remove(0) else {
            return Ok((!case.loose).then_some(Case { bug: Some(Bug::Hang), ..case }));
        };
        let Some(trace) = self.instrumented.trace(&calls, true)?.remove(0) else { return Ok(None) };
        let crashed = trace.ending == Ending::Crashed;
        let bug = Bug::suspect(catalog, &case.call, trace.ending, &outcome.value).filter(|_| !case.loose);
        let is_testable = bug.is_some() || matches!(outcome.ending, Ending::Returned | Ending::Threw);
        if !is_testable || outcome.ending != if crashed { Ending::Threw } else { trace.ending } {
            return Ok(None);
        }
        let goals = trace.probes().filter(|&probe| probe < map.probes.len() && map.is_goal(probe)).collect();
        Ok(Some(Case { outcome: Some(outcome), bug, crashed, goals, stack, ..case }))
    }
}

/// Runs the cases together in several orders, in another time zone and locale. Marks the new ones that
/// need fresh modules, and gives back those that differ even then.
pub fn run_together(project: &Project, old: &[Case], new: &mut Vec<Case>, rng: &mut Rng) -> Result<Vec<Case>> {
    let all: Vec<&Case> = new.iter().chain(old.iter().filter(|case| !case.stateful)).collect();
    let mut order: Vec<usize> = (0..all.len()).filter(|&index| all[index].outcome.is_some()).collect();
    let agrees = |case: &Case, recorded: &Option<Recorded>| {
        recorded
            .as_ref()
            .zip(case.outcome.as_ref())
            .is_some_and(|(now, then)| now.outcome.agrees(then, &project.catalog))
    };
    let mut runner = project.launcher.runner(Flavor::Abroad);
    let mut differs = vec![false; all.len()];
    for round in 0..3 {
        let calls: Vec<Call> = order.iter().map(|&index| all[index].call.clone()).collect();
        for (&index, recorded) in order.iter().zip(runner.record(&calls, false)?) {
            differs[index] |= !agrees(all[index], &recorded);
        }
        if round == 0 { order.reverse() } else { rng.shuffle(&mut order) }
    }
    // An old test cannot change, so any new one might be what upsets it.
    let upsets_old = differs[new.len()..].contains(&true);
    let mut unstable = Vec::new();
    for (mut case, differs) in std::mem::take(new).into_iter().zip(differs) {
        case.stateful = differs || upsets_old;
        let is_stable = !differs
            || runner.record(&[case.call.clone(), case.call.clone()], true)?.iter().all(|again| agrees(&case, again));
        if is_stable { new.push(case) } else { unstable.push(case) }
    }
    Ok(unstable)
}
