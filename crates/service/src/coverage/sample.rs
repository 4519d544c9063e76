//! What one sample reaches and in what order, and which samples reach a piece of code.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use espalier_campaign::{Ending, Entry, Flags, Id, Sample};
use espalier_engine::{EdgeSet, Executor, SourceMap};
use espalier_generate::Config;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CoverageRequest, Detail, Measured, tidy};
use crate::config::in_force;
use crate::playground::RunRequest;
use crate::{Error, Result, Scope, Source, corpus, engines};

/// For a sample of the corpus, which has run to its end before.
const REPLAY_TIMEOUT: Duration = Duration::from_secs(2);

/// A way through the engine. Everything is listed once, where it was first reached.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CodePath")]
pub struct Path {
    pub functions: Vec<String>,
    /// Only where a region was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Vec<Block>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    pub address: u64,
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SampleCoverage {
    pub build: Detail,
    #[serde(flatten)]
    pub path: Path,
    /// How many edges the campaign would gain from it, and the functions that they are in.
    pub new_edges: u64,
    pub new_functions: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CoverageSubject")]
pub enum Subject {
    File(Source),
    /// The first digits of its id.
    Sample(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DiffRequest {
    pub subjects: [Subject; 2],
    pub coverage: CoverageRequest,
    pub timeout: Duration,
}

/// What each of two samples reaches and the other does not.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub build: Detail,
    pub only_first: Path,
    pub only_second: Path,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Reaching {
    pub id: Id,
    /// How many of the region's edges it reaches.
    pub edges: u64,
    /// In bytes.
    pub size: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Replayed {
    /// Those that reach the most come first, and among them the smallest.
    pub samples: Vec<Reaching>,
    /// How many samples there was no time to run.
    pub untried: usize,
}

/// `first_run` is what the executor has just reported, if the script came to its end. As in a campaign, an edge
/// must repeat to be new.
pub(crate) fn of_script(
    scope: &Scope,
    request: &RunRequest,
    executor: &mut Executor,
    first_run: Option<EdgeSet>,
) -> Result<SampleCoverage> {
    let (script, timeout) = (&request.source.without_hashbang().text, request.timeout);
    let Measured { engine, reached, .. } = Measured::load(&scope.open()?, scope, executor.engine().clone())?;
    let map = engine.source_map()?;
    let within = request.within.as_ref().map(|region| region.edges(&map)).transpose()?;
    let mut new = Vec::new();
    if let Some(first_run) = first_run {
        let again = executor.run(script, timeout)?;
        if Ending::from(&again.outcome).is_complete() {
            new.extend(first_run.difference(&reached).filter(|&edge| again.edges.contains(edge)));
        }
    }
    Ok(SampleCoverage {
        build: map.detail(),
        path: Path::of(&executor.trace(script, timeout)?, within.as_ref(), &map),
        new_edges: new.len() as u64,
        new_functions: Path::of(&new, None, &map).functions,
    })
}

/// A function in which the two take different ways is listed for both.
pub fn diff(scope: &Scope, request: &DiffRequest) -> Result<Difference> {
    let store = scope.open()?;
    let engine = request.coverage.engine.resolve(&store, scope)?;
    let map = engine.source_map()?;
    let within = request.coverage.within.as_ref().map(|region| region.edges(&map)).transpose()?;
    let config = in_force(&store, scope)?;
    let trace = |subject: &Subject| -> Result<Vec<u32>> {
        let mut executor = engines::executor(&engine, &config)?;
        let script = match subject {
            Subject::File(source) => source.without_hashbang().text,
            Subject::Sample(id) => {
                let sample = corpus::find(&store, scope, id)?.entry.sample;
                set_flags_for(&sample, &mut executor, &config);
                sample.script().into_owned()
            }
        };
        Ok(executor.trace(&script, request.timeout)?)
    };
    let only = |own: &[u32], other: &[u32]| {
        let other: EdgeSet = other.iter().copied().collect();
        let own: Vec<_> = own.iter().copied().filter(|&edge| !other.contains(edge)).collect();
        Path::of(&own, within.as_ref(), &map)
    };
    let (first, second) = (trace(&request.subjects[0])?, trace(&request.subjects[1])?);
    Ok(Difference { build: map.detail(), only_first: only(&first, &second), only_second: only(&second, &first) })
}

/// Runs the corpus again, as a campaign stores only the edges that each sample was first to reach.
/// It begins with the samples that were first to reach some of the region, and starts none after `time`.
pub fn reaching(scope: &Scope, request: &CoverageRequest, time: Duration) -> Result<Replayed> {
    let store = scope.open()?;
    let (engine, hidden) = (request.engine.resolve(&store, scope)?, corpus::hidden(&store, scope)?);
    let mut corpus = store.campaign(&scope.campaign).corpus(Some(engine.build_id()))?;
    corpus.retain(|stored| !hidden.contains(&stored.entry.sample.id));
    let region = request.edges(&engine.source_map()?)?;
    if corpus.is_empty() {
        return Err(Error::NoSamples(scope.clone()));
    }
    let was_first =
        |entry: &Entry| entry.measurement.iter().flat_map(|it| &it.gained).any(|edge| region.contains(edge));
    let mut entries: Vec<_> = corpus.iter().map(|stored| &stored.entry).collect();
    // Other flags take another process.
    entries.sort_by_cached_key(|&entry| (!was_first(entry), &entry.sample.flags));

    let (config, next, started) = (in_force(&store, scope)?, AtomicUsize::new(0), Instant::now());
    let take = || entries.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| started.elapsed() < time);
    let job = || -> Result<Vec<Reaching>> {
        let mut executor = engines::executor(&engine, &config)?;
        executor.mute_all()?;
        executor.unmute(region.iter())?;
        let replay = |Entry { sample, .. }: &Entry| {
            set_flags_for(sample, &mut executor, &config);
            let execution = executor.run(&sample.script(), REPLAY_TIMEOUT)?;
            let edges = execution.edges.len() - execution.edges.difference(&region).count();
            Ok(Reaching { id: sample.id, edges: edges as u64, size: sample.source.len() })
        };
        std::iter::from_fn(take).copied().map(replay).collect()
    };
    let shares = thread::scope(|threads| {
        let jobs = (0..crate::cores().min(entries.len())).map(|_| threads.spawn(job));
        jobs.collect::<Vec<_>>().into_iter().map(crate::join).collect::<Result<Vec<_>>>()
    })?;
    let untried = entries.len() - shares.iter().map(Vec::len).sum::<usize>();
    let mut samples: Vec<_> = shares.into_iter().flatten().filter(|sample| sample.edges > 0).collect();
    samples.sort_by_key(|sample| (std::cmp::Reverse(sample.edges), sample.size, sample.id));
    Ok(Replayed { samples, untried })
}

impl Path {
    fn of(edges: &[u32], within: Option<&EdgeSet>, map: &SourceMap) -> Self {
        let edges = || edges.iter().copied().filter(|&edge| within.is_none_or(|region| region.contains(edge)));
        let mut seen = HashSet::new();
        let functions = edges().filter_map(|edge| map.function(edge)).filter(|&name| seen.insert(name));
        let block = |edge| {
            let (file, line) = map.place(edge).map(|place| (tidy(place.file), place.line)).unzip();
            Some(Block { address: map.address(edge)?, function: map.function(edge)?.into(), file, line })
        };
        Self {
            functions: functions.map(String::from).collect(),
            blocks: within.map(|_| edges().filter_map(block).collect()),
        }
    }
}

fn set_flags_for(sample: &Sample, executor: &mut Executor, config: &Config) {
    executor.set_flags(&Flags::new(config, executor.engine()).of_sample(sample));
}
