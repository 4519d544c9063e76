//! Cuts a corpus down to few samples with the same coverage. `docs/workspace.md` gives the rules.

mod cover;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use espalier_campaign::{Ending, Entry, Flags, Id, Measurement, replay};
use espalier_engine::{Engine, Executor};
use espalier_generate::Config;
use roaring::{MultiOps, RoaringBitmap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::cover::cover;
use crate::engines::{self, EngineChoice};
use crate::{Error, Result, Scope, campaigns, config};

/// So many samples at a time compete with the winners so far, which bounds the memory.
const ROUND: u32 = 10_000;

#[derive(Debug, Serialize, Deserialize)]
pub struct DistillRequest {
    pub unconfined: bool,
    /// Only says what would happen.
    pub dry_run: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Distilled {
    pub kept: u64,
    /// Those of the kept samples that stay whatever they reach.
    pub pinned: u64,
    pub dropped: u64,
    /// What the kept samples reach, which is all that the whole corpus did.
    pub edges: u64,
    pub dry_run: bool,
}

/// A sample that has been run again.
struct Candidate {
    id: Id,
    size: usize,
    /// Its `gained` are the edges that the campaign had credited it with.
    measurement: Option<Measurement>,
    /// Those, and the ones that both runs reached.
    edges: RoaringBitmap,
    /// It crashed or timed out, so there is no telling what it reaches.
    failed: bool,
}

/// Changes nothing unless it comes to its end.
pub fn distill(scope: &Scope, request: &DistillRequest, stop: &AtomicBool) -> Result<Distilled> {
    let store = campaigns::open_existing(scope)?;
    let campaign = store.campaign(&scope.campaign);
    let claim = campaign.claim().map_err(|error| match error {
        espalier_store::Error::Running(name) => Error::Conflict(format!(
            "campaign `{name}` is running, and would go on using the samples that are dropped; pause it first"
        )),
        error => error.into(),
    })?;
    let engine = EngineChoice { name: None, unconfined: request.unconfined }.resolve(&store, scope)?;
    let (config, pins) = (config::in_force(&store, scope)?, claim.pinned()?);

    let (mut pinned, mut winners, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
    let (mut given, mut position) = (RoaringBitmap::new(), 0);
    while let (samples, end) = campaign.corpus_after(Some(engine.build_id()), position, ROUND)?
        && !samples.is_empty()
    {
        position = end;
        for mut candidate in run_all(&engine, &config, samples.into_iter().map(|it| it.entry).collect(), stop)? {
            if candidate.failed || pins.contains(&candidate.id) {
                candidate.edges -= &given;
                given |= &candidate.edges;
                pinned.push(candidate);
            } else {
                winners.push(candidate);
            }
        }
        let mut needed = cover(&given, &winners.iter().map(|it| (&it.edges, it.size)).collect::<Vec<_>>()).into_iter();
        dropped.extend(winners.extract_if(.., |_| needed.next() == Some(false)).map(|loser| loser.id));
    }

    let (pins, kept) = (pinned.len() as u64, (pinned.len() + winners.len()) as u64);
    let credits = credit(pinned.into_iter().chain(winners).collect());
    let edges = credits.iter().map(|(_, measurement)| measurement.gained.len()).sum();
    let losers = dropped.len() as u64;
    let dropped = if request.dry_run { losers } else { claim.distill(engine.build_id(), &dropped, &credits)? };
    let pinned_meanwhile = losers - dropped;
    Ok(Distilled {
        kept: kept + pinned_meanwhile,
        pinned: pins + pinned_meanwhile,
        dropped,
        edges,
        dry_run: request.dry_run,
    })
}

/// Each sample keeps its own edges, and each other edge goes to the first that reaches it.
fn credit(kept: Vec<Candidate>) -> Vec<(Id, Measurement)> {
    let mut credited = kept.iter().filter_map(|it| Some(&it.measurement.as_ref()?.gained)).union();
    let credit = |Candidate { id, measurement, edges, .. }| {
        let mut measurement: Measurement = measurement?;
        measurement.gained |= &edges - &credited;
        credited |= edges;
        Some((id, measurement))
    };
    kept.into_iter().filter_map(credit).collect()
}

/// On every core.
fn run_all(engine: &Engine, config: &Config, mut entries: Vec<Entry>, stop: &AtomicBool) -> Result<Vec<Candidate>> {
    let (flags, next) = (Flags::new(config, engine), AtomicUsize::new(0));
    // Other flags take another process.
    entries.sort_by_cached_key(|entry| flags.of_sample(&entry.sample));
    let job = || -> Result<Vec<Candidate>> {
        let mut executor = engines::executor(engine, config)?;
        let run = |entry: &Entry| {
            if stop.load(Relaxed) {
                return Err(Error::Conflict("distilling was interrupted, and the corpus is as it was".into()));
            }
            executor.set_flags(&flags.of_sample(&entry.sample));
            run_twice(&mut executor, entry)
        };
        std::iter::from_fn(|| entries.get(next.fetch_add(1, Relaxed))).map(run).collect()
    };
    thread::scope(|threads| {
        let jobs: Vec<_> = (0..crate::cores().min(entries.len())).map(|_| threads.spawn(job)).collect();
        let shares = jobs.into_iter().map(crate::join).collect::<Result<Vec<_>>>()?;
        Ok(shares.into_iter().flatten().collect())
    })
}

/// As in a campaign, an edge counts only when it repeats.
fn run_twice(executor: &mut Executor, Entry { sample, measurement, .. }: &Entry) -> Result<Candidate> {
    let mut run = || -> Result<_> {
        let execution = replay(executor, sample)?.filter(|it| Ending::from(&it.outcome).is_complete());
        Ok(execution.map(|it| (Ending::from(&it.outcome), it.duration, it.edges.iter().collect::<RoaringBitmap>())))
    };
    let mut measurement = measurement.clone();
    let mut edges = measurement.as_ref().map(|it| it.gained.clone()).unwrap_or_default();
    let mut failed = true;
    // One that ran out of the campaign's time is never mutated, and so cannot stand in for others.
    if measurement.as_ref().is_none_or(|it| it.ending.is_complete())
        && let Some((.., first)) = run()?
        && let Some((ending, cost, second)) = run()?
    {
        measurement.get_or_insert(Measurement { ending, cost, gained: RoaringBitmap::new() });
        edges |= first & second;
        failed = false;
    }
    Ok(Candidate { id: sample.id, size: sample.source.len(), measurement, edges, failed })
}
