//! The samples and findings that are like a given one: by descent, by their trees, or by the rare code that they reach.

mod ancestor;
mod coverage;
mod pattern;

use std::collections::HashSet;

use espalier_campaign::{Finding, Id};
use espalier_store::{FindingSummary, Store, StoredSample};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::api::at_most;
use crate::corpus::{self, SampleSummary};
use crate::{Error, Result, Scope, findings};

const DEFAULT_LIMIT: u32 = 10;
const MAX_LIMIT: u32 = 100;
/// Only so many of the latest findings are parsed or run.
const COMPARED_FINDINGS: usize = 100;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RelatedRequest {
    /// The id of a sample, or its first digits. Give this or `finding`.
    pub sample: Option<String>,
    pub finding: Option<String>,
    pub by: Relation,
    /// The most samples, and the most findings. Without it, 10.
    #[schemars(range(max = MAX_LIMIT))]
    pub limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// Few mutations lie between them.
    Ancestor,
    /// Their trees share kinds, nestings and values that few others have.
    Pattern,
    /// They reach edges of the engine that few others reach.
    Coverage,
}

/// The closest come first. A key that may not see findings gets none.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub samples: Vec<Relative<SampleSummary>>,
    pub findings: Vec<Relative<FindingSummary>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Related{T}")]
pub struct Relative<T> {
    #[serde(flatten)]
    pub relative: T,
    /// From 0 to 1, and comparable only within one answer.
    pub score: f64,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Member {
    Sample(Id),
    Finding(Id),
}

/// What relatives are sought for, and where.
struct Subject<'a> {
    store: &'a Store,
    scope: &'a Scope,
    member: Member,
    /// The sample that it is, or was made from.
    sample: Option<Id>,
    /// Without a prelude, and with it.
    source: String,
    script: String,
    /// Those that the caller may see, oldest first.
    findings: Vec<FindingSummary>,
    /// The samples that the caller may not see.
    hidden: HashSet<Id>,
}

pub fn related(scope: &Scope, request: &RelatedRequest) -> Result<Related> {
    let limit = at_most("limit", request.limit.unwrap_or(DEFAULT_LIMIT), MAX_LIMIT)? as usize;
    let store = scope.open()?;
    let subject = Subject::read(&store, scope, request)?;
    let mut links = match request.by {
        Relation::Ancestor => ancestor::links(&subject)?,
        Relation::Pattern => pattern::links(&subject, limit)?,
        Relation::Coverage => coverage::links(&subject)?,
    };
    links.retain(|link| link.score > 0.0 && link.relative != subject.member);
    links.sort_by(|first, second| second.score.total_cmp(&first.score));

    let mut related = Related { samples: Vec::new(), findings: Vec::new() };
    for Relative { relative, score, why } in links {
        match relative {
            Member::Sample(id) if related.samples.len() < limit => {
                let active = subject.other(id)?.filter(|stored| stored.superseded_by.is_none());
                related.samples.extend(active.map(|stored| Relative {
                    relative: corpus::summarise(scope, &stored),
                    score,
                    why,
                }));
            }
            Member::Finding(id) if related.findings.len() < limit => {
                let summary = subject.findings.iter().find(|finding| finding.id == id).cloned();
                related.findings.extend(summary.map(|relative| Relative { relative, score, why }));
            }
            _ => {}
        }
    }
    Ok(related)
}

impl<'a> Subject<'a> {
    fn read(store: &'a Store, scope: &'a Scope, request: &RelatedRequest) -> Result<Self> {
        let sees_findings = scope.allows(Capability::Findings);
        let (member, sample, source, script) = match (&request.sample, &request.finding) {
            (Some(id), None) => {
                let sample = corpus::find(store, scope, id)?.entry.sample;
                (Member::Sample(sample.id), Some(sample.id), sample.source.to_string(), sample.script().into_owned())
            }
            (None, Some(id)) if sees_findings => {
                let Finding { id, sample, reproducer, .. } = findings::show(scope, id)?.first.finding;
                (Member::Finding(id), sample, reproducer.to_string(), reproducer.to_string())
            }
            (None, Some(_)) => return Err(Error::Forbidden("this key lacks the capability `findings`".into())),
            _ => return Err(Error::Invalid("give either `sample` or `finding`".into())),
        };
        let findings = if sees_findings { findings::summaries(scope)? } else { Vec::new() };
        Ok(Self { store, scope, member, sample, source, script, findings, hidden: corpus::hidden(store, scope)? })
    }

    fn campaign(&self) -> espalier_store::Campaign<'a> {
        self.store.campaign(&self.scope.campaign)
    }

    fn other(&self, id: Id) -> Result<Option<StoredSample>> {
        let found = self.campaign().find_samples(self.campaign().build()?.as_deref(), &id.to_string())?.pop();
        Ok(found.filter(|_| !self.hidden.contains(&id)))
    }

    fn latest_findings(&self) -> Result<Vec<Finding>> {
        let ids: Vec<_> = self.findings.iter().rev().take(COMPARED_FINDINGS).map(|finding| finding.id).collect();
        Ok(self.campaign().findings(&ids)?.into_iter().map(|stored| stored.finding).collect())
    }
}
