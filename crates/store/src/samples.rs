//! Samples, their shared preludes and their measurements.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::Arc;
use std::time::Duration;

use espalier_ast::selector::summarize;
use espalier_campaign::{Entry, Id, Measurement, Priority, Sample};
use rusqlite::types::Null;
use rusqlite::{Row, ToSql, params};
use xxhash_rust::xxh3::xxh3_128;

use crate::columns::{Edges, Json, Word};
use crate::{Campaign, Result, Store};

pub(crate) const ENTRY: &str = "id, source, prelude, origin, parent, seed, flags, plan, priority, share";
pub(crate) const MEASUREMENT: &str = "ending, nanoseconds, gained";

type PreludeHash = [u8; 16];
/// Those that have been read, so that samples share them.
pub(crate) type Preludes = HashMap<PreludeHash, Arc<str>>;

/// A sample, and the file that it was read from.
pub struct Import {
    pub sample: Sample,
    pub path: String,
}

pub struct StoredSample {
    pub entry: Entry,
    pub imported_from: Option<String>,
    pub tags: Vec<String>,
    /// The smaller sample that took its place in the active corpus, or its own id if distilling took it out.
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

    /// The next few samples of the active corpus, and the position that they end at. The corpus begins after 0.
    pub fn corpus_after(self, build: Option<&str>, position: i64, limit: u32) -> Result<(Vec<StoredSample>, i64)> {
        let sql = "SELECT arrival FROM listing WHERE campaign = ? AND arrival > ? ORDER BY arrival LIMIT ?";
        let arrivals: Vec<i64> = self.store.query(sql, (self.name, position, limit), |row| row.get(0))?;
        let samples = self.select(build, "arrival IN (SELECT value FROM json_each(?3))", &Json(&arrivals))?;
        Ok((samples, arrivals.last().copied().unwrap_or(position)))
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
            "SELECT {ENTRY}, {MEASUREMENT}, mutations, imported_from, superseded_by,
             (SELECT json_group_array(tag) FROM tags WHERE tags.arrival = samples.arrival) AS tags
             FROM samples JOIN steering USING (arrival)
             LEFT JOIN measurements ON measurements.campaign = ?1 AND sample = id AND build = ?2
             WHERE {condition} ORDER BY arrival"
        );
        let mut preludes = Preludes::default();
        self.store.query(&sql, (self.name, build, value), |row| {
            let mut entry = read_entry(row, &mut preludes, self.store)?;
            entry.measurement = read_measurement(row, row.as_ref().column_index("ending")?)?;
            entry.sample.mutations = row.get::<_, Json<_>>("mutations")?.0;
            Ok(StoredSample {
                entry,
                tags: row.get::<_, Json<_>>("tags")?.0,
                imported_from: row.get("imported_from")?,
                superseded_by: row.get::<_, Option<Word<_>>>("superseded_by")?.map(|id| id.0),
            })
        })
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

    /// One that is there already stays as it is.
    pub(crate) fn keep_outdone(self, sample: &Sample, by: Id) -> Result<()> {
        if self.insert(sample, Priority::default(), None)? {
            self.set_superseded_by(sample.id, Some(by))
        } else {
            Ok(())
        }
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

/// Of a row that begins with [`ENTRY`]. That is all but the mutations and the measurement.
pub(crate) fn read_entry(row: &Row, preludes: &mut Preludes, store: &Store) -> rusqlite::Result<Entry> {
    let sql = "SELECT source FROM preludes WHERE hash = ?";
    let prelude = match row.get::<_, Option<PreludeHash>>(2)?.map(|hash| (hash, preludes.entry(hash))) {
        Some((_, Occupied(read))) => Some(read.get().clone()),
        Some((hash, Vacant(unread))) => {
            Some(unread.insert(store.connection.query_one(sql, [hash], |row| row.get(0))?).clone())
        }
        None => None,
    };
    let sample = Sample {
        id: row.get::<_, Word<_>>(0)?.0,
        source: row.get(1)?,
        prelude,
        origin: row.get::<_, Word<_>>(3)?.0,
        parent: row.get::<_, Option<Word<_>>>(4)?.map(|id| id.0),
        mutations: Vec::new(),
        seed: row.get::<_, Option<i64>>(5)?.map(i64::cast_unsigned),
        flags: row.get::<_, Json<_>>(6)?.0,
        plan: row.get::<_, Option<Json<_>>>(7)?.map(|plan| plan.0),
    };
    Ok(Entry { sample, priority: row.get::<_, Word<_>>(8)?.0, share: row.get(9)?, measurement: None })
}

/// Of a row that has [`MEASUREMENT`] from this column on.
pub(crate) fn read_measurement(row: &Row, first: usize) -> rusqlite::Result<Option<Measurement>> {
    let Some(Word(ending)) = row.get(first)? else { return Ok(None) };
    let cost = Duration::from_nanos(row.get::<_, i64>(first + 1)? as u64);
    Ok(Some(Measurement { ending, cost, gained: row.get::<_, Edges<_>>(first + 2)?.0 }))
}
