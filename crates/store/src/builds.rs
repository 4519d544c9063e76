//! Which build a campaign is on, and which builds' measurements it keeps.

use crate::columns::Json;
use crate::{Campaign, Result};

/// Enough to go back after a bad build, or to alternate between engines.
pub(crate) const KEPT_BUILDS: usize = 3;

impl Campaign<'_> {
    /// Makes this the campaign's build, and forgets the measurements of all but so many.
    ///
    /// A sample's last crash always stays, as it decides who may see the sample.
    pub(crate) fn move_to(self, build: &str, kept: usize) -> Result<()> {
        let before: Vec<String> = self.column::<Json<_>>("builds")?.map(|json| json.0).unwrap_or_default();
        let others = before.iter().map(String::as_str).filter(|&other| other != build);
        let builds: Vec<_> = [build].into_iter().chain(others).take(kept).collect();
        if builds == before {
            return Ok(());
        }
        let sql = "UPDATE campaigns SET build = ?, builds = ? WHERE name = ?";
        self.store.execute(sql, (build, Json(&builds), self.name))?;
        let sql = "DELETE FROM measurements WHERE campaign = ?1 AND build NOT IN (SELECT value FROM json_each(?2))
                   AND rowid NOT IN
                   (SELECT max(rowid) FROM measurements WHERE campaign = ?1 AND ending = 'crashed' GROUP BY sample)";
        self.store.execute(sql, (self.name, Json(&builds))).map(drop)
    }

    /// Says why a run that holds the lock is not fuzzing, until it starts again.
    pub fn set_waiting(self, reason: &str) -> Result<()> {
        let sql = "UPDATE campaigns SET failure = ?, figures = json_set(figures, '$.speed', 0) WHERE name = ?";
        self.store.execute(sql, (reason, self.name)).map(drop)
    }
}
