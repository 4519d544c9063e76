//! Findings: what a campaign says of them, and what their user adds.

use espalier_campaign::{Attempt, Finding, Id, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{Campaign, Result};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StoredFinding {
    #[serde(flatten)]
    pub finding: Finding,
    /// What the reproducer ran on.
    pub engine: String,
    pub build: String,
    /// Oldest first.
    pub notes: Vec<Note>,
    /// The latest for each engine.
    pub rechecks: Vec<Recheck>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FindingNote")]
pub struct Note {
    /// In UTC, to the second.
    pub written: String,
    pub text: String,
}

/// What a reproducer did on one engine.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recheck {
    pub engine: String,
    pub version: Option<String>,
    pub result: Presence,
    /// The other signature, or why there is no answer.
    pub detail: Option<String>,
    pub attempts: Vec<Attempt>,
    /// It does not occur when all of these are left out.
    pub needs_experimental_flags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Occurs,
    /// There is a finding with another signature, as when only one of two builds has assertions.
    FailsDifferently,
    Absent,
    Unknown,
}

impl Campaign<'_> {
    /// Oldest first.
    pub fn findings(self) -> Result<Vec<StoredFinding>> {
        let sql = "SELECT finding, count, known, status, parent, engine, build, notes, rechecks
                   FROM findings WHERE campaign = ? ORDER BY rowid";
        self.store.query(sql, [self.name], |row| {
            let (Json(finding), count, known, Word(status), parent, engine, build, Json(notes), Json(rechecks)) =
                <(_, i64, _, _, Option<Word<Id>>, _, _, _, _)>::try_from(row)?;
            let finding = Finding { count: count as u64, known, status, parent: parent.map(|id| id.0), ..finding };
            Ok(StoredFinding { finding, engine, build, notes, rechecks })
        })
    }

    /// Records what imported samples show as they are. A finding that is there already only becomes known.
    pub fn add_known_findings(self, findings: &[Finding], engine: &str, build: &str) -> Result<()> {
        self.write(|| findings.iter().try_for_each(|finding| self.insert_finding(finding, engine, build)))
    }

    /// Stores a finding, or a newer state of it. Its count and all that its user has said stay.
    pub fn save_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        self.write(|| self.put_finding(finding, engine, build))
    }

    pub fn set_status(self, finding: Id, status: Status) -> Result<()> {
        self.change_finding(finding, "status = ?3", Word(status))
    }

    /// Lists findings under another, or else on their own.
    pub fn set_parent(self, findings: &[Id], parent: Option<Id>) -> Result<()> {
        self.write(|| findings.iter().try_for_each(|&id| self.change_finding(id, "parent = ?3", parent.map(Word))))
    }

    pub fn add_note(self, finding: Id, text: &str) -> Result<()> {
        let change = "notes = json_insert(notes, '$[#]', json_object('written', datetime(), 'text', ?3))";
        self.change_finding(finding, change, text)
    }

    pub fn set_rechecks(self, finding: Id, rechecks: &[Recheck]) -> Result<()> {
        self.change_finding(finding, "rechecks = ?3", Json(rechecks))
    }

    /// For a run on this engine. One that was found on another and is not yet triaged is only counted there.
    pub(crate) fn findings_to_resume(self, engine: &str) -> Result<Vec<Finding>> {
        let resume = |stored: StoredFinding| match stored.finding {
            finding if !finding.triaged && stored.engine != engine => Finding { status: Status::Ignored, ..finding },
            finding => finding,
        };
        Ok(self.findings()?.into_iter().map(resume).collect())
    }

    pub(crate) fn put_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        self.insert_finding(finding, engine, build)?;
        let sql = "UPDATE findings SET finding = ?, engine = ?, build = ? WHERE campaign = ? AND id = ?";
        self.store.execute(sql, (Json(finding), engine, build, self.name, Word(finding.id))).map(drop)
    }

    pub(crate) fn repeat_finding(self, finding: Id, times: u64) -> Result<()> {
        self.change_finding(finding, "count = count + ?3", times as i64)
    }

    fn insert_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        let sql = "INSERT INTO findings (campaign, id, count, known, status, parent, engine, build, finding)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET known = known OR excluded.known";
        let &Finding { id, count, known, status, parent, .. } = finding;
        let values =
            (self.name, Word(id), count as i64, known, Word(status), parent.map(Word), engine, build, Json(finding));
        self.store.execute(sql, values).map(drop)
    }

    fn change_finding(self, finding: Id, change: &'static str, value: impl rusqlite::ToSql) -> Result<()> {
        let sql = format!("UPDATE findings SET {change} WHERE campaign = ?1 AND id = ?2");
        self.store.execute(&sql, (self.name, Word(finding), value)).map(drop)
    }
}
