//! A campaign's own row.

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

impl Store {
    pub fn campaign<'a>(&'a self, name: &'a str) -> Campaign<'a> {
        Campaign { store: self, name }
    }
}

impl Campaign<'_> {
    pub fn exists(self) -> Result<bool> {
        Ok(!self.store.query("SELECT 1 FROM campaigns WHERE name = ?", [self.name], |_| Ok(()))?.is_empty())
    }

    pub fn last_run(self) -> Result<Option<LastRun>> {
        let sql = "SELECT engine, build FROM campaigns WHERE name = ? AND runs > 0";
        Ok(self.store.query(sql, [self.name], |row| Ok(LastRun { engine: row.get(0)?, build: row.get(1)? }))?.pop())
    }

    /// A transaction in which the campaign exists.
    pub(crate) fn write<T>(self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        self.store.write(|| {
            self.store.execute("INSERT OR IGNORE INTO campaigns (name) VALUES (?)", [self.name])?;
            changes()
        })
    }
}
