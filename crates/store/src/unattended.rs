//! How far the work beside a campaign has come, so that a restart neither repeats nor skips any of it.

use espalier_campaign::{Finding, Id};

use crate::columns::Word;
use crate::{Campaign, Recheck, Result, Store, StoredFinding};

impl Store {
    /// Marks the oldest new finding as announced, and returns it with its campaign. No other call will.
    ///
    /// One that is not yet triaged is passed over until it is `patience` seconds old.
    pub fn take_unannounced(&self, campaign: Option<&str>, patience: u32) -> Result<Option<(String, StoredFinding)>> {
        let sql = "SELECT campaign, id FROM findings INDEXED BY unannounced
                   WHERE NOT announced AND status = 'new' AND parent IS NULL AND (?1 IS NULL OR campaign = ?1)
                   AND (outline ->> 'triaged' OR found + ?2 <= unixepoch()) ORDER BY rowid LIMIT 1";
        let next = || self.query(sql, (campaign, patience), |row| <(String, Word<Id>)>::try_from(row));
        // Most calls find nothing, and so need not keep a campaign from writing.
        if next()?.is_empty() {
            return Ok(None);
        }
        self.write(|| {
            let Some((name, Word(id))) = next()?.pop() else { return Ok(None) };
            self.campaign(&name).change_finding(id, "announced = ?3", true)?;
            let stored = self.campaign(&name).findings(&[id])?.pop();
            Ok(stored.map(|stored| (name, stored)))
        })
    }
}

impl Campaign<'_> {
    /// The oldest of an engine's open findings that was last run on another build than this.
    pub fn next_to_recheck(self, engine: &str, build: &str) -> Result<Option<Finding>> {
        self.next_finding("status NOT IN ('fixed', 'ignored') AND coalesce(rechecked, build) != ?3", engine, build)
    }

    pub fn add_recheck_of(self, finding: Id, build: &str, recheck: Recheck) -> Result<()> {
        self.add_rechecks(finding, &[recheck])?;
        self.change_finding(finding, "rechecked = ?3", build)
    }

    pub fn next_to_triage(self, engine: &str) -> Result<Option<Finding>> {
        self.next_finding("NOT outline ->> 'triaged' AND status != ?3", engine, "ignored")
    }

    /// The position in the corpus up to which the second engine has run it.
    pub fn second_position(self) -> Result<i64> {
        Ok(self.column("second_arrival")?.unwrap_or(0))
    }

    /// Stores what the second engine showed up to a position. A finding that the campaign has is counted.
    ///
    /// Returns the new ones.
    pub fn add_second_runs(
        self,
        engine: &str,
        build: &str,
        position: i64,
        shown: Vec<Finding>,
    ) -> Result<Vec<Finding>> {
        self.write(|| {
            let sql = "UPDATE campaigns SET second_arrival = ? WHERE name = ? AND second_engine = ?";
            self.store.execute(sql, (position, self.name, engine))?;
            let mut new = Vec::new();
            for finding in shown {
                let is_new = self.findings(&[finding.id])?.is_empty();
                self.insert_finding(&finding, engine, build)?;
                if is_new { new.push(finding) } else { self.repeat_finding(finding.id, 1)? }
            }
            Ok(new)
        })
    }

    /// In the condition, `?3` is the value.
    fn next_finding(self, condition: &str, engine: &str, value: &str) -> Result<Option<Finding>> {
        let sql = format!(
            "SELECT id FROM findings WHERE campaign = ?1 AND engine = ?2 AND {condition} ORDER BY rowid LIMIT 1"
        );
        let ids = self.store.query(&sql, (self.name, engine, value), |row| Ok(row.get::<_, Word<Id>>(0)?.0))?;
        Ok(self.findings(&ids)?.pop().map(|stored| stored.finding))
    }
}
