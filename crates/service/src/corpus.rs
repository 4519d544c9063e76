//! Looking at a campaign's samples, and writing them out.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use espalier_ast::Tree;
pub use espalier_campaign::script;
use espalier_campaign::{Ending, Id, Origin, Priority, Sample};
pub use espalier_generate::Mutation;
use espalier_store::{Store, StoredSample};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::{Error, Result, Scope, Source};

/// In characters.
const EXCERPT: usize = 100;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SampleSummary {
    pub id: Id,
    pub origin: Origin,
    pub imported_from: Option<String>,
    /// In bytes, without the prelude.
    pub size: usize,
    /// How it ended on the engine that the campaign last ran on, once it has run there.
    pub outcome: Option<Ending>,
    /// The edges that it was first to reach there.
    pub edges: Option<u64>,
    pub priority: Priority,
    /// The part of all time, from 0 to 1, in which its variants are followed.
    pub share: f64,
    pub tags: Vec<String>,
    pub has_plan: bool,
    /// The start of its source, on one line.
    pub excerpt: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SampleDetail {
    #[serde(flatten)]
    pub summary: SampleSummary,
    pub parent: Option<Id>,
    /// Its smaller form, or its own id if distilling took it out of the corpus.
    pub superseded_by: Option<Id>,
    pub mutations: Vec<Mutation>,
    pub flags: Vec<String>,
    pub prelude: Option<Arc<str>>,
    pub source: Arc<str>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exported {
    pub folder: PathBuf,
    pub exported: u64,
}

/// The active corpus, oldest first.
pub fn list(scope: &Scope) -> Result<Vec<SampleSummary>> {
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    let build = campaign.build()?;
    Ok(campaign.corpus(build.as_deref())?.iter().map(|stored| summarise(scope, stored)).collect())
}

/// The sample whose id begins with these digits, active or not.
pub fn show(scope: &Scope, id: &str) -> Result<SampleDetail> {
    let stored = find(&scope.open()?, scope, id)?;
    let summary = summarise(scope, &stored);
    let Sample { parent, mutations, flags, prelude, source, .. } = stored.entry.sample;
    Ok(SampleDetail { summary, parent, superseded_by: stored.superseded_by, mutations, flags, prelude, source })
}

/// Writes each active sample as a standalone file, into a folder that is new or empty.
pub fn export(scope: &Scope, folder: &Path) -> Result<Exported> {
    let corpus = scope.open()?.campaign(&scope.campaign).corpus(None)?;
    if corpus.is_empty() {
        return Err(Error::NoSamples(scope.clone()));
    }
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    if fs::read_dir(folder).map_err(Error::at(folder))?.next().is_some() {
        return Err(Error::FolderInUse(folder.to_owned()));
    }
    for sample in corpus.iter().map(|stored| &stored.entry.sample) {
        let path = folder.join(format!("{}.js", sample.id));
        let written = File::create_new(&path).and_then(|mut file| file.write_all(sample.script().as_bytes()));
        written.map_err(Error::at(&path))?;
    }
    Ok(Exported { folder: folder.to_owned(), exported: corpus.len() as u64 })
}

/// The sample whose id begins with these digits, as measured on the engine that the campaign last ran on.
pub(crate) fn find(store: &Store, scope: &Scope, id: &str) -> Result<StoredSample> {
    let campaign = store.campaign(&scope.campaign);
    let build = campaign.build()?;
    let (mut matches, hidden) = (campaign.find_samples(build.as_deref(), id)?, hidden(store, scope)?);
    matches.retain(|stored| !hidden.contains(&stored.entry.sample.id));
    Error::only_match(matches, "sample", id)
}

/// The samples that show a finding, if the caller may not see findings. To that caller they do not exist.
pub(crate) fn hidden(store: &Store, scope: &Scope) -> Result<HashSet<Id>> {
    if scope.allows(Capability::Findings) {
        return Ok(HashSet::new());
    }
    Ok(store.campaign(&scope.campaign).reproducers()?.into_iter().collect())
}

pub(crate) fn parse(sample: &Sample) -> Result<Tree> {
    Source { name: format!("sample {}", sample.id), text: sample.source.to_string() }.parse(None)
}

pub(crate) fn summarise(
    scope: &Scope,
    StoredSample { entry, imported_from, tags, .. }: &StoredSample,
) -> SampleSummary {
    SampleSummary {
        id: entry.sample.id,
        origin: entry.sample.origin,
        imported_from: imported_from.as_deref().map(|path| scope.shown_path(path).to_owned()),
        size: entry.sample.source.len(),
        outcome: entry.measurement.as_ref().map(|measurement| measurement.ending),
        edges: entry.measurement.as_ref().map(|measurement| measurement.gained.len()),
        priority: entry.priority,
        share: entry.share,
        tags: tags.clone(),
        has_plan: entry.sample.plan.is_some(),
        excerpt: entry
            .sample
            .source
            .split_whitespace()
            .flat_map(|word| word.chars().chain([' ']))
            .take(EXCERPT)
            .collect(),
    }
}
