//! The log of MCP tool calls, and who may see what of it.

pub use espalier_store::{ToolCall, ToolUse};

use crate::access::Capability;
use crate::activity::redact;
use crate::api::{Page, Paging};
use crate::keys::Key;
use crate::{Result, Scope};

const NAME_BYTES: usize = 100;
/// A page of a tool's result fits.
const TEXT_BYTES: usize = 8 << 10;

/// The call as the log keeps it: without any key, and with long texts cut short.
pub fn abridged(ToolUse { tool, campaign, arguments, result, failed, proposal }: ToolUse) -> ToolUse {
    let keep = |text: String, bytes| crate::cut_short(redact(&text), bytes);
    ToolUse {
        tool: keep(tool, NAME_BYTES),
        campaign: campaign.map(|name| keep(name, NAME_BYTES)),
        arguments: keep(arguments, TEXT_BYTES),
        result: keep(result, TEXT_BYTES),
        failed,
        proposal,
    }
}

/// A refused call is logged too, but not under a campaign that is closed to its key.
pub(crate) fn record(scope: &Scope, key: &Key, call: ToolUse) -> Result<()> {
    let mut call = abridged(call);
    call.campaign.take_if(|name| !scope.allows_campaign(name));
    Ok(scope.open()?.log_tool_call(key.id, &call)?)
}

/// Newest first. A key that is limited to some campaigns sees only the calls about them.
pub(crate) fn list(
    scope: &Scope,
    user: Option<&str>,
    campaign: Option<&str>,
    paging: Paging,
) -> Result<Page<ToolCall>> {
    let (mut calls, total) =
        scope.open()?.tool_calls(user, scope.campaigns_among(campaign).as_ref(), paging.range()?)?;
    for ToolCall { call, .. } in &mut calls {
        // Any call may quote a finding.
        if !scope.allows(Capability::Findings) {
            call.arguments.clear();
            call.result.clear();
        }
    }
    Ok(paging.page(calls, total))
}
