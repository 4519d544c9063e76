//! A campaign's research goal and shared notes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::api::{Context, Operation, Page, Paging};
use crate::campaigns::notebook::{self, Goal, SharedNote};

/// Shows a campaign's research goal.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetGoal {
    pub campaign: String,
}

impl Operation for GetGoal {
    type Output = Goal;

    fn run(self, context: &Context) -> Result<Self::Output> {
        notebook::goal(&context.scope)
    }
}

/// Replaces a campaign's research goal.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetGoal {
    pub campaign: String,
    /// Up to 16 KiB. An empty text clears it.
    pub text: String,
    /// The one that the editor saw. If there has been a change since, this one is refused.
    pub version: u32,
}

impl Operation for SetGoal {
    type Output = Goal;

    fn run(self, context: &Context) -> Result<Self::Output> {
        notebook::set_goal(&context.scope, &self.text, Some(self.version))
    }
}

/// Lists a campaign's shared notes, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListNotes {
    pub campaign: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListNotes {
    type Output = Page<SharedNote>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        notebook::notes(&context.scope, self.paging)
    }
}

/// Leaves a note for all who work on a campaign.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AddNote {
    pub campaign: String,
    /// Up to 16 KiB.
    pub text: String,
}

impl Operation for AddNote {
    type Output = SharedNote;

    fn run(self, context: &Context) -> Result<Self::Output> {
        notebook::add_note(&context.scope, &context.key.user, &self.text)
    }
}

/// Removes a shared note.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RemoveNote {
    pub campaign: String,
    pub number: u32,
}

impl Operation for RemoveNote {
    type Output = SharedNote;

    fn run(self, context: &Context) -> Result<Self::Output> {
        notebook::remove_note(&context.scope, self.number)
    }
}
