//! The log of MCP tool calls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::api::{Context, Operation, Page, Paging};
use crate::tool_calls::{self, ToolCall, ToolUse};

/// Logs a call of an MCP tool under the key that asks. Keys are removed from it, and long texts cut short.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct LogToolCall {
    #[serde(flatten)]
    pub call: ToolUse,
}

impl Operation for LogToolCall {
    type Output = Logged;

    fn run(self, context: &Context) -> Result<Self::Output> {
        tool_calls::record(&context.scope, context.key, self.call).map(|()| Logged {})
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Logged {}

/// Lists the calls of MCP tools, newest first. Without `findings`, their arguments and results are empty.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListToolCalls {
    pub campaign: Option<String>,
    pub user: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListToolCalls {
    type Output = Page<ToolCall>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        tool_calls::list(&context.scope, self.user.as_deref(), self.campaign.as_deref(), self.paging)
    }
}
