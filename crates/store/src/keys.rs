//! Users' keys. Of a key's secret, only a hash is kept.

use std::collections::BTreeSet;

use rusqlite::Params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::Json;
use crate::{Result, Store};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    pub id: u32,
    pub user: String,
    /// What its user calls it.
    pub name: String,
    #[serde(flatten)]
    pub access: Access,
    /// The key that it was issued with, unless it was issued on the command line.
    pub issued_by: Option<u32>,
    /// In seconds since 1970.
    pub created: u64,
    pub revoked: Option<u64>,
}

/// What a key may do, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Access {
    pub role: Role,
    pub capabilities: BTreeSet<Capability>,
    /// Without a list, every campaign.
    pub campaigns: Option<BTreeSet<String>>,
}

/// It decides which capabilities a key has by default, and which it can be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Viewer,
    Agent,
    Researcher,
    Admin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    /// See campaigns, configurations, samples and coverage.
    Read,
    /// Preview programs, and run them outside a campaign.
    Run,
    /// Upload samples, set priorities and tags, write notes and save presets.
    Curate,
    /// See findings, and the programs that show them.
    Findings,
    /// Change findings.
    Triage,
    /// Run experiments.
    Experiment,
    /// Leave a change of configuration, plans or targets for review.
    Propose,
    /// Make such changes directly.
    Steer,
    /// Accept and reject proposals.
    Review,
    /// Create, start, pause, clone and archive campaigns.
    Manage,
    /// Issue and revoke the user's own keys.
    Keys,
    /// Issue and revoke every user's keys.
    Admin,
}

impl Store {
    pub fn add_key(&self, hash: &[u8], user: &str, name: &str, access: &Access, issued_by: Option<u32>) -> Result<Key> {
        let sql = "INSERT INTO keys (hash, user, name, access, issued_by) VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, (hash, user, name, Json(access), issued_by))?;
        Ok(self.select_keys("hash = ?", [hash])?.remove(0))
    }

    /// Oldest first, revoked ones included.
    pub fn keys(&self) -> Result<Vec<Key>> {
        self.select_keys("true", [])
    }

    /// The key with this hash, unless it is revoked.
    pub fn valid_key(&self, hash: &[u8]) -> Result<Option<Key>> {
        Ok(self.select_keys("hash = ? AND revoked IS NULL", [hash])?.pop())
    }

    pub fn key(&self, id: u32) -> Result<Option<Key>> {
        Ok(self.select_keys("id = ?", [id])?.pop())
    }

    pub fn revoke_key(&self, id: u32) -> Result<()> {
        self.execute("UPDATE keys SET revoked = unixepoch() WHERE id = ? AND revoked IS NULL", [id]).map(drop)
    }

    fn select_keys(&self, condition: &str, parameters: impl Params) -> Result<Vec<Key>> {
        let columns = "id, user, name, access, issued_by, created, revoked";
        self.query(&format!("SELECT {columns} FROM keys WHERE {condition} ORDER BY id"), parameters, |row| {
            let (id, user, name, Json(access), issued_by, created, revoked) = row.try_into()?;
            let (created, revoked) = (i64::cast_unsigned(created), Option::map(revoked, i64::cast_unsigned));
            Ok(Key { id, user, name, access, issued_by, created, revoked })
        })
    }
}
