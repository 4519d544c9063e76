//! A campaign's own row: how it is to be run, and where it stands.

use std::num::NonZeroU32;

use espalier_campaign::Oracles;

use crate::columns::Json;
use crate::{Error, Figures, Result, Store};

/// One campaign's part of a workspace. It reads as empty until something is written to it.
#[derive(Clone, Copy)]
pub struct Campaign<'a> {
    pub(crate) store: &'a Store,
    pub(crate) name: &'a str,
}

/// How a campaign is run, unless a call says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The one that was chosen for it, or that it has run on since.
    pub engine: Option<String>,
    /// It runs each sample of the corpus once.
    pub second_engine: Option<String>,
    pub jobs: Option<NonZeroU32>,
    pub oracles: Oracles,
}

#[derive(Debug)]
pub struct Standing {
    pub created: u64,
    pub runs: u32,
    pub archived: bool,
    /// A server is to run it, now and after a restart.
    pub wanted: bool,
    /// Why its last run could not start or go on.
    pub failure: Option<String>,
    /// The jobs of its present or last run.
    pub run_jobs: u32,
    pub figures: Figures,
}

impl Store {
    pub fn campaign<'a>(&'a self, name: &'a str) -> Campaign<'a> {
        Campaign { store: self, name }
    }

    /// Their names, in order.
    pub fn campaigns(&self) -> Result<Vec<String>> {
        self.query("SELECT name FROM campaigns ORDER BY name", [], |row| row.get(0))
    }
}

impl Campaign<'_> {
    /// Makes the campaign, with a configuration unless that is empty. `note` says where that is from.
    pub fn create(self, settings: &Settings, configuration: &str, note: &str) -> Result<()> {
        self.store.write(|| {
            self.claim_name()?;
            if !configuration.is_empty() {
                let sql =
                    "INSERT INTO revisions (campaign, number, configuration, note, undoes_to) VALUES (?, 1, ?, ?, 0)";
                self.store.execute(sql, (self.name, configuration, note))?;
            }
            self.put_settings(settings)
        })
    }

    pub fn exists(self) -> Result<bool> {
        Ok(self.column::<String>("name")?.is_some())
    }

    /// The build that it last ran on.
    pub fn build(self) -> Result<Option<String>> {
        Ok(self.column("build")?.flatten())
    }

    pub fn settings(self) -> Result<Settings> {
        let settings = self.store.query(
            "SELECT engine, second_engine, jobs, oracles FROM campaigns WHERE name = ?",
            [self.name],
            |row| {
                let (engine, second_engine, jobs, oracles): (_, _, _, Option<Json<_>>) = row.try_into()?;
                Ok(Settings { engine, second_engine, jobs, oracles: oracles.map(|json| json.0).unwrap_or_default() })
            },
        );
        Ok(settings?.pop().unwrap_or_default())
    }

    pub fn change_settings(self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        self.write(|| {
            let mut settings = self.settings()?;
            change(&mut settings);
            self.put_settings(&settings)
        })
    }

    /// None if there is no such campaign.
    pub fn standing(self) -> Result<Option<Standing>> {
        let sql = "SELECT created, runs, archived, wanted, failure, run_jobs, figures FROM campaigns WHERE name = ?";
        let standing = self.store.query(sql, [self.name], |row| {
            let (created, runs, archived, wanted, failure, run_jobs, figures) =
                <(i64, _, _, _, _, _, Option<Json<_>>)>::try_from(row)?;
            let (created, figures) = (created as u64, figures.map(|json| json.0).unwrap_or_default());
            Ok(Standing { created, runs, archived, wanted, failure, run_jobs, figures })
        });
        Ok(standing?.pop())
    }

    /// Says whether a server is to run it, and if not, whether a failure is the reason.
    pub fn set_wanted(self, wanted: bool, failure: Option<&str>) -> Result<()> {
        let sql = "UPDATE campaigns SET wanted = ?, failure = ? WHERE name = ?";
        self.store.execute(sql, (wanted, failure, self.name)).map(drop)
    }

    /// A campaign that runs cannot be archived.
    pub fn set_archived(self, archived: bool) -> Result<()> {
        let _still = archived.then(|| self.take_lock()).transpose()?;
        self.store
            .execute(
                "UPDATE campaigns SET archived = ?1, wanted = wanted AND NOT ?1 WHERE name = ?2",
                (archived, self.name),
            )
            .map(drop)
    }

    /// A transaction in which the campaign exists.
    pub(crate) fn write<T>(self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        self.store.write(|| {
            self.store.execute("INSERT OR IGNORE INTO campaigns (name) VALUES (?)", [self.name])?;
            changes()
        })
    }

    pub(crate) fn claim_name(self) -> Result<()> {
        match self.store.execute("INSERT OR IGNORE INTO campaigns (name) VALUES (?)", [self.name])? {
            0 => Err(Error::Taken(self.name.to_owned())),
            _ => Ok(()),
        }
    }

    /// None if there is no such campaign.
    pub(crate) fn column<T: rusqlite::types::FromSql>(self, column: &'static str) -> Result<Option<T>> {
        let sql = format!("SELECT {column} FROM campaigns WHERE name = ?");
        Ok(self.store.query(&sql, [self.name], |row| row.get(0))?.pop())
    }

    /// Counts a change to `what`, and refuses it if its author saw another version than the present one.
    pub(crate) fn next_version(self, what: &'static str, seen: Option<u32>) -> Result<()> {
        let sql = format!(
            "UPDATE campaigns SET {what}_version = {what}_version + 1 WHERE name = ? RETURNING {what}_version - 1"
        );
        let present = self.store.query(&sql, [self.name], |row| row.get(0))?[0];
        match seen {
            Some(seen) if seen != present => Err(Error::Stale { what, seen, present }),
            _ => Ok(()),
        }
    }

    fn put_settings(self, Settings { engine, second_engine, jobs, oracles }: &Settings) -> Result<()> {
        let sql = "UPDATE campaigns SET engine = ?1, second_arrival = iif(second_engine IS ?2, second_arrival, 0),
                   second_engine = ?2, jobs = ?3, oracles = ?4 WHERE name = ?5";
        self.store.execute(sql, (engine, second_engine, jobs, Json(oracles), self.name)).map(drop)
    }
}
