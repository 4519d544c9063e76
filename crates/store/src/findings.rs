use espalier_campaign::{Finding, Id};

use crate::columns::{Json, Word};
use crate::{Campaign, Result};

impl Campaign<'_> {
    /// Oldest first.
    pub fn findings(self) -> Result<Vec<Finding>> {
        let sql = "SELECT finding, count, known FROM findings WHERE campaign = ? ORDER BY rowid";
        self.store.query(sql, [self.name], |row| {
            let (Json(finding), count, known): (_, i64, _) = row.try_into()?;
            Ok(Finding { count: count as u64, known, ..finding })
        })
    }

    /// Records what imported samples show as they are. A finding that is there already only becomes known.
    pub fn add_known_findings(self, findings: &[Finding]) -> Result<()> {
        let sql = "INSERT INTO findings VALUES (?, ?, ?, TRUE, ?) ON CONFLICT DO UPDATE SET known = TRUE";
        let add = |finding: &Finding| {
            self.store.execute(sql, (self.name, Word(finding.id), finding.count as i64, Json(finding))).map(drop)
        };
        self.write(|| findings.iter().try_for_each(add))
    }

    pub(crate) fn put_finding(self, finding: &Finding) -> Result<()> {
        let sql = "INSERT INTO findings VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET known = known OR excluded.known, finding = excluded.finding";
        let values = (self.name, Word(finding.id), finding.count as i64, finding.known, Json(finding));
        self.store.execute(sql, values).map(drop)
    }

    pub(crate) fn repeat_finding(self, finding: Id, times: u64) -> Result<()> {
        let sql = "UPDATE findings SET count = count + ? WHERE campaign = ? AND id = ?";
        self.store.execute(sql, (times as i64, self.name, Word(finding))).map(drop)
    }
}
