//! Importing folders of JavaScript and engines' test suites.

mod files;
mod front_matter;
mod loads;
mod reader;
mod root;
mod skip;
mod stand_ins;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use espalier_campaign::{Finding, Id};
use espalier_store::{Campaign, Import};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::files::Files;
pub(crate) use self::files::is_javascript;
pub use self::files::read_plain;
use self::reader::Test;
use crate::engines::{self, EngineChoice};
use crate::{Error, Result, Scope, Source};

/// Samples in one transaction: few enough that a running campaign does not wait long to write.
const BATCH: usize = 2000;
const NAMED_SAMPLES: usize = 100;
/// The samples of an upload that have not run by then are left to the campaign.
const UPLOAD_TRIAL_TIME: Duration = Duration::from_secs(20);

#[derive(Debug, Serialize, Deserialize)]
pub struct ImportRequest {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    /// Where includes may come from. Without one, the suite around each path, or else its folder.
    pub root: Option<PathBuf>,
    /// The engine on which each new sample is run once. Without one, that is left to the next `fuzz`.
    pub run_on: Option<EngineChoice>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    pub imported: u64,
    /// The samples of the first files, whether they are new or not.
    pub samples: Vec<Id>,
    /// Files whose sample the corpus already had.
    pub duplicates: u64,
    /// Harness files, fixtures, and files that went into preludes.
    pub helpers: u64,
    /// Files that were not imported.
    pub skipped: Vec<Problem>,
    /// The engine that ran the new samples.
    pub engine: Option<String>,
    /// Files that were imported, and then threw, timed out or crashed.
    pub failed: Vec<Problem>,
    /// Both kinds of problem summed up, the commonest first.
    pub causes: Vec<CauseCount>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ImportProblem")]
pub struct Problem {
    pub path: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    #[serde(flatten)]
    pub reason: Reason,
    /// What is particular to this file.
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    pub outcome: Fate,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Crashed,
    Skipped,
    /// Skipped, as its suite says that it does not parse.
    Negative,
    TimedOut,
    Threw,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CauseCount {
    #[serde(flatten)]
    pub reason: Reason,
    pub count: u64,
}

/// Stores the samples first and runs them afterwards, so that stopping it early loses only the report.
pub fn import(scope: &Scope, request: &ImportRequest) -> Result<Imported> {
    add(scope, files::read_all(&request.paths, request.root.as_deref())?, request.run_on.as_ref(), Duration::MAX)
}

/// As [`import`], for files that are not on this machine. Nothing is read from its disk.
pub fn upload(scope: &Scope, files: Vec<Source>, engine: &EngineChoice) -> Result<Imported> {
    add(scope, files::read_uploaded(files), Some(engine), UPLOAD_TRIAL_TIME)
}

fn add(scope: &Scope, files: Files, run_on: Option<&EngineChoice>, time: Duration) -> Result<Imported> {
    if files.tests.is_empty() && files.skipped.is_empty() && files.helpers == 0 {
        return Err(Error::NothingToImport);
    }
    let store = scope.create()?;
    let config = crate::config::in_force(&store, scope)?;
    let engine = run_on.map(|choice| choice.resolve(&store, scope)).transpose()?;
    // An engine that does not start is refused while nothing has changed.
    engine.as_ref().map(|engine| engines::executor(engine, &config)).transpose()?;

    let campaign = store.campaign(&scope.campaign);
    let (paths, tests) = save(campaign, &files.tests)?;
    let failures = engine.as_ref().map_or(Ok(Vec::new()), |engine| trial::failures(engine, &config, &tests, time))?;
    if let Some(engine) = &engine {
        campaign.add_known_findings(&known_findings(&failures), engine.name(), engine.build_id())?;
        let crashed = failures.iter().filter_map(|failure| failure.finding.as_ref()?.sample);
        campaign.record_crashes(&crashed.collect::<Vec<_>>(), engine.build_id())?;
    }

    let failed: Vec<_> = failures.into_iter().map(|failure| Problem::failed(paths[failure.index], failure)).collect();
    let skipped: Vec<_> = files.skipped.into_iter().map(|(path, skip)| Problem::skipped(&path, skip)).collect();
    Ok(Imported {
        imported: tests.len() as u64,
        samples: files.tests.iter().take(NAMED_SAMPLES).map(|(_, test)| test.sample.id).collect(),
        duplicates: (files.tests.len() - tests.len()) as u64,
        helpers: files.helpers,
        engine: engine.map(|engine| engine.name().to_owned()),
        causes: sum_up(skipped.iter().chain(&failed)),
        skipped,
        failed,
    })
}

/// Returns the tests that were new, and their paths.
fn save<'a>(campaign: Campaign, tests: &'a [(String, Test)]) -> Result<(Vec<&'a str>, Vec<&'a Test>)> {
    let mut new = Vec::new();
    for batch in tests.chunks(BATCH) {
        let import = |(path, test): &(String, Test)| Import { sample: test.sample.clone(), path: path.clone() };
        new.extend(campaign.import(&batch.iter().map(import).collect::<Vec<_>>())?);
    }
    Ok(tests.iter().zip(new).filter(|(_, is_new)| *is_new).map(|((path, test), _)| (path.as_str(), test)).unzip())
}

/// One for each signature.
fn known_findings(failures: &[trial::Failure]) -> Vec<Finding> {
    let mut findings = BTreeMap::<Id, Finding>::new();
    for finding in failures.iter().filter_map(|failure| failure.finding.as_ref()) {
        findings.entry(finding.id).and_modify(|first| first.count += 1).or_insert_with(|| finding.clone());
    }
    findings.into_values().collect()
}

fn sum_up<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<CauseCount> {
    let mut counts = BTreeMap::new();
    problems.for_each(|problem| *counts.entry(&problem.reason).or_default() += 1);
    let mut causes: Vec<_> =
        counts.into_iter().map(|(reason, count)| CauseCount { reason: reason.clone(), count }).collect();
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.count));
    causes
}

impl Problem {
    fn skipped(path: &str, skip: skip::Skip) -> Self {
        let outcome = if skip.cause == skip::Cause::NegativeTest { Fate::Negative } else { Fate::Skipped };
        let (line, column) = skip.place.unzip();
        let reason = Reason { outcome, cause: skip.cause.words().to_owned() };
        Self { path: path.to_owned(), line, column, reason, message: Some(skip.message) }
    }

    fn failed(path: &str, failure: trial::Failure) -> Self {
        let message = failure.finding.map(|finding| format!("marked as known finding {}", finding.id));
        Self {
            path: path.to_owned(),
            line: None,
            column: None,
            reason: Reason { outcome: failure.fate, cause: failure.cause },
            message,
        }
    }
}
