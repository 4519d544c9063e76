//! A copy of a workspace that is in use.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Result, Store};

const TICK: Duration = Duration::from_millis(50);

impl Store {
    /// Writes the database as of one moment into an empty file, and fails if `stop` is raised. No writer waits for it.
    pub fn copy_into(&self, absolute: &Path, stop: &AtomicBool) -> Result<()> {
        let (statement, (copying, copied)) = (self.connection.get_interrupt_handle(), mpsc::channel::<()>());
        thread::scope(|threads| {
            threads.spawn(move || {
                while copied.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if stop.load(Relaxed) {
                        statement.interrupt();
                    }
                }
            });
            let _copying = copying;
            self.execute("VACUUM INTO CAST(? AS TEXT)", [absolute.as_os_str().as_bytes()]).map(drop)
        })
    }
}
