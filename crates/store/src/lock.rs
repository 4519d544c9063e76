//! The lock by which one process at a time fuzzes a campaign. The kernel releases it however the process ends.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Campaign, Error, Result};

/// Whoever only asks whether a campaign runs shares the lock for an instant, and is waited for.
const GLANCE: Duration = Duration::from_millis(1);

pub(crate) struct Lock(File);

/// Closing is not enough while a child that is being started still has a copy of the descriptor.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Campaign<'_> {
    /// Whether any process is fuzzing it, this one included.
    pub fn is_running(self) -> Result<bool> {
        let path = self.lock_path();
        match File::open(&path).map(Lock) {
            Ok(glance) => Ok(!succeeded(glance.0.try_lock_shared(), path)?),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(Error::at(path)(error)),
        }
    }

    pub(crate) fn take_lock(self) -> Result<Lock> {
        let path = self.lock_path();
        let lock = Lock(File::create(&path).map_err(Error::at(&path))?);
        while !succeeded(lock.0.try_lock(), path.clone())? {
            if self.is_running()? {
                return Err(Error::Running(self.name.to_owned()));
            }
            thread::sleep(GLANCE);
        }
        Ok(lock)
    }

    fn lock_path(self) -> PathBuf {
        self.store.folder.join(format!("{:016x}.lock", xxh3_64(self.name.as_bytes())))
    }
}

fn succeeded(attempt: std::result::Result<(), TryLockError>, path: PathBuf) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(Error::at(path)(cause)),
    }
}
