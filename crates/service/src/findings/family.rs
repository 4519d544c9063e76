//! A campaign's findings as trees. Only those that are asked for are read with their programs.

use std::collections::HashMap;

use espalier_campaign::Id;
use espalier_store::{Campaign, FindingSummary, StoredFinding};

use super::Listed;
use crate::{Error, Result};

pub struct All<'a> {
    campaign: Campaign<'a>,
    /// Oldest first.
    summaries: Vec<FindingSummary>,
    parents: HashMap<Id, Id>,
}

impl<'a> All<'a> {
    pub fn read(campaign: Campaign<'a>) -> Result<Self> {
        let summaries = campaign.finding_summaries()?;
        let parents = summaries.iter().filter_map(|summary| Some((summary.id, summary.parent?))).collect();
        Ok(Self { campaign, summaries, parents })
    }

    pub fn find(&self, id: &str) -> Result<&FindingSummary> {
        let matches = self.summaries.iter().filter(|summary| summary.id.to_string().starts_with(id));
        Error::only_match(matches.collect(), "finding", id)
    }

    /// It ends even if two users have merged two findings into each other at the same moment.
    pub fn ancestors(&self, finding: Id) -> impl Iterator<Item = Id> {
        let parent = |id: &Id| self.parents.get(id).copied();
        std::iter::successors(parent(&finding), parent).take(self.parents.len())
    }

    /// Those that are listed under no other, each with the count of all that are under it.
    pub fn roots(&self) -> Vec<FindingSummary> {
        let mut counts = HashMap::<Id, u64>::new();
        for summary in &self.summaries {
            *counts.entry(self.ancestors(summary.id).last().unwrap_or(summary.id)).or_default() += summary.count;
        }
        let roots = self.summaries.iter().filter(|summary| summary.parent.is_none());
        roots.map(|root| FindingSummary { count: counts[&root.id].max(1), ..root.clone() }).collect()
    }

    pub fn stored(&self, finding: Id) -> Result<StoredFinding> {
        Error::only_match(self.campaign.findings(&[finding])?, "finding", &finding.to_string())
    }

    pub fn listed(&self, finding: Id) -> Result<Listed> {
        let under = self.parents.keys().copied().filter(|&other| self.ancestors(other).any(|id| id == finding));
        let (mut first, others) = (self.stored(finding)?, self.campaign.findings(&under.collect::<Vec<_>>())?);
        // A further reproducer has no count of its own: repeats go by the signature alone.
        first.finding.count =
            (first.finding.count + others.iter().map(|other| other.finding.count).sum::<u64>()).max(1);
        Ok(Listed { first, others })
    }
}
