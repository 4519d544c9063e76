//! What a run starts from. This is the one read that must stay quick with a million samples.

use std::collections::HashMap;

use espalier_campaign::{Entry, Id, Saved};

use crate::columns::Word;
use crate::samples::{ENTRY, MEASUREMENT, Preludes, read_entry, read_measurement};
use crate::{Campaign, Result};

impl Campaign<'_> {
    /// For a run on this build of an engine. The samples come without their mutations, which only people read.
    pub fn saved(self, engine: &str, build: &str) -> Result<Saved> {
        let _snapshot = self.store.connection.unchecked_transaction()?;
        Ok(Saved {
            corpus: self.entries(build)?,
            findings: self.findings_to_resume(engine)?,
            earlier_runs: self.column::<u32>("runs")?.unwrap_or(0).into(),
        })
    }

    /// Reads each table in the order of its rows. A join by id would jump about the file for every sample.
    fn entries(self, build: &str) -> Result<Vec<Entry>> {
        let (mut entries, mut preludes) = (Vec::with_capacity(self.count_corpus()? as usize), Preludes::default());
        let sql = format!(
            "SELECT {ENTRY} FROM (SELECT arrival FROM listing WHERE campaign = ?) AS active
             CROSS JOIN samples USING (arrival) CROSS JOIN steering USING (arrival) ORDER BY active.arrival"
        );
        self.store
            .query(&sql, [self.name], |row| read_entry(row, &mut preludes, self.store).map(|it| entries.push(it)))?;

        let positions: HashMap<Id, usize> = entries.iter().map(|entry| entry.sample.id).zip(0..).collect();
        let sql = format!("SELECT sample, {MEASUREMENT} FROM measurements WHERE campaign = ? AND build = ?");
        self.store.query(&sql, (self.name, build), |row| {
            if let Some(&position) = positions.get(&row.get::<_, Word<Id>>(0)?.0) {
                entries[position].measurement = read_measurement(row, 1)?;
            }
            Ok(())
        })?;
        Ok(entries)
    }
}
