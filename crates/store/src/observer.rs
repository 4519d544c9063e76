//! Where a running campaign and those who watch it meet, whichever processes they are in. Neither waits for the other.

use espalier_campaign::{Ending, Id, Watch};
use espalier_generate::Mutation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{Campaign, Result};

/// How many of a campaign's steps are kept.
const STEPS: u32 = 1000;
/// A watch ends this many seconds after it was renewed, so one whose reader has vanished ends by itself.
const LEASE: u32 = 8;
/// The most watches that a campaign serves at once.
const WATCHES: u32 = 32;

/// One new sample that an executor made and ran.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ObservedStep {
    /// Grows with each step.
    pub sequence: u64,
    /// In seconds since 1970.
    pub time: u64,
    /// The name of the worker that ran it. None for a job of the server.
    pub worker: Option<String>,
    /// The executor there, from 0.
    pub job: usize,
    /// The sample that it picked. None for a program that was generated from nothing.
    pub parent: Option<Id>,
    pub mutations: Vec<Mutation>,
    /// The hunks of a unified diff from the parent, or from nothing.
    pub diff: String,
    /// The diff is not complete: it was too long, or it shows a crash and the reader may not see findings.
    pub cut: bool,
    pub outcome: Ending,
    pub new_edges: usize,
    /// Its id, if it joined the corpus.
    pub kept: Option<Id>,
}

impl Campaign<'_> {
    /// Asks, for the next few seconds, to see the variants of one sample, or else anything.
    pub fn renew_watch(self, parent: Option<Id>) -> Result<()> {
        let sql = "SELECT count(*) FROM watches WHERE campaign = ? AND parent IS ? AND until > unixepoch() + ?";
        if self.store.count(sql, (self.name, parent.map(Word), LEASE / 2))? > 0 {
            return Ok(());
        }
        self.write(|| {
            let sql = "DELETE FROM watches WHERE campaign = ? AND (parent IS ? OR until <= unixepoch())";
            self.store.execute(sql, (self.name, parent.map(Word)))?;
            let sql = "INSERT INTO watches VALUES (?, ?, unixepoch() + ?)";
            self.store.execute(sql, (self.name, parent.map(Word), LEASE)).map(drop)
        })
    }

    /// All that is asked for now.
    pub fn watch(self) -> Result<Watch> {
        let sql = "SELECT parent FROM watches WHERE campaign = ? AND until > unixepoch() ORDER BY parent LIMIT ?";
        let watches = self.store.query(sql, (self.name, WATCHES), |row| row.get::<_, Option<Word<Id>>>(0))?;
        let everything = watches.iter().any(Option::is_none);
        Ok(Watch { everything, parents: watches.into_iter().flatten().map(|id| id.0).collect() })
    }

    /// Gives each its sequence number, and drops the oldest.
    pub fn add_steps(self, steps: &[ObservedStep]) -> Result<()> {
        self.write(|| {
            for step in steps {
                let sql = "INSERT INTO steps (campaign, parent, step) VALUES (?, ?, ?)";
                self.store.execute(sql, (self.name, step.parent.map(Word), Json(step)))?;
            }
            let sql = "DELETE FROM steps WHERE campaign = ?1 AND sequence <=
                       (SELECT sequence FROM steps WHERE campaign = ?1 ORDER BY sequence DESC LIMIT 1 OFFSET ?2)";
            self.store.execute(sql, (self.name, STEPS)).map(drop)
        })
    }

    /// The latest of the steps that come `after` a sequence number, oldest first.
    pub fn steps(self, parent: Option<Id>, after: u64, limit: u32) -> Result<Vec<ObservedStep>> {
        let sql =
            "SELECT sequence, step FROM steps WHERE campaign = ?1 AND sequence > ?2 AND (?3 IS NULL OR parent = ?3)
                   ORDER BY sequence DESC LIMIT ?4";
        let after = i64::try_from(after).unwrap_or(i64::MAX);
        let mut steps = self.store.query(sql, (self.name, after, parent.map(Word), limit), |row| {
            let (sequence, Json(step)): (i64, _) = row.try_into()?;
            Ok(ObservedStep { sequence: sequence as u64, ..step })
        })?;
        steps.reverse();
        Ok(steps)
    }
}
