//! Opening a workspace, and bringing its format up to date.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::{Error, Result};

const DATABASE: &str = "workspace.sqlite";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Espl");
/// The write-ahead log grows during a long read, such as a backup, and is then cut back to this.
const KEPT_LOG_BYTES: i64 = 64 << 20;

/// A workspace's format is the number of these that it has had. Add to the end; never edit one that was released.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];
const FORMAT: u32 = MIGRATIONS.len() as u32;

/// One connection to a workspace.
pub struct Store {
    pub(crate) connection: Connection,
    pub(crate) folder: PathBuf,
}

impl Store {
    /// Opens the workspace in this folder, which is created if need be.
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        // SQLite does not wait for another process that is switching a new file to WAL.
        let _alone = File::open(folder).and_then(|file| file.lock().map(|()| file)).map_err(Error::at(folder))?;
        Self::prepare(Connection::open(folder.join(DATABASE))?, folder)
    }

    /// Opens the workspace to look at it. One that does not exist reads as empty, and is not created.
    pub fn open(folder: &Path) -> Result<Self> {
        if Self::exists(folder)? {
            return Self::create(folder);
        }
        Self::prepare(Connection::open_in_memory()?, folder)
    }

    pub fn exists(folder: &Path) -> Result<bool> {
        folder.join(DATABASE).try_exists().map_err(Error::at(folder))
    }

    fn prepare(connection: Connection, folder: &Path) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(60))?;
        let format = format_of(&connection, folder.join(DATABASE))?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
        connection.pragma_update(None, "journal_size_limit", KEPT_LOG_BYTES)?;
        let store = Self { connection, folder: folder.to_owned() };
        store.migrate(format, MIGRATIONS)?;
        Ok(store)
    }

    fn migrate(&self, format: u32, migrations: &[&str]) -> Result<()> {
        if format as usize == migrations.len() {
            return Ok(());
        }
        self.write(|| {
            migrations[format as usize..].iter().try_for_each(|sql| self.connection.execute_batch(sql))?;
            self.connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            Ok(self.connection.pragma_update(None, "user_version", migrations.len() as u32)?)
        })
    }

    /// Makes all of the changes or none.
    pub(crate) fn write<T>(&self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let result = changes()?;
        transaction.commit()?;
        Ok(result)
    }
}

/// Refuses a file that is not ours to change. It only reads.
fn format_of(connection: &Connection, path: PathBuf) -> Result<u32> {
    let header = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| <(i32, u32, u32)>::try_from(row),
    );
    match header {
        Ok((0, 0, 0)) => Ok(0),
        Ok((APPLICATION_ID, found, _)) if found > FORMAT => Err(Error::Newer { path, found, supported: FORMAT }),
        Ok((APPLICATION_ID, found, _)) => Ok(found),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => Err(error.into()),
        _ => Err(Error::Foreign(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_happen_all_together_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        store.put_preset("mine", "old", None, true).unwrap();
        let migrate = |more: &[&str]| store.migrate(FORMAT, &[MIGRATIONS, more].concat());
        let change = "UPDATE presets SET configuration = 'new'";

        assert!(migrate(&[change, "DROP TABLE absent"]).is_err());
        assert_eq!(Store::open(folder.path()).unwrap().presets().unwrap(), [("old".into(), None)]);
        migrate(&[change]).unwrap();
        assert_eq!(store.presets().unwrap(), [("new".into(), None)]);
        assert!(matches!(Store::open(folder.path()), Err(Error::Newer { found, .. }) if found == FORMAT + 1));
    }

    #[test]
    fn a_full_disk_is_named_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        store.put_preset("mine", "small", None, true).unwrap();
        // SQLite reports this limit as it reports a full disk.
        store.connection.pragma_update(None, "max_page_count", 1).unwrap();
        assert!(matches!(store.put_preset("mine", &"large".repeat(100_000), None, true), Err(Error::DiskFull)));
        assert_eq!(Store::open(folder.path()).unwrap().presets().unwrap(), [("small".into(), None)]);
    }
}
