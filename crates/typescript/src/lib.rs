//! Fuzzes a TypeScript project's functions, and writes what it finds as unit tests.
//!
//! `project` reads and instruments, `search` finds calls with `input`, `keep` shrinks and checks the best
//! of them, and `write` spells them as tests. The project's code runs only in `node`'s confined runners.

mod case;
mod catalog;
mod files;
mod input;
mod instances;
mod instrument;
mod keep;
mod node;
mod project;
mod report;
mod search;
mod typing;
mod value;
mod workers;
mod write;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use fastrand::Rng;
use keep::Keeper;
use node::Flavor;
use project::Project;
pub use report::{FunctionCoverage, FunctionResults, Progress, Remark, Summary};
use search::Corpus;
use serde::Serialize;
use workers::Deadline;
pub use write::Framework;
use write::Manifest;

/// The shares of the total time by which searching and shrinking end. The rest is for checking and writing.
const SEARCH_SHARE: f64 = 0.65;
const SHRINK_SHARE: f64 = 0.85;
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(2);
const SHRINK_TIME_WITHOUT_TOTAL: Duration = Duration::from_secs(30);

/// Which functions of which project. Folders are relative to `root`, and filters are JavaScript regular expressions.
#[derive(Clone, Debug, Serialize)]
pub struct Selection {
    pub root: PathBuf,
    pub source: Option<PathBuf>,
    pub dist: PathBuf,
    /// The folder for tests.
    pub out: PathBuf,
    pub methods: Option<String>,
    pub classes: Option<String>,
    pub files: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub selection: Selection,
    /// A folder with the pinned version of TypeScript. Without one, it is installed in the user's cache.
    pub typescript: Option<PathBuf>,
    pub workers: NonZeroUsize,
    pub time_for_each: Duration,
    pub total_time: Option<Duration>,
    pub tests: Option<Framework>,
    /// Replace `fuzzInstances.json`.
    pub force: bool,
    pub seed: Option<u64>,
    pub unconfined: bool,
    /// Where to leave the compiled project, with which the npm package makes live objects.
    pub bundle: Option<PathBuf>,
}

pub enum Event {
    Note(String),
    Progress(Progress),
    /// One pair, not yet shrunk or checked.
    Found(FunctionResults),
}

pub type Report<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Debug, Serialize)]
pub struct Replay {
    pub same: usize,
    pub changed: Vec<Remark>,
}

/// Raising `stop` ends the search. What it has found is still kept and written.
pub fn fuzz(options: &Options, stop: &AtomicBool, report: Report) -> Result<Summary> {
    let started = Instant::now();
    let after = |share| options.total_time.map(|total| started + total.mul_f64(share));
    let mut rng = options.seed.map_or_else(Rng::new, Rng::with_seed);
    let project = Project::open(options, report)?;
    if !project.catalog.apis.iter().any(|api| api.selected) {
        report(Event::Note("There is nothing to fuzz: no exported function or class matches".into()));
    }
    let folder = project.test_folder(&options.selection.out);
    let manifest = options.tests.map(|framework| Manifest::read(&folder, framework)).transpose()?;
    let stored = case::load(&project.root)?.unwrap_or_default();

    let seeds: Vec<_> =
        stored.iter().filter(|case| case.outcome.is_some()).map(|case| (case.call.clone(), case.loose)).collect();
    let corpus = Corpus::new(&project, instances::read(&project, &mut rng)?, &seeds, options.time_for_each, rng.fork());
    // A slow start does not take the search's whole time.
    let at = after(SEARCH_SHARE).zip(options.total_time).map(|(at, total)| at.max(Instant::now() + total / 3));
    let targets = thread::scope(|scope| {
        let bundling = scope.spawn(|| project.bundle_plain());
        let targets = search::search(&project, corpus, options.workers.get(), Deadline { at, stop }, report);
        bundling.join().expect("bundling does not panic").and(targets)
    })?;

    report(Event::Note("Shrinking and checking the cases".into()));
    let at = after(SHRINK_SHARE)
        .unwrap_or(Instant::now() + SHRINK_TIME_WITHOUT_TOTAL)
        .max(Instant::now() + LEAST_SHRINK_TIME);
    let keeper = Keeper::new(&project, options.workers.get());
    let old = keeper.replay(&stored)?;
    let (mut new, unstable) =
        keeper.keep(&targets, &old.same, Deadline { at: Some(at), stop: &AtomicBool::new(false) }, &mut rng)?;
    new.retain(|case| stored.iter().all(|old| old.call != case.call));
    case::save(&project.root, stored.iter().chain(&new))?;

    let new_cases = new.len();
    let cases = [old.same, new].concat();
    instances::write(&project, &cases, options.force)?;
    let written = manifest.map(|manifest| manifest.write(&project, &folder, &cases)).transpose()?.unwrap_or_default();
    if let Some(path) = &options.bundle {
        fs::copy(project.launcher.bundle_path(Flavor::Plain), path)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let changed = changes(&project, &old.changed);
    Ok(Summary { written, new_cases, changed, ..Summary::new(&project, &targets, &cases, &unstable) })
}

/// Runs the stored cases against the project as it is now.
pub fn replay(options: &Options, report: Report) -> Result<Replay> {
    let root = &options.selection.root;
    let cases =
        case::load(root)?.with_context(|| format!("{} has no {}. Fuzz it first", root.display(), case::STORE))?;
    let project = Project::open(options, report)?;
    project.bundle_plain()?;
    let stored = Keeper::new(&project, options.workers.get()).replay(&cases)?;
    Ok(Replay { same: stored.same.len(), changed: changes(&project, &stored.changed) })
}

fn changes(project: &Project, changed: &[(case::Case, Option<case::Case>)]) -> Vec<Remark> {
    changed.iter().map(|(then, now)| Remark::change(&project.catalog, then, now.as_ref())).collect()
}
