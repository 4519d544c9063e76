//! Findings: what a campaign says of them, and what their user adds.

use espalier_campaign::{Attempt, Finding, FindingKind, Id, Status};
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

/// A finding without its programs and its output.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FindingSummary {
    pub id: Id,
    #[serde(flatten)]
    pub outline: FindingOutline,
    pub count: u64,
    /// An imported sample shows it as it is.
    pub known: bool,
    pub status: Status,
    /// The finding that it is listed under.
    pub parent: Option<Id>,
    pub engine: String,
    /// In seconds since 1970.
    pub found: u64,
}

/// The part of a summary that only a campaign changes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FindingOutline {
    pub kind: FindingKind,
    pub signature: String,
    /// The sample that it is, or was made from.
    pub sample: Option<Id>,
    /// Of the reproducer, in bytes.
    pub size: usize,
    pub triaged: bool,
    /// How many of the attempts to reproduce it showed it.
    pub shown: usize,
    pub attempts: usize,
}

impl From<&Finding> for FindingOutline {
    fn from(finding: &Finding) -> Self {
        let &Finding { kind, sample, triaged, .. } = finding;
        let (size, shown, attempts) = (finding.reproducer.len(), finding.shown(), finding.attempts.len());
        Self { kind, signature: finding.signature.clone(), sample, size, triaged, shown, attempts }
    }
}

impl Campaign<'_> {
    /// Oldest first.
    pub fn finding_summaries(self) -> Result<Vec<FindingSummary>> {
        let sql = "SELECT id, outline, count, known, status, parent, engine, found
                   FROM findings WHERE campaign = ? ORDER BY rowid";
        self.store.query(sql, [self.name], |row| {
            let (Word(id), Json(outline), count, known, Word(status), parent, engine, found) =
                <(_, _, i64, _, _, Option<Word<Id>>, _, i64)>::try_from(row)?;
            let (count, parent, found) = (count as u64, parent.map(|id| id.0), found as u64);
            Ok(FindingSummary { id, outline, count, known, status, parent, engine, found })
        })
    }

    /// Those that are not listed under another.
    pub fn count_findings(self) -> Result<u64> {
        self.store.count("SELECT count(*) FROM findings WHERE campaign = ? AND parent IS NULL", [self.name])
    }

    /// Those with these ids, oldest first.
    pub fn findings(self, ids: &[Id]) -> Result<Vec<StoredFinding>> {
        let sql = "SELECT finding, count, known, status, parent, engine, build, notes, rechecks
                   FROM findings WHERE campaign = ? AND id IN (SELECT value FROM json_each(?)) ORDER BY rowid";
        self.store.query(sql, (self.name, Json(ids)), |row| {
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

    /// Stores what was found beside the campaign, unless the campaign has it triaged already.
    pub fn offer_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        self.write(|| match self.findings(&[finding.id])?.pop() {
            Some(stored) if stored.finding.triaged => Ok(()),
            _ => self.put_finding(finding, engine, build),
        })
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

    /// Each takes the place of the last on its engine.
    pub fn add_rechecks(self, finding: Id, rechecks: &[Recheck]) -> Result<()> {
        self.write(|| {
            let mut latest = self.findings(&[finding])?.pop().map(|stored| stored.rechecks).unwrap_or_default();
            latest.retain(|old| rechecks.iter().all(|new| new.engine != old.engine));
            latest.extend_from_slice(rechecks);
            self.change_finding(finding, "rechecks = ?3", Json(latest))
        })
    }

    /// For a run on this engine. One that was found on another and is not yet triaged is only counted there.
    pub(crate) fn findings_to_resume(self, engine: &str) -> Result<Vec<Finding>> {
        let resume = |stored: StoredFinding| match stored.finding {
            finding if !finding.triaged && stored.engine != engine => Finding { status: Status::Ignored, ..finding },
            finding => finding,
        };
        let ids: Vec<_> = self.finding_summaries()?.iter().map(|summary| summary.id).collect();
        Ok(self.findings(&ids)?.into_iter().map(resume).collect())
    }

    pub(crate) fn put_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        self.insert_finding(finding, engine, build)?;
        let sql = "UPDATE findings SET outline = ?, finding = ?, engine = ?, build = ? WHERE campaign = ? AND id = ?";
        self.store
            .execute(
                sql,
                (Json(FindingOutline::from(finding)), Json(finding), engine, build, self.name, Word(finding.id)),
            )
            .map(drop)
    }

    pub(crate) fn repeat_finding(self, finding: Id, times: u64) -> Result<()> {
        self.change_finding(finding, "count = count + ?3", times as i64)
    }

    pub(crate) fn insert_finding(self, finding: &Finding, engine: &str, build: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO reproducers SELECT id FROM samples
                   WHERE campaign = ? AND id = ? AND substr(?, -length(source)) = source";
        self.store.execute(sql, (self.name, finding.sample.map(Word), &finding.original))?;
        let sql = "INSERT INTO findings (campaign, id, count, known, status, parent, engine, build, outline, finding)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET known = known OR excluded.known";
        let &Finding { id, count, known, status, parent, .. } = finding;
        let outline = Json(FindingOutline::from(finding));
        let values = (
            self.name,
            Word(id),
            count as i64,
            known,
            Word(status),
            parent.map(Word),
            engine,
            build,
            outline,
            Json(finding),
        );
        self.store.execute(sql, values).map(drop)
    }

    pub(crate) fn change_finding(self, finding: Id, change: &'static str, value: impl rusqlite::ToSql) -> Result<()> {
        let sql = format!("UPDATE findings SET {change} WHERE campaign = ?1 AND id = ?2");
        self.store.execute(&sql, (self.name, Word(finding), value)).map(drop)
    }
}
