//! Findings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Context, Operation, Page, Paging, Versioned, at_most};
use crate::engines::EngineChoice;
use crate::findings::{
    self, FindingKind, FindingRequest, FindingSummary, Listed, Recheck, RecheckRequest, Report, Status,
};
use crate::{Error, Result};

const MAX_NOTE_BYTES: usize = 64 << 10;
const MAX_NAMES: usize = 100;

/// Lists the findings, newest first. Each counts those that are listed under it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListFindings {
    pub campaign: String,
    pub kind: Option<FindingKind>,
    pub status: Option<Status>,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListFindings {
    type Output = Page<FindingSummary>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let mut all = findings::summaries(&context.scope)?;
        all.retain(|it| {
            self.kind.is_none_or(|kind| kind == it.outline.kind) && self.status.is_none_or(|status| status == it.status)
        });
        all.reverse();
        self.paging.cut(all)
    }
}

/// Shows a finding with its reproducers and attempts.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetFinding {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
}

impl Operation for GetFinding {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        findings::show(&context.scope, &self.id)
    }
}

/// Writes a finding as Markdown for a bug tracker.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetFindingReport {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    /// Without one, the finding's own.
    pub engine: Option<String>,
}

impl Operation for GetFindingReport {
    type Output = Report;

    fn run(self, context: &Context) -> Result<Self::Output> {
        findings::report(&context.scope, &FindingRequest { id: self.id, engine: EngineChoice::confined(self.engine) })
    }
}

/// Says where a finding stands.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetFindingStatus {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    pub status: Status,
    /// The status that it replaces. If the finding has another by now, the answer is 409.
    pub previous: Status,
}

impl Operation for SetFindingStatus {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (scope, id) = (&context.scope, &self.id);
        let read = || Ok(findings::show(scope, id)?.first.finding.status);
        context
            .if_unchanged(&Versioned::of(self.previous).version, read, || findings::set_status(scope, id, self.status))
    }
}

/// Adds a note to a finding.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AddFindingNote {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    pub text: String,
}

impl Operation for AddFindingNote {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        if at_most("the size in bytes of a note", self.text.trim().len(), MAX_NOTE_BYTES)? == 0 {
            return Err(Error::Invalid("the note is empty".into()));
        }
        findings::add_note(&context.scope, &self.id, self.text.trim())
    }
}

/// Lists other findings under this one, because they have one cause.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct MergeFindings {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    pub others: Vec<String>,
}

impl Operation for MergeFindings {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the number of others", self.others.len(), MAX_NAMES)?;
        findings::merge(&context.scope, &self.id, &self.others)
    }
}

/// Makes a further reproducer, or a finding that was merged, a finding of its own.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SplitFinding {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
}

impl Operation for SplitFinding {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        findings::split(&context.scope, &self.id)
    }
}

/// Reproduces and reduces a finding now.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReduceFinding {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    /// Without one, the finding's own.
    pub engine: Option<String>,
}

impl Operation for ReduceFinding {
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Self::Output> {
        findings::reduce(&context.scope, &FindingRequest { id: self.id, engine: EngineChoice::confined(self.engine) })
    }
}

/// Says on which engines a finding occurs.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RecheckFinding {
    pub campaign: String,
    /// The finding's id, or its first digits.
    pub id: String,
    /// All of them, if none is named.
    #[serde(default)]
    pub engines: Vec<String>,
}

impl Operation for RecheckFinding {
    type Output = Vec<Recheck>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the number of engines", self.engines.len(), MAX_NAMES)?;
        findings::recheck(&context.scope, &RecheckRequest { id: self.id, engines: self.engines, unconfined: false })
    }
}
