//! The log of who changed what.

use std::collections::BTreeSet;
use std::ops::Range;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::columns::{Json, Word};
use crate::{Capability, Result, Store};

/// For each key, and for the command line. No key can push another's entries out.
const KEPT_OF_A_KEY: u32 = 20_000;

/// One change.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Activity {
    /// In seconds since 1970.
    pub time: u64,
    pub user: String,
    /// None for a change on the command line.
    pub key: Option<u32>,
    pub operation: String,
    pub campaign: Option<String>,
    /// What the operation needs.
    pub capability: Capability,
    /// Its fields, with long values cut short.
    pub request: Option<Map<String, Value>>,
}

/// An entry must meet all that is given.
#[derive(Default)]
pub struct ActivityFilter<'a> {
    pub user: Option<&'a str>,
    pub campaigns: Option<BTreeSet<String>>,
    /// Entries that need one of these are left out.
    pub hidden: Vec<Capability>,
}

impl Store {
    pub fn log(&self, activity: &Activity) -> Result<()> {
        let Activity { time, user, key, operation, campaign, capability, request } = activity;
        let values = (time.cast_signed(), user, key, operation, campaign, Word(capability), request.as_ref().map(Json));
        self.write(|| {
            self.execute("INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
            let sql = "DELETE FROM activity WHERE key IS ?1 AND rowid <=
                       (SELECT rowid FROM activity WHERE key IS ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2)";
            self.execute(sql, (key, KEPT_OF_A_KEY)).map(drop)
        })
    }

    /// Some of the matching entries, counted from the newest, and how many match in all.
    pub fn activity(&self, filter: &ActivityFilter, range: Range<usize>) -> Result<(Vec<Activity>, usize)> {
        let matching = "FROM activity WHERE (?1 IS NULL OR user = ?1)
                        AND (?2 IS NULL OR campaign IN (SELECT value FROM json_each(?2)))
                        AND capability NOT IN (SELECT value FROM json_each(?3))";
        let (user, campaigns, hidden) = (filter.user, filter.campaigns.as_ref().map(Json), Json(&filter.hidden));
        let count = format!("SELECT count(*) {matching}");
        let total: i64 = self.query(&count, params![user, campaigns, hidden], |row| row.get(0))?[0];

        let sql = format!("SELECT * {matching} ORDER BY rowid DESC LIMIT ?4 OFFSET ?5");
        let values = params![user, campaigns, hidden, range.len() as i64, range.start as i64];
        let entries = self.query(&sql, values, |row| {
            let (time, user, key, operation, campaign, Word(capability), request) =
                <(i64, _, _, _, _, _, Option<Json<_>>)>::try_from(row)?;
            let (time, request) = (time.cast_unsigned(), request.map(|json| json.0));
            Ok(Activity { time, user, key, operation, campaign, capability, request })
        })?;
        Ok((entries, total as usize))
    }
}
