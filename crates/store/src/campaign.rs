//! A campaign's own row, and the revisions of its configuration.

use crate::{Result, Store};

/// One campaign's part of a workspace. It reads as empty until something is written to it.
#[derive(Clone, Copy)]
pub struct Campaign<'a> {
    pub(crate) store: &'a Store,
    pub(crate) name: &'a str,
}

/// What a campaign last ran on.
#[derive(Debug, PartialEq)]
pub struct LastRun {
    pub engine: String,
    pub build: String,
}

#[derive(Debug, PartialEq)]
pub struct Revision {
    /// From 1.
    pub number: u32,
    pub configuration: String,
}

impl Store {
    pub fn campaign<'a>(&'a self, name: &'a str) -> Campaign<'a> {
        Campaign { store: self, name }
    }
}

impl Campaign<'_> {
    pub fn last_run(self) -> Result<Option<LastRun>> {
        let sql = "SELECT engine, build FROM campaigns WHERE name = ? AND runs > 0";
        Ok(self.store.query(sql, [self.name], |row| Ok(LastRun { engine: row.get(0)?, build: row.get(1)? }))?.pop())
    }

    /// The configuration in force. None stands for the default.
    pub fn revision(self) -> Result<Option<Revision>> {
        let sql = "SELECT number, configuration FROM revisions WHERE campaign = ? ORDER BY number DESC LIMIT 1";
        let read = |row: &rusqlite::Row| Ok(Revision { number: row.get(0)?, configuration: row.get(1)? });
        Ok(self.store.query(sql, [self.name], read)?.pop())
    }

    /// Puts a configuration in force, and returns the number of its revision. The earlier ones are kept.
    pub fn revise(self, configuration: &str) -> Result<u32> {
        self.write(|| {
            let number = self.revision()?.map_or(1, |revision| revision.number + 1);
            let sql = "INSERT INTO revisions (campaign, number, configuration) VALUES (?, ?, ?)";
            self.store.execute(sql, (self.name, number, configuration))?;
            Ok(number)
        })
    }

    /// A transaction in which the campaign exists.
    pub(crate) fn write<T>(self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        self.store.write(|| {
            self.store.execute("INSERT OR IGNORE INTO campaigns (name) VALUES (?)", [self.name])?;
            changes()
        })
    }
}
