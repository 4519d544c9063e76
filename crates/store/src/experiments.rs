//! The records of a campaign's experiments, which the store does not look into.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::Json;
use crate::{Campaign, Result};

pub struct StoredExperiment<T> {
    /// Seconds since it was last written.
    pub age: i64,
    pub record: T,
}

impl Campaign<'_> {
    /// Returns its number, which counts from 1 within the campaign.
    pub fn add_experiment(self, record: &impl Serialize) -> Result<u32> {
        let sql =
            "INSERT INTO experiments SELECT ?1, count(*) + 1, unixepoch(), ?2 FROM experiments WHERE campaign = ?1
                   RETURNING number";
        self.write(|| Ok(self.store.query(sql, (self.name, Json(record)), |row| row.get(0))?[0]))
    }

    pub fn update_experiment(self, number: u32, record: &impl Serialize) -> Result<()> {
        let sql = "UPDATE experiments SET updated = unixepoch(), record = ? WHERE campaign = ? AND number = ?";
        self.store.execute(sql, (Json(record), self.name, number)).map(drop)
    }

    pub fn count_experiments(self) -> Result<u32> {
        Ok(self.store.count("SELECT count(*) FROM experiments WHERE campaign = ?", [self.name])? as u32)
    }

    pub fn experiment<T: DeserializeOwned>(self, number: u32) -> Result<Option<StoredExperiment<T>>> {
        let sql = "SELECT unixepoch() - updated, record FROM experiments WHERE campaign = ? AND number = ?";
        let found = self.store.query(sql, (self.name, number), |row| {
            let (age, Json(record)) = row.try_into()?;
            Ok(StoredExperiment { age, record })
        });
        Ok(found?.pop())
    }
}
