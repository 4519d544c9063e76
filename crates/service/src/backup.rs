//! Copies a workspace, also while it is being fuzzed.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use espalier_store::Store;
use serde::Serialize;

use crate::{Error, Result, Scope};

#[derive(Debug, Serialize)]
pub struct Backup {
    pub file: PathBuf,
    pub bytes: u64,
}

/// The file gets its name only once it is whole and on disk. Only the machine's owner may ask this.
pub fn backup(scope: &Scope, file: &Path, stop: &AtomicBool) -> Result<Backup> {
    if !Store::exists(&scope.workspace)? {
        return Err(Error::NotFound(format!("there is no workspace in {}", scope.workspace.display())));
    }
    let taken = || Error::Conflict(format!("{} exists already; name a new file", file.display()));
    if file.symlink_metadata().is_ok() {
        return Err(taken());
    }
    let absolute = path::absolute(file).map_err(Error::at(file))?;
    let folder = absolute.parent().unwrap_or(&absolute);
    let partial = tempfile::Builder::new().prefix(".espalier-partial-").tempfile_in(folder).map_err(Error::at(file))?;
    scope.open()?.copy_into(partial.path(), stop).map_err(|error| match error {
        _ if stop.load(Ordering::Relaxed) => {
            Error::Conflict("the backup was interrupted, and nothing was written".into())
        }
        espalier_store::Error::DiskFull => Error::at(file)(io::Error::new(ErrorKind::StorageFull, "its disk is full")),
        error => error.into(),
    })?;
    let finish = || {
        partial.as_file().sync_all()?;
        let bytes = partial.persist_noclobber(file)?.metadata()?.len();
        File::open(folder)?.sync_all().map(|()| bytes)
    };
    match finish() {
        Ok(bytes) => Ok(Backup { file: file.to_owned(), bytes }),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(taken()),
        Err(error) => Err(Error::at(file)(error)),
    }
}
