//! Samples, their shared preludes and their measurements.

use std::collections::HashMap;
use std::collections::hash_map::Entry::Vacant;
use std::sync::Arc;
use std::time::Duration;

use espalier_ast::selector::summarize;
use espalier_campaign::{Entry, Id, Measurement, Priority, Sample};
use rusqlite::types::Null;
use rusqlite::{Row, ToSql, params};
use xxhash_rust::xxh3::xxh3_128;

use crate::columns::{Edges, Json, Word};
use crate::{Campaign, Result, Store};

type PreludeHash = [u8; 16];

/// A sample, and the file that it was read from.
pub struct Import {
    pub sample: Sample,
    pub path: String,
}

pub struct StoredSample {
    pub entry: Entry,
    pub imported_from: Option<String>,
    pub tags: Vec<String>,
    /// The smaller sample that took its place in the active corpus.
    pub superseded_by: Option<Id>,
}

impl Store {
    pub(crate) fn last_arrival(&self) -> Result<i64> {
        Ok(self.query("SELECT coalesce(max(arrival), 0) FROM samples", [], |row| row.get(0))?[0])
    }
}

impl Campaign<'_> {
    /// Says of each import whether it is new to the active corpus.
    pub fn import(self, imports: &[Import]) -> Result<Vec<bool>> {
        let add = |Import { sample, path }: &Import| {
            self.forget_if_superseded(sample.id)?;
            self.insert(sample, Priority::default(), Some(path))
        };
        self.write(|| imports.iter().map(add).collect())
    }

    /// The active corpus, oldest first, as measured on this build.
    pub fn corpus(self, build: Option<&str>) -> Result<Vec<StoredSample>> {
        self.select(build, "samples.campaign = ?1 AND superseded_by IS ?3", &Null)
    }

    /// The samples, superseded ones included, whose ids begin with these digits. Two are enough to know of several.
    pub fn find_samples(self, build: Option<&str>, prefix: &str) -> Result<Vec<StoredSample>> {
        let condition =
            "arrival IN (SELECT arrival FROM samples WHERE campaign = ?1 AND id BETWEEN ?3 AND ?3 || 'g' LIMIT 2)";
        self.select(build, condition, &prefix)
    }

    /// In the condition, `?1` is the campaign and `?3` the value.
    pub(crate) fn select(self, build: Option<&str>, condition: &str, value: &dyn ToSql) -> Result<Vec<StoredSample>> {
        let sql = format!(
            "SELECT samples.*, priority, share, plan, ending, nanoseconds, gained,
             (SELECT json_group_array(tag) FROM tags WHERE tags.arrival = samples.arrival) AS tags
             FROM samples JOIN steering USING (arrival)
             LEFT JOIN measurements ON measurements.campaign = ?1 AND sample = id AND build = ?2
             WHERE {condition} ORDER BY arrival"
        );
        let rows = self.store.query(&sql, (self.name, build, value), |row| Ok((read(row)?, row.get("prelude")?)))?;
        let mut preludes = HashMap::<PreludeHash, Option<Arc<str>>>::new();
        let attach = |(mut stored, hash): (StoredSample, Option<PreludeHash>)| {
            if let Some(hash) = hash {
                if let Vacant(unread) = preludes.entry(hash) {
                    let sql = "SELECT source FROM preludes WHERE hash = ?";
                    unread.insert(self.store.query(sql, [hash], |row| row.get(0))?.pop());
                }
                stored.entry.sample.prelude = preludes[&hash].clone();
            }
            Ok(stored)
        };
        rows.into_iter().map(attach).collect()
    }

    pub(crate) fn keep(self, entry: &Entry, supersedes: Option<Id>, build: &str) -> Result<()> {
        let id = entry.sample.id;
        if !self.insert(&entry.sample, entry.priority, None)? {
            self.forget_measurements(id)?;
            self.set_superseded_by(id, None)?;
        }
        if let Some(measurement) = &entry.measurement {
            self.measure(id, measurement, build)?;
        }
        let Some(larger) = supersedes else { return Ok(()) };
        self.hand_down(larger, id, entry.priority)?;
        self.set_superseded_by(larger, Some(id))
    }

    pub(crate) fn measure(self, sample: Id, measurement: &Measurement, build: &str) -> Result<()> {
        let Measurement { ending, cost, gained } = measurement;
        let values =
            (self.name, Word(sample), build, Word(ending), cost.as_nanos() as i64, gained.len() as i64, Edges(gained));
        self.store.execute("INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// False if the sample is there already.
    fn insert(self, sample: &Sample, priority: Priority, imported_from: Option<&str>) -> Result<bool> {
        let hash = sample.prelude.as_ref().map(|prelude| xxh3_128(prelude.as_bytes()).to_be_bytes());
        if hash.is_some() {
            self.store.execute("INSERT OR IGNORE INTO preludes VALUES (?, ?)", (hash, &sample.prelude))?;
        }
        let sql = "INSERT INTO samples
                   (campaign, id, origin, parent, seed, imported_from, prelude, flags, mutations, source)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        let values = params![
            self.name,
            Word(sample.id),
            Word(sample.origin),
            sample.parent.map(Word),
            sample.seed.map(u64::cast_signed),
            imported_from,
            hash,
            Json(&sample.flags),
            Json(&sample.mutations),
            sample.source,
        ];
        if self.store.execute(sql, values)? == 0 {
            return Ok(false);
        }
        let arrival = self.store.connection.last_insert_rowid();
        let sql = "INSERT INTO steering (arrival, priority, plan) VALUES (?, ?, ?)";
        self.store.execute(sql, (arrival, Word(priority), sample.plan.as_ref().map(Json)))?;
        if let Ok(tree) = espalier_ast::parse(&sample.source, None) {
            self.store.execute("INSERT INTO summaries VALUES (?, ?)", (arrival, summarize(&tree)))?;
            self.store.execute("INSERT INTO trees VALUES (?, ?)", (arrival, espalier_ast::pack(&tree)))?;
        }
        Ok(true)
    }

    /// An import is never superseded, nor is a sample with a plan or a share, even if a campaign was shrinking it.
    pub(crate) fn set_superseded_by(self, sample: Id, smaller: Option<Id>) -> Result<()> {
        let sql = "UPDATE samples SET superseded_by = ? WHERE campaign = ? AND id = ? AND imported_from IS NULL
                   AND (SELECT plan IS NULL AND share = 0 FROM steering WHERE steering.arrival = samples.arrival)";
        self.store.execute(sql, (smaller.map(Word), self.name, Word(sample))).map(drop)
    }

    fn forget_if_superseded(self, sample: Id) -> Result<()> {
        let sql = "DELETE FROM samples WHERE campaign = ? AND id = ? AND superseded_by IS NOT NULL";
        if self.store.execute(sql, (self.name, Word(sample)))? > 0 {
            self.forget_measurements(sample)?;
        }
        Ok(())
    }

    /// Others have taken over the edges of a sample that returns to the active corpus.
    fn forget_measurements(self, sample: Id) -> Result<()> {
        let sql = "DELETE FROM measurements WHERE campaign = ? AND sample = ?";
        self.store.execute(sql, (self.name, Word(sample))).map(drop)
    }
}

/// All but the prelude.
fn read(row: &Row) -> rusqlite::Result<StoredSample> {
    let optional_id = |column| Ok::<_, rusqlite::Error>(row.get::<_, Option<Word<Id>>>(column)?.map(|id| id.0));
    let sample = Sample {
        id: row.get::<_, Word<_>>("id")?.0,
        source: row.get("source")?,
        prelude: None,
        origin: row.get::<_, Word<_>>("origin")?.0,
        parent: optional_id("parent")?,
        mutations: row.get::<_, Json<_>>("mutations")?.0,
        seed: row.get::<_, Option<i64>>("seed")?.map(i64::cast_unsigned),
        flags: row.get::<_, Json<_>>("flags")?.0,
        plan: row.get::<_, Option<Json<_>>>("plan")?.map(|plan| plan.0),
    };
    let measurement = match row.get("ending")? {
        Some(Word(ending)) => Some(Measurement {
            ending,
            cost: Duration::from_nanos(row.get::<_, i64>("nanoseconds")? as u64),
            gained: row.get::<_, Edges<_>>("gained")?.0,
        }),
        None => None,
    };
    Ok(StoredSample {
        entry: Entry { sample, priority: row.get::<_, Word<_>>("priority")?.0, share: row.get("share")?, measurement },
        tags: row.get::<_, Json<_>>("tags")?.0,
        imported_from: row.get("imported_from")?,
        superseded_by: optional_id("superseded_by")?,
    })
}
