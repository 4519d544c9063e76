//! The skill generator, and the journal of the research loop.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::activity::redact;
use crate::api::{Context, Operation, Page, Paging, at_most};
use crate::engines::EngineChoice;
use crate::skill::{self, Material, Skill};
use crate::{Error, Result, Scope};

pub const MAX_STEP_BYTES: usize = 16 << 10;
const MAX_ENTRIES: u32 = 100_000;

/// Makes a skill from commits, documents and samples. It stores nothing.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GenerateSkill {
    pub campaign: String,
    #[serde(flatten)]
    pub material: Material,
    /// What the targets and the preset are for. Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for GenerateSkill {
    type Output = Skill;

    fn run(self, context: &Context) -> Result<Self::Output> {
        skill::generate(&context.scope, &self.material, &EngineChoice::confined(self.engine))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// The loop started or resumed. The text is its goal.
    Goal,
    /// The model looked at the campaign and started an experiment. The text is what it expects.
    Proposed,
    /// The experiment ended. The text is its result.
    Measured,
    /// The change is a proposal with that evidence, which is applied if the key may change the campaign.
    Kept,
    /// The change was dropped, and never reached the campaign.
    Undone,
    /// The round ended without an experiment.
    Idle,
    /// The model failed or stalled. The step is tried again.
    Failed,
    /// The text says why the loop ended.
    Stopped,
}

/// One thing that the research loop did.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// From 1.
    pub round: u32,
    pub step: StepKind,
    /// A model may have written it. A key without `findings` does not get what another key's model wrote.
    pub text: String,
    /// How many tools the model called for it.
    pub calls: u32,
    pub experiment: Option<u32>,
    pub proposal: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct JournalEntry {
    /// From 1.
    pub id: u32,
    /// In seconds since 1970.
    pub time: u64,
    pub author: String,
    /// The id of the key that wrote it.
    pub key: u32,
    #[serde(flatten)]
    pub step: Step,
}

/// Reads the journal of the research loop, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetJournal {
    pub campaign: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for GetJournal {
    type Output = Page<JournalEntry>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let mut page = journal(&context.scope, self.paging)?;
        // A model may quote a finding. A loop needs its own entries to resume.
        if !context.scope.allows(Capability::Findings) {
            let others = page.items.iter_mut().filter(|entry| entry.key != context.key.id).map(|entry| &mut entry.step);
            others.filter(|it| !matches!(it.step, StepKind::Goal | StepKind::Measured)).for_each(|it| it.text.clear());
        }
        Ok(page)
    }
}

pub fn journal(scope: &Scope, paging: Paging) -> Result<Page<JournalEntry>> {
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    Ok(paging.page(campaign.journal(paging.range()?)?, campaign.journal_length()?))
}

/// Adds to the journal of the research loop.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AddJournalEntry {
    pub campaign: String,
    /// One more than the newest entry's. Any other is refused, so that two loops cannot share a journal.
    pub id: u32,
    #[serde(flatten)]
    pub step: Step,
}

impl Operation for AddJournalEntry {
    type Output = JournalEntry;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the size in bytes of an entry's text", self.step.text.len(), MAX_STEP_BYTES)?;
        let entry = JournalEntry {
            id: at_most("the number of entries", self.id, MAX_ENTRIES)?,
            time: espalier_store::now(),
            author: context.key.user.clone(),
            key: context.key.id,
            step: Step { text: redact(&self.step.text), ..self.step },
        };
        if !context.scope.open()?.campaign(&self.campaign).add_to_journal(entry.id, &entry)? {
            return Err(Error::Conflict(format!(
                "entry {} is not the next: another loop writes this journal",
                entry.id
            )));
        }
        Ok(entry)
    }
}
