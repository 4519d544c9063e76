//! The sole right to fuzz a campaign, and the writing of its events.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use espalier_campaign::{Entry, Event, Saved, Statistics, Yield};

use crate::builds::KEPT_BUILDS;
use crate::lock::Lock;
use crate::{Campaign, Error, Figures, Result, Revision};

/// Rates are of this many seconds, since workers send their counts only once in each.
const RATE_SECONDS: f64 = 3.0;

/// Holds a campaign's lock, from one run to the next.
pub struct Claim<'a> {
    pub campaign: Campaign<'a>,
    lock: Arc<Lock>,
}

/// The fuzzing of one build. It shares the lock.
pub struct Run<'a> {
    pub campaign: Campaign<'a>,
    engine: String,
    build: String,
    /// What earlier runs came to.
    earlier: (Figures, BTreeMap<String, Yield>),
    latest: Figures,
    /// The figures before those, as far back as the rates look.
    recent: VecDeque<Figures>,
    /// The last that this run added to the history.
    point: Option<Figures>,
    /// The last sample that the campaign was told of.
    arrival: i64,
    /// How many changes to samples it was told of.
    changes: i64,
    /// The last revision that it was told of.
    revision: u32,
    _lock: Arc<Lock>,
}

impl<'a> Campaign<'a> {
    /// Takes the lock, or refuses at once.
    pub fn claim(self) -> Result<Claim<'a>> {
        let lock = Arc::new(self.take_lock()?);
        match self.standing()? {
            Some(standing) if standing.archived => Err(Error::Archived(self.name.to_owned())),
            _ => Ok(Claim { campaign: self, lock }),
        }
    }
}

impl<'a> Claim<'a> {
    /// Nothing changes until [`Run::start`].
    pub fn run(&self, build: &str) -> Result<Run<'a>> {
        let campaign = self.campaign;
        let figures = campaign.standing()?.map(|standing| standing.figures).unwrap_or_default();
        Ok(Run {
            campaign,
            engine: String::new(),
            build: build.to_owned(),
            earlier: (figures, campaign.yields()?),
            latest: figures,
            recent: VecDeque::new(),
            point: None,
            arrival: 0,
            changes: 0,
            revision: 0,
            _lock: self.lock.clone(),
        })
    }
}

impl Run<'_> {
    /// Counts this run, and returns what the earlier ones left.
    pub fn start(&mut self, engine: &str, jobs: usize) -> Result<Saved> {
        let Campaign { store, name } = self.campaign;
        (self.arrival, self.changes) = (store.last_arrival()?, self.campaign.changes()?);
        self.engine = engine.to_owned();
        let saved = self.campaign.saved(engine, &self.build)?;
        self.campaign.write(|| {
            let sql = "UPDATE campaigns SET engine = ?, run_jobs = ?, failure = NULL, runs = runs + 1 WHERE name = ?";
            store.execute(sql, (engine, jobs as i64, name))?;
            self.campaign.move_to(&self.build, KEPT_BUILDS)
        })?;
        Ok(saved)
    }

    /// Stores all of the events or none. A `Progress` among them gives the campaign's figures.
    pub fn record(&mut self, events: &[Event]) -> Result<()> {
        let campaign = self.campaign;
        let apply = |event: &Event| match event {
            Event::Kept { entry, supersedes } => campaign.keep(entry, *supersedes, &self.build),
            Event::Measured { sample, measurement } => campaign.measure(*sample, measurement, &self.build),
            Event::Found(finding) => campaign.put_finding(finding, &self.engine, &self.build),
            Event::Repeated { finding, times } => campaign.repeat_finding(*finding, *times),
            Event::Progress(statistics) => self.take_stock(statistics),
            Event::Outdone { sample, by } => campaign.keep_outdone(sample, *by),
            Event::Merged(delivery) => campaign.set_delivered(delivery),
            Event::Reconfigured | Event::Refused(_) | Event::Observed(_) => Ok(()),
        };
        campaign.write(|| events.iter().try_for_each(apply))
    }

    /// Ends the history with the latest figures.
    pub fn finish(&self) -> Result<()> {
        self.campaign.write(|| self.point.map_or(Ok(()), |_| self.campaign.add_point(&self.latest)))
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
                         AND arrival IN (SELECT arrival FROM steering WHERE changed > 0 AND changed > ?3)";
        let steered = self.campaign.select(Some(&self.build), condition, &self.changes)?;
        self.changes = last;
        Ok(steered.into_iter().map(|stored| stored.entry).collect())
    }

    fn take_stock(&mut self, statistics: &Statistics) -> Result<()> {
        let now = self.earlier.0.after(statistics);
        self.recent.push_back(self.latest);
        while self.recent.get(1).is_some_and(|next| next.seconds + RATE_SECONDS <= now.seconds) {
            self.recent.pop_front();
        }
        let (figures, mut yields) = (now.since(&Figures { speed: 0.0, ..self.recent[0] }), self.earlier.1.clone());
        for (mutator, more) in &statistics.yields {
            *yields.entry(mutator.clone()).or_default() += *more;
        }
        self.latest = figures;
        self.campaign.set_figures(&figures, &yields)?;
        if self.point.is_none_or(|point| figures.is_due_after(&point)) {
            self.point = Some(figures);
            self.campaign.add_point(&figures)?;
        }
        statistics.targets.iter().try_for_each(|progress| self.campaign.set_progress(progress))
    }
}
