use std::io;
use std::path::PathBuf;

use rusqlite::{ErrorCode, ffi};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not an Espalier workspace; choose another folder with --workspace")]
    Foreign(PathBuf),
    #[error("{path} has format {found}, and this Espalier reads up to format {supported}; use a newer Espalier")]
    Newer { path: PathBuf, found: u32, supported: u32 },
    #[error("campaign `{0}` is being fuzzed by another process; stop that one, or choose another with --campaign")]
    Running(String),
    #[error("campaign `{0}` is archived; restore it first")]
    Archived(String),
    #[error("there is a campaign `{0}` already")]
    Taken(String),
    #[error("someone has changed the {what} meanwhile, from version {seen} to {present}; read it again")]
    Stale { what: &'static str, seen: u32, present: u32 },
    #[error("the workspace's disk is full; all that was reported is saved, so free some space and run this again")]
    DiskFull,
    #[error("the shares of all samples would come to {:.1}% of the time; lower another sample's first", .0 * 100.0)]
    Overbooked(f64),
    #[error("cannot use {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("the workspace's database failed: {0}")]
    Database(rusqlite::Error),
}

impl Error {
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Io { path: path.into(), cause },
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error() {
            Some(cause)
                if cause.code == ErrorCode::DiskFull || cause.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE =>
            {
                Self::DiskFull
            }
            _ => Self::Database(error),
        }
    }
}
