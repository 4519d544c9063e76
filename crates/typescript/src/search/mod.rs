//! The loop that makes batches of calls, runs them and keeps those that reach something new.

mod corpus;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use corpus::Task;
pub use corpus::{Corpus, Entry, Target};

use crate::input::{Inputs, Theme};
use crate::node::{Ending, Flavor, Runner, Trace};
use crate::project::Project;
use crate::report::{FunctionResults, Progress};
use crate::value::Call;
use crate::workers::{Deadline, in_parallel};
use crate::{Event, Report};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const MOST_DEATHS: usize = 4;
const LARGE_NUMBER: f64 = 1e4;

struct Search<'a> {
    project: &'a Project,
    corpus: Mutex<Corpus<'a>>,
    report: Report<'a>,
}

/// Runs until the deadline, or until no function has both time and goals left.
pub fn search<'a>(
    project: &'a Project,
    corpus: Corpus<'a>,
    workers: usize,
    deadline: Deadline,
    report: Report<'a>,
) -> Result<Vec<Target>> {
    let search = Search { project, corpus: Mutex::new(corpus), report };
    in_parallel(0..workers, |worker| {
        let mut runner = project.launcher.runner(Flavor::Instrumented);
        let mut next_report = Instant::now();
        while !deadline.has_passed() {
            runner.warm_up()?;
            let Some(task) = search.corpus().next_task() else { break };
            search.run(&mut runner, &task)?;
            if worker == 0 && Instant::now() >= next_report {
                next_report = Instant::now() + PROGRESS_INTERVAL;
                report(Event::Progress(search.progress()));
            }
        }
        Ok(())
    })?;
    Ok(std::mem::take(&mut search.corpus().targets))
}

impl<'a> Search<'a> {
    fn corpus(&self) -> MutexGuard<'_, Corpus<'a>> {
        self.corpus.lock().expect("no holder panics")
    }

    fn progress(&self) -> Progress {
        let corpus = self.corpus();
        let (reached, branches) = corpus.branches();
        Progress { reached, branches, calls: corpus.targets.iter().map(|target| target.calls).sum() }
    }

    fn run(&self, runner: &mut Runner, task: &Task) -> Result<()> {
        let started = Instant::now();
        let (calls, themes) = self.make_calls(task);
        let batch = runner.search(&calls, task.loose)?;
        let blames_numbers = batch.as_ref().is_none_or(|batch| batch.slow)
            && !task.timid
            && calls.iter().any(|call| call.has_number_above(LARGE_NUMBER));
        if blames_numbers {
            self.corpus().make_timid(task.api);
        }
        let (ran, finds) = match batch {
            Some(batch) => (batch.ran, batch.finds),
            None if blames_numbers => (1, Vec::new()),
            None => (1, self.sift(runner, task, &calls)?),
        };
        let mut corpus = self.corpus();
        for (index, trace) in finds.into_iter().filter(|(index, _)| *index < calls.len()) {
            let result = trace.value.clone();
            if let Some(entry) =
                corpus.offer(task, &calls[index], themes[index], trace).filter(|entry| entry.ending == Ending::Returned)
            {
                (self.report)(Event::Found(FunctionResults::provisional(&self.project.catalog, &entry, result)));
            }
        }
        corpus.charge(task.target, ran, started.elapsed());
        Ok(())
    }

    /// Runs a batch that killed the runner again, one call at a time. Each death costs a process, so this
    /// is done once for a function, and only until both a killer and a find are known.
    fn sift(&self, runner: &mut Runner, task: &Task, calls: &[Call]) -> Result<Vec<(usize, Trace)>> {
        let mut finds = Vec::new();
        if task.loose || std::mem::replace(&mut self.corpus().targets[task.target].was_sifted, true) {
            return Ok(finds);
        }
        let mut deaths = 0;
        for index in 0..calls.len() {
            match runner.search(&calls[index..=index], false)? {
                Some(batch) => finds.extend(batch.finds.into_iter().map(|(_, trace)| (index, trace))),
                None => {
                    deaths += 1;
                    finds.push((index, Trace::killed()));
                }
            }
            if deaths == MOST_DEATHS || (deaths > 0 && finds.len() > deaths) {
                break;
            }
        }
        Ok(finds)
    }

    fn make_calls(&self, task: &Task) -> (Vec<Call>, Vec<Theme>) {
        let Project { catalog, map, .. } = self.project;
        let mut inputs = Inputs::new(catalog, map, &task.pool, &catalog.apis[task.api], &task.units, task.rng.clone());
        let mut cases: Vec<_> = task.seeds.iter().map(|call| (call.clone(), Theme::Numbers)).collect();
        // A decorator's range may allow no small number, so refusing large ones has to end.
        let mut refusals = if task.timid { 20 * task.size } else { 0 };
        while cases.len() < task.size {
            // Later entries are the ones that have had the fewest children.
            let parents = match inputs.rng.u32(..20) {
                0..3 => &[],
                3..8 if !task.nearest.is_empty() => &task.nearest[..],
                3..12 => &task.entries[task.entries.len() * 3 / 4..],
                _ => &task.entries[..],
            };
            let case = match inputs.rng.choice(parents).map(Arc::as_ref) {
                Some(Entry { call, theme, hints, .. }) => {
                    inputs.mutate(call, *theme, hints, task.loose).zip(Some(*theme))
                }
                None => Some(inputs.generate()),
            };
            match case {
                Some((call, _)) if refusals > 0 && call.has_number_above(LARGE_NUMBER) => refusals -= 1,
                case => cases.extend(case),
            }
        }
        cases.into_iter().unzip()
    }
}
