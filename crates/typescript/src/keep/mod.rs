//! Turns what the search found into a small set of cases that can be relied on.

mod select;
mod shrink;
mod verify;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::Result;
use fastrand::Rng;
use select::Pick;
use shrink::Shrinker;
use verify::Verifier;

use crate::case::{Bug, Case};
use crate::catalog::ApiId;
use crate::node::Ending;
use crate::project::Project;
use crate::search::{Entry, Target};
use crate::workers::{Deadline, in_parallel};
use crate::write;

/// When a case fails its checks, another takes over its goals, this many times.
const ROUNDS: usize = 3;
/// Each costs a second, so past the deadline no more are confirmed.
const FEWEST_HANGS: usize = 3;

/// A call with a larger number that does not end is more likely slow than wrong.
const LONGEST_COUNT: f64 = 1e7;

pub struct Keeper<'a> {
    project: &'a Project,
    verifiers: Vec<Mutex<Verifier<'a>>>,
}

/// Stored cases, by whether they still do what they did.
#[derive(Default)]
pub struct Stored {
    pub same: Vec<Case>,
    /// With what each does now, if it can be a case at all.
    pub changed: Vec<(Case, Option<Case>)>,
}

impl<'a> Keeper<'a> {
    pub fn new(project: &'a Project, workers: usize) -> Self {
        Self { project, verifiers: (0..workers).map(|_| Mutex::new(Verifier::new(project))).collect() }
    }

    pub fn replay(&self, cases: &[Case]) -> Result<Stored> {
        let mut stored = Stored::default();
        for (then, now) in cases.iter().zip(self.each(cases, |verifier, case| verifier.examine(case.call.clone()))?) {
            let agrees = |now: &Case| match (&then.outcome, &now.outcome) {
                (Some(then), Some(now)) => then.agrees(now, &self.project.catalog),
                (then, now) => then == now,
            };
            match now {
                Some(now) if agrees(&now) => {
                    stored.same.push(Case { goals: now.goals, stack: now.stack, ..then.clone() })
                }
                now => stored.changed.push((then.clone(), now)),
            }
        }
        Ok(stored)
    }

    /// The cases to add to `old`, and the functions that gave unstable ones. Shrinking ends at the deadline.
    pub fn keep(
        &self,
        targets: &[Target],
        old: &[Case],
        deadline: Deadline,
        rng: &mut Rng,
    ) -> Result<(Vec<Case>, BTreeSet<ApiId>)> {
        let project = self.project;
        let mut entries: Vec<&Entry> =
            targets.iter().flat_map(|target| &target.entries).map(|entry| &**entry).collect();
        let mut suspects = self.suspects(&entries, old);
        let shrinker = Shrinker::new(&project.catalog, &entries);
        let (mut kept, mut unstable) = (Vec::<Case>::new(), BTreeSet::new());
        for round in 0..ROUNDS {
            let mut picks = select::cover(project, &mut entries, &project.coverage(old.iter().chain(&kept)));
            if round == 0 {
                let examples = self.examples(targets, &entries, &picks, old);
                picks.extend(examples);
                picks.append(&mut suspects);
            }
            if picks.is_empty() || (round > 1 && deadline.has_passed()) {
                break;
            }
            let mut new = self.finish(&picks, &shrinker, deadline)?;
            let mut known: BTreeSet<_> = old.iter().chain(&kept).map(Case::id).collect();
            new.retain(|case| known.insert(case.id()));
            kept.append(&mut new);
            let dropped = verify::run_together(project, old, &mut kept, rng)?;
            unstable.extend(dropped.iter().filter_map(|case| project.catalog.id_of(&case.call.api)));
        }
        let mut kept = self.sift_bugs(kept, old)?;
        kept.sort_by_key(|case| (project.catalog.id_of(&case.call.api), case.bug, case.loose, case.call.size()));
        Ok((kept, unstable))
    }

    /// A likely bug counts only if the compiler too accepts the call, and once for each place that crashes. The other
    /// suspects stay if they test something new.
    fn sift_bugs(&self, cases: Vec<Case>, old: &[Case]) -> Result<Vec<Case>> {
        let project = self.project;
        let (mut suspects, mut kept): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.bug.is_some());
        suspects.sort_by_key(|case| case.call.size());
        let verdicts = write::are_typed(project, &suspects)?;
        for (case, is_typed) in suspects.into_iter().zip(verdicts) {
            let known = || old.iter().chain(&kept);
            let covered = project.coverage(known());
            let tests_more = case.goals.iter().any(|&goal| !covered[goal] && project.wants(goal))
                || known().all(|other| other.call.api != case.call.api);
            if is_typed && (tests_more || !known().any(|other| other.is_same_crash(&case))) {
                kept.push(case);
            } else if tests_more && case.outcome.as_ref().is_some_and(|outcome| outcome.ending != Ending::Unsettled) {
                kept.push(Case { bug: None, loose: true, ..case });
            }
        }
        Ok(kept)
    }

    /// Every function gets a case, and one that returns if there is any.
    fn examples<'e>(&self, targets: &[Target], entries: &[&'e Entry], picks: &[Pick], old: &[Case]) -> Vec<Pick<'e>> {
        let typed = old.iter().filter(|case| !case.loose);
        let stored = typed
            .filter_map(|case| Some((self.project.catalog.id_of(&case.call.api)?, !case.outcome.as_ref()?.threw())));
        let chosen = picks.iter().map(|pick| pick.entry).filter(|entry| !entry.loose);
        let returns = |entry: &Entry| entry.ending == Ending::Returned;
        let tested: BTreeSet<_> = chosen.map(|entry| (entry.api, returns(entry))).chain(stored).collect();
        let untested = targets.iter().filter(|target| !tested.contains(&(target.api, true)));
        let examples = untested.filter_map(|target| select::example(self.project, entries, target.api));
        examples.filter(|pick| !tested.contains(&(pick.entry.api, returns(pick.entry)))).collect()
    }

    /// For each function and kind of likely bug, the smallest entry, unless one is stored.
    fn suspects<'e>(&self, entries: &[&'e Entry], old: &[Case]) -> Vec<Pick<'e>> {
        let catalog = &self.project.catalog;
        let mut seen: BTreeSet<_> =
            old.iter().filter_map(|case| Some((catalog.id_of(&case.call.api)?, case.bug?))).collect();
        let mut sorted = entries.to_vec();
        sorted.sort_by_key(|entry| entry.call.size());
        sorted.retain(|entry| entry.suspicion.is_some_and(|bug| seen.insert((entry.api, bug))));
        sorted.into_iter().map(|entry| Pick { entry, duties: Vec::new() }).collect()
    }

    fn finish(&self, picks: &[Pick], shrinker: &Shrinker, deadline: Deadline) -> Result<Vec<Case>> {
        let (hangs, waiting) = (AtomicUsize::new(0), AtomicUsize::new(picks.len()));
        let cases = self.each(picks, |verifier, pick| {
            let Entry { call, ending, run_count, suspicion, .. } = pick.entry;
            if *ending == Ending::Hung && hangs.fetch_add(1, Ordering::Relaxed) >= FEWEST_HANGS && deadline.has_passed()
            {
                return Ok(None);
            }
            // Each gets a share of the time that is left, and most need less.
            let turns = (waiting.fetch_sub(1, Ordering::Relaxed) / (3 * self.verifiers.len())).max(1) as u32;
            let at = deadline.at.map(|at| Instant::now() + at.saturating_duration_since(Instant::now()) / turns);
            let small = shrinker.shrink(&mut verifier.instrumented, pick, Deadline { at, ..deadline })?;
            if *ending == Ending::Hung && small.has_number_above(LONGEST_COUNT) {
                return Ok(None);
            }
            let is_shrunk = small != *call;
            let does_its_part = |case: &Case| {
                pick.duties.iter().all(|duty| case.goals.contains(duty))
                    && (*suspicion != Some(Bug::WrongType) || case.bug == *suspicion)
            };
            let mut case = verifier.examine(small)?;
            if *ending == Ending::Hung {
                // Most are only long loops.
                case = case.filter(|case| case.bug == Some(Bug::Hang));
            } else if is_shrunk && !case.as_ref().is_some_and(does_its_part) {
                case = verifier.examine(call.clone())?;
            }
            Ok(case.map(|case| Case { run_count: *run_count, ..case }))
        })?;
        Ok(cases.into_iter().flatten().collect())
    }

    /// Shares the items among the verifiers, and keeps their order.
    fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Verifier, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let shares = in_parallel(&self.verifiers, |verifier| {
            let mut verifier = verifier.lock().expect("no holder panics");
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < items.len());
            indices.map(|index| Ok((index, work(&mut verifier, &items[index])?))).collect::<Result<Vec<_>>>()
        })?;
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
