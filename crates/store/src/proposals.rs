//! Changes that were left for review, or made directly by an agent, and what became of them.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{Campaign, Result};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    /// From 1, within its campaign.
    pub number: u32,
    pub state: ProposalState,
    #[serde(flatten)]
    pub motion: Motion,
    /// Who accepted, rejected or withdrew it.
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalState {
    Pending,
    /// It is pending, but what it changes has been changed since, so it cannot be accepted.
    Stale,
    Accepted,
    Rejected,
    Withdrawn,
    /// It was made without review, by a key that may.
    Applied,
}

/// Who proposes what, and why.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Motion {
    pub author: String,
    pub key: u32,
    /// In seconds since 1970.
    pub created: u64,
    /// What it changes: `configuration`, `targets`, or `plan of` and a sample's id.
    pub subject: String,
    pub reason: String,
    /// The experiment that tried this very change.
    pub experiment: Option<u32>,
    /// The proposal that it takes back.
    pub undoes: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub user: String,
    /// In seconds since 1970.
    pub time: u64,
    pub comment: String,
}

impl Campaign<'_> {
    /// Returns its number. The store does not look into the content.
    pub fn add_proposal(self, state: ProposalState, motion: &Motion, content: &impl Serialize) -> Result<u32> {
        let sql = "INSERT INTO proposals SELECT ?1, count(*) + 1, ?2, ?3, NULL, ?4 FROM proposals WHERE campaign = ?1
                   RETURNING number";
        let values = (self.name, Word(state), Json(motion), Json(content));
        self.write(|| Ok(self.store.query(sql, values, |row| row.get(0))?[0]))
    }

    /// The one with this number, or else all, newest first. None is `Stale`: that is for the caller to find.
    pub fn proposals(self, number: Option<u32>) -> Result<Vec<Proposal>> {
        let sql = "SELECT number, state, motion, decision FROM proposals
                   WHERE campaign = ?1 AND (?2 IS NULL OR number = ?2) ORDER BY number DESC";
        self.store.query(sql, (self.name, number), |row| {
            let (number, Word(state), Json(motion), decision) = <(_, _, _, Option<Json<_>>)>::try_from(row)?;
            Ok(Proposal { number, state, motion, decision: decision.map(|json| json.0) })
        })
    }

    pub fn proposal_content<T: DeserializeOwned>(self, proposal: &Proposal) -> Result<T> {
        let sql = "SELECT content FROM proposals WHERE campaign = ? AND number = ?";
        Ok(self.store.connection.query_one(sql, (self.name, proposal.number), |row| row.get::<_, Json<T>>(0))?.0)
    }

    /// Nothing takes the place of an acceptance, whose change is in force, even if two processes decide at once.
    pub fn decide(self, number: u32, state: ProposalState, decision: &Decision) -> Result<()> {
        let sql = "UPDATE proposals SET state = ?, decision = ? WHERE campaign = ? AND number = ? AND state != ?";
        let values = (Word(state), Json(decision), self.name, number, Word(ProposalState::Accepted));
        self.store.execute(sql, values).map(drop)
    }
}
