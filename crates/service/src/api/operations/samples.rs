//! Samples.

use std::sync::atomic::AtomicBool;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::api::{Context, Operation, Page, Paging, at_most};
use crate::corpus::{self, SampleDetail, SampleSummary};
use crate::distill::{DistillRequest, Distilled, distill};
use crate::engines::EngineChoice;
use crate::import::{self, Imported};
use crate::lineage::{self, Step};
use crate::outline::{self, Outline};
use crate::related::{self, Related, RelatedRequest, Relation};
use crate::search::{self, Adjusted, Adjustment, Listing, Selection};
use crate::{Result, Source};

const MAX_IDS: usize = 1000;
const MAX_TAGS: usize = 20;
const MAX_FILES: usize = 1000;
const MAX_NAME_BYTES: usize = 500;

/// Adds JavaScript files to the corpus, and runs each once.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct UploadSamples {
    pub campaign: String,
    /// They can load or include each other by name, and nothing else.
    #[schemars(length(max = MAX_FILES))]
    pub files: Vec<Source>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for UploadSamples {
    type Output = Imported;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the number of files", self.files.len(), MAX_FILES)?;
        for file in &self.files {
            at_most("the length of a file's name", file.name.len(), MAX_NAME_BYTES)?;
        }
        import::upload(&context.scope, self.files, &EngineChoice::confined(self.engine))
    }
}

/// Lists or searches the active corpus.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListSamples {
    pub campaign: String,
    #[serde(flatten)]
    pub listing: Listing,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListSamples {
    type Output = Page<SampleSummary>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        search::page(&context.scope, &self.listing, self.paging)
    }
}

/// Finds the samples and findings that are like one of either. By coverage, it runs the engine and needs `run`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FindRelated {
    pub campaign: String,
    #[serde(flatten)]
    pub request: RelatedRequest,
}

impl Operation for FindRelated {
    type Output = Related;

    fn run(self, context: &Context) -> Result<Self::Output> {
        if matches!(self.request.by, Relation::Coverage) {
            context.require(Capability::Run)?;
        }
        related::related(&context.scope, &self.request)
    }
}

/// Shows a sample with its code.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetSample {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
}

impl Operation for GetSample {
    type Output = SampleDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        corpus::show(&context.scope, &self.id)
    }
}

/// Shows a sample's nodes, with where each stands in its code.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetOutline {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
}

impl Operation for GetOutline {
    type Output = Outline;

    fn run(self, context: &Context) -> Result<Self::Output> {
        outline::outline(&context.scope, &self.id)
    }
}

/// Lists a sample's ancestors as diffs, from the first to itself.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetLineage {
    pub campaign: String,
    /// The sample's id, or its first digits.
    pub id: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for GetLineage {
    type Output = Page<Step>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(lineage::lineage(&context.scope, &self.id)?)
    }
}

/// Gives samples a priority, tags or a share of the time. A share also needs `steer`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AdjustSamples {
    pub campaign: String,
    pub samples: Selection,
    #[serde(flatten)]
    pub adjustment: Adjustment,
}

impl Operation for AdjustSamples {
    type Output = Adjusted;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let Adjustment { share, add_tags, remove_tags, .. } = &self.adjustment;
        if share.is_some() {
            context.require(Capability::Steer)?;
        }
        if let Selection::Ids(ids) = &self.samples {
            at_most("the number of ids", ids.len(), MAX_IDS)?;
        }
        at_most("the number of tags", add_tags.len() + remove_tags.len(), MAX_TAGS)?;
        search::adjust(&context.scope, &self.samples, &self.adjustment)
    }
}

/// Lists samples as standalone files.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExportSamples {
    pub campaign: String,
    #[serde(flatten)]
    pub listing: Listing,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ExportSamples {
    type Output = Page<Source>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (scope, store) = (&context.scope, context.scope.open()?);
        let Page { items, total, next_offset } = search::page(scope, &self.listing, self.paging)?;
        let file = |SampleSummary { id, .. }| {
            let sample = corpus::find(&store, scope, &id.to_string())?.entry.sample;
            Ok(Source { name: format!("{id}.js"), text: sample.script().into_owned() })
        };
        Ok(Page { items: items.into_iter().map(file).collect::<Result<_>>()?, total, next_offset })
    }
}

/// Runs the corpus again, and drops the samples that its coverage does not need. The campaign must be paused.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DistillCorpus {
    pub campaign: String,
    /// Only says what would happen.
    #[serde(default)]
    pub dry_run: bool,
}

impl Operation for DistillCorpus {
    type Output = Distilled;

    fn run(self, context: &Context) -> Result<Self::Output> {
        distill(&context.scope, &DistillRequest { unconfined: false, dry_run: self.dry_run }, &AtomicBool::new(false))
    }
}
