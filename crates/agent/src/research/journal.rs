//! The loop's side of a campaign's journal, from which it knows what comes next.

use espalier_service::api::Paging;
use espalier_service::api::operations::research::{
    AddJournalEntry, GetJournal, JournalEntry, MAX_STEP_BYTES, Step, StepKind,
};

use super::prompts::cut;
use crate::{Client, Result};

/// How many earlier entries are read.
const REMEMBERED: u32 = 1000;

pub(super) struct Journal<'a> {
    client: &'a Client,
    campaign: &'a str,
    report: &'a dyn Fn(&JournalEntry),
    /// Oldest first.
    entries: Vec<JournalEntry>,
}

impl<'a> Journal<'a> {
    pub fn open(client: &'a Client, campaign: &'a str, report: &'a dyn Fn(&JournalEntry)) -> Result<Self> {
        let paging = Paging { offset: None, limit: Some(REMEMBERED) };
        let mut entries = client.call(GetJournal { campaign: campaign.to_owned(), paging })?.items;
        entries.reverse();
        Ok(Self { client, campaign, report, entries })
    }

    pub fn goal(&self) -> Option<String> {
        self.entries.iter().rfind(|entry| entry.step.step == StepKind::Goal).map(|entry| entry.step.text.clone())
    }

    /// The steps that moved a round on, oldest first.
    pub fn progress(&self) -> impl DoubleEndedIterator<Item = &Step> {
        let steps = self.entries.iter().map(|entry| &entry.step);
        steps.filter(|step| !matches!(step.step, StepKind::Goal | StepKind::Failed | StepKind::Stopped))
    }

    /// The experiment of a round that has not ended, and the last thing done about it.
    pub fn open_experiment(&self) -> Option<(StepKind, u32)> {
        let last =
            self.progress().next_back().filter(|it| matches!(it.step, StepKind::Proposed | StepKind::Measured))?;
        Some((last.step, last.experiment?))
    }

    /// The round that is open, or else the next.
    pub fn round(&self) -> u32 {
        let last = self.progress().next_back().map_or(0, |step| step.round);
        last.saturating_add(u32::from(self.open_experiment().is_none()))
    }

    pub fn add(
        &mut self,
        kind: StepKind,
        text: &str,
        calls: u32,
        experiment: Option<u32>,
        proposal: Option<u32>,
    ) -> Result<()> {
        let last = self.entries.last();
        let round = last.filter(|_| kind == StepKind::Stopped).map_or(self.round(), |entry| entry.step.round);
        let text = cut(text, MAX_STEP_BYTES).to_owned();
        let step = Step { round, step: kind, text, calls, experiment, proposal };
        let id = last.map_or(1, |entry| entry.id + 1);
        let entry = self.client.call(AddJournalEntry { campaign: self.campaign.to_owned(), id, step })?;
        (self.report)(&entry);
        self.entries.push(entry);
        Ok(())
    }
}
