//! The sole right to fuzz a campaign, and the writing of its events.

use std::fs::{File, TryLockError};
use std::time::Duration;

use espalier_campaign::{Entry, Event, Saved, Statistics};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Campaign, Error, Result, Revision};

/// Holds a campaign's lock, which the kernel releases however the process ends.
pub struct Run<'a> {
    campaign: Campaign<'a>,
    engine: String,
    build: String,
    /// How long earlier runs fuzzed this build.
    earlier: Duration,
    /// The last sample that the campaign was told of.
    arrival: i64,
    /// How many changes to samples it was told of.
    changes: i64,
    /// The last revision that it was told of.
    revision: u32,
    _lock: File,
}

/// Coverage at one moment of a campaign on one build.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct HistoryPoint {
    /// Of fuzzing, over all runs.
    pub elapsed: Duration,
    pub edges: u64,
}

impl<'a> Campaign<'a> {
    /// Takes the lock, or refuses at once. Nothing changes until [`Run::start`].
    pub fn lock(self, build: &str) -> Result<Run<'a>> {
        let path = self.store.folder.join(format!("{:016x}.lock", xxh3_64(self.name.as_bytes())));
        let lock = File::create(&path).map_err(Error::at(&path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Running(self.name.to_owned()),
            TryLockError::Error(cause) => Error::at(path)(cause),
        })?;
        Ok(Run {
            campaign: self,
            engine: String::new(),
            build: build.to_owned(),
            earlier: Duration::ZERO,
            arrival: 0,
            changes: 0,
            revision: 0,
            _lock: lock,
        })
    }
}

impl Run<'_> {
    /// Counts this run, and returns what the earlier ones left.
    pub fn start(&mut self, engine: &str) -> Result<Saved> {
        let Campaign { store, name } = self.campaign;
        let sql = "UPDATE campaigns SET engine = ?, build = ?, runs = runs + 1 WHERE name = ? RETURNING runs - 1";
        let runs: Vec<u32> = self.campaign.write(|| store.query(sql, (engine, &self.build, name), |row| row.get(0)))?;
        self.engine = engine.to_owned();
        self.earlier = self.history()?.last().map_or(Duration::ZERO, |point| point.elapsed);
        (self.arrival, self.changes) = (store.last_arrival()?, self.campaign.changes()?);
        let corpus = self.campaign.corpus(Some(&self.build))?.into_iter().map(|stored| stored.entry).collect();
        Ok(Saved { corpus, findings: self.campaign.findings_to_resume(engine)?, earlier_runs: runs[0].into() })
    }

    /// Stores all of the events or none. Each `Progress` among them becomes a point of the history.
    pub fn record(&self, events: &[Event]) -> Result<()> {
        let (campaign, build) = (self.campaign, &self.build);
        let apply = |event: &Event| match event {
            Event::Kept { entry, supersedes } => campaign.keep(entry, *supersedes, build),
            Event::Measured { sample, measurement } => campaign.measure(*sample, measurement, build),
            Event::Found(finding) => campaign.put_finding(finding, &self.engine, build),
            Event::Repeated { finding, times } => campaign.repeat_finding(*finding, *times),
            Event::Progress(statistics) => self.add_point(statistics),
            Event::Refused(_) => Ok(()),
        };
        campaign.write(|| events.iter().try_for_each(apply))
    }

    /// What other processes have imported since the last call. A sample may be given twice, but none is missed.
    pub fn new_imports(&mut self) -> Result<Vec<Entry>> {
        let last = self.campaign.store.last_arrival()?;
        // The `+` keeps SQLite from walking the whole campaign by its index.
        let condition = "+samples.campaign = ?1 AND arrival > ?3 AND imported_from IS NOT NULL";
        let imports = self.campaign.select(Some(&self.build), condition, &self.arrival)?;
        self.arrival = last;
        Ok(imports.into_iter().map(|stored| stored.entry).collect())
    }

    /// The configuration in force, if it has changed since the last call.
    pub fn new_revision(&mut self) -> Result<Option<Revision>> {
        let latest = self.campaign.revision()?;
        Ok((std::mem::replace(&mut self.revision, latest.number) != latest.number).then_some(latest))
    }

    /// The samples whose priority, share or plan has changed since the last call.
    pub fn newly_steered(&mut self) -> Result<Vec<Entry>> {
        let last = self.campaign.changes()?;
        if last == self.changes {
            return Ok(Vec::new());
        }
        let condition = "+samples.campaign = ?1 AND superseded_by IS NULL
                         AND arrival IN (SELECT arrival FROM steering WHERE changed > ?3)";
        let steered = self.campaign.select(Some(&self.build), condition, &self.changes)?;
        self.changes = last;
        Ok(steered.into_iter().map(|stored| stored.entry).collect())
    }

    /// This build's coverage over time, oldest first.
    pub fn history(&self) -> Result<Vec<HistoryPoint>> {
        let sql = "SELECT milliseconds, edges FROM history WHERE campaign = ? AND build = ? ORDER BY milliseconds";
        self.campaign.store.query(sql, (self.campaign.name, &self.build), |row| {
            let (milliseconds, edges): (i64, i64) = row.try_into()?;
            Ok(HistoryPoint { elapsed: Duration::from_millis(milliseconds as u64), edges: edges as u64 })
        })
    }

    fn add_point(&self, statistics: &Statistics) -> Result<()> {
        let milliseconds = (self.earlier + statistics.elapsed).as_millis() as i64;
        let values = (self.campaign.name, &self.build, milliseconds, statistics.edges as i64);
        self.campaign.store.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?)", values).map(drop)
    }
}
