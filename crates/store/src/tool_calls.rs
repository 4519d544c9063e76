//! The log of what agents asked of the MCP tools, and what they were told.

use std::collections::BTreeSet;
use std::ops::Range;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{ProposalState, Result, Store};

/// A key's own limit keeps one busy agent from pushing the others' calls out of the log.
const KEPT_OF_A_KEY: u32 = 2_000;
const KEPT: u32 = 20_000;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ToolUse {
    pub tool: String,
    pub campaign: Option<String>,
    /// JSON, unless it was cut short.
    pub arguments: String,
    pub result: String,
    pub failed: bool,
    /// The proposal that it made or withdrew.
    pub proposal: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    /// In seconds since 1970.
    pub time: i64,
    pub user: String,
    pub key: u32,
    #[serde(flatten)]
    pub call: ToolUse,
    /// Where its proposal stands now.
    pub proposal_state: Option<ProposalState>,
    /// Whether a person has accepted its proposal. None for a call without one.
    pub confirmed: Option<bool>,
}

impl Store {
    /// Also forgets the oldest calls beyond the limits.
    pub fn log_tool_call(&self, key: u32, call: &ToolUse) -> Result<()> {
        self.write(|| {
            let sql = "INSERT INTO tool_calls (key, campaign, proposal, call) VALUES (?, ?, ?, ?)";
            self.execute(sql, (key, &call.campaign, call.proposal, Json(call)))?;
            let sql = "DELETE FROM tool_calls WHERE key = ?1
                       AND id <= (SELECT id FROM tool_calls WHERE key = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
            self.execute(sql, (key, KEPT_OF_A_KEY))?;
            let sql =
                "DELETE FROM tool_calls WHERE id <= (SELECT id FROM tool_calls ORDER BY id DESC LIMIT 1 OFFSET ?)";
            self.execute(sql, [KEPT]).map(drop)
        })
    }

    /// Some of a user's calls about some campaigns, counted from the newest, and how many there are in all.
    pub fn tool_calls(
        &self,
        user: Option<&str>,
        campaigns: Option<&BTreeSet<String>>,
        range: Range<usize>,
    ) -> Result<(Vec<ToolCall>, usize)> {
        let matching = "FROM tool_calls AS calls JOIN keys ON keys.id = key
                        LEFT JOIN proposals ON proposals.campaign = calls.campaign AND number = proposal
                        WHERE (?1 IS NULL OR user = ?1)
                        AND (?2 IS NULL OR calls.campaign IN (SELECT value FROM json_each(?2)))";
        let campaigns = campaigns.map(Json);
        let total = self.count(&format!("SELECT count(*) {matching}"), params![user, campaigns])?;

        let sql = format!("SELECT time, user, key, call, state {matching} ORDER BY calls.id DESC LIMIT ?3 OFFSET ?4");
        let calls = self.query(&sql, params![user, campaigns, range.len() as i64, range.start as i64], |row| {
            let (time, user, key, Json(call), state) = <(_, _, _, _, Option<Word<_>>)>::try_from(row)?;
            let proposal_state = state.map(|word| word.0);
            let confirmed = proposal_state.map(|state| state == ProposalState::Accepted);
            Ok(ToolCall { time, user, key, call, proposal_state, confirmed })
        })?;
        Ok((calls, total as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Access, Role};

    #[test]
    fn a_busy_key_loses_only_its_own_oldest_calls() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        store.connection.pragma_update(None, "synchronous", "OFF").unwrap();
        let access = Access { role: Role::Agent, capabilities: BTreeSet::new(), campaigns: None };
        let [quiet, busy] =
            ["quiet", "busy"].map(|user| store.add_key(user.as_bytes(), user, "", &access, None).unwrap());
        for (number, key) in [quiet.id].into_iter().chain((0..KEPT_OF_A_KEY + 5).map(|_| busy.id)).enumerate() {
            let (tool, arguments, result) = (number.to_string(), String::new(), String::new());
            let call = ToolUse { tool, campaign: None, arguments, result, failed: false, proposal: None };
            store.log_tool_call(key, &call).unwrap();
        }
        let kept = KEPT_OF_A_KEY as usize;
        let (oldest, total) = store.tool_calls(None, None, kept - 1..kept + 1).unwrap();
        assert_eq!(total, kept + 1);
        assert_eq!(oldest.iter().map(|it| &it.call.tool).collect::<Vec<_>>(), ["6", "0"]);
    }
}
