//! The revisions of a campaign's configuration, and the presets that users have saved. Both are kept as text.

use std::time::{Duration, SystemTime};

use crate::{Campaign, Result, Store};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    /// From 1. The default configuration counts as revision 0.
    pub number: u32,
    pub configuration: String,
    /// What made it.
    pub note: String,
    /// The revision that undoing this one returns to.
    pub undoes_to: Option<u32>,
    /// Set when it is stored.
    pub created: Option<SystemTime>,
}

impl Campaign<'_> {
    /// The configuration in force.
    pub fn revision(self) -> Result<Revision> {
        Ok(self.select_revisions("DESC LIMIT 1")?.pop().unwrap_or_default())
    }

    /// Each at the index of its number.
    pub fn revisions(self) -> Result<Vec<Revision>> {
        Ok([vec![Revision::default()], self.select_revisions("ASC")?].concat())
    }

    /// Puts a revision in force. False if another process has taken its number first.
    pub fn revise(self, revision: &Revision) -> Result<bool> {
        let Revision { number, configuration, note, undoes_to, .. } = revision;
        let sql = "INSERT INTO revisions (campaign, number, configuration, note, undoes_to) VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT DO NOTHING";
        self.write(|| Ok(self.store.execute(sql, (self.name, number, configuration, note, undoes_to))? == 1))
    }

    fn select_revisions(self, order: &str) -> Result<Vec<Revision>> {
        let columns = "number, configuration, note, undoes_to, created";
        let sql = format!("SELECT {columns} FROM revisions WHERE campaign = ? ORDER BY number {order}");
        self.store.query(&sql, [self.name], |row| {
            let (number, configuration, note, undoes_to, seconds): (_, _, _, _, u32) = row.try_into()?;
            let created = Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into()));
            Ok(Revision { number, configuration, note, undoes_to, created })
        })
    }
}

impl Store {
    /// Each one's configuration and the key that saved it, in the order of their names.
    pub fn presets(&self) -> Result<Vec<(String, Option<u32>)>> {
        self.query("SELECT configuration, saved_by FROM presets ORDER BY name", [], |row| row.try_into())
    }

    /// False, and no change, if the name is taken and not to be replaced.
    pub fn put_preset(&self, name: &str, configuration: &str, key: Option<u32>, replace: bool) -> Result<bool> {
        let sql = "INSERT INTO presets VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET configuration = ?2, saved_by = ?3 WHERE ?4";
        Ok(self.execute(sql, (name, configuration, key, replace))? == 1)
    }

    pub fn remove_preset(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM presets WHERE name = ?", [name]).map(drop)
    }
}
