//! The machines that fuzz for a campaign.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::api::{Context, Operation, Page, Paging};
use crate::fleet::{self, Worker};

/// Lists a campaign's workers by name, with those that are refused or have fallen silent.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListWorkers {
    pub campaign: String,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListWorkers {
    type Output = Page<Worker>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(fleet::workers(&context.scope)?)
    }
}
