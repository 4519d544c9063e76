//! What the research loop has done in a campaign, step by step.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::Json;
use crate::{Campaign, Result};

impl Campaign<'_> {
    pub fn journal_length(self) -> Result<usize> {
        let sql = "SELECT count(*) FROM journal WHERE campaign = ?";
        Ok(self.store.query(sql, [self.name], |row| row.get::<_, u32>(0))?[0] as usize)
    }

    /// The entries at these positions, counted from the newest.
    pub fn journal<T: DeserializeOwned>(self, positions: Range<usize>) -> Result<Vec<T>> {
        let sql = "SELECT entry FROM journal WHERE campaign = ? ORDER BY number DESC LIMIT ? OFFSET ?";
        let parameters = (self.name, positions.len() as i64, positions.start as i64);
        self.store.query(sql, parameters, |row| row.get(0).map(|Json(entry)| entry))
    }

    /// False, and no change, unless `number` is the next. The first is 1.
    pub fn add_to_journal(self, number: u32, entry: &impl Serialize) -> Result<bool> {
        let sql =
            "INSERT INTO journal SELECT ?1, ?2, ?3 WHERE ?2 = (SELECT count(*) + 1 FROM journal WHERE campaign = ?1)";
        self.write(|| Ok(self.store.execute(sql, (self.name, number, Json(entry)))? == 1))
    }
}
