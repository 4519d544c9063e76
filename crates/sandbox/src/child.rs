//! A running child: what it uses, and how it ends.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use crate::launch::checked;
use crate::launcher::Launcher;

const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(200);

/// A child process. Dropping it kills it.
pub struct Child {
    handle: Handle,
    /// `/proc/PID/stat`. While it is open the kernel keeps the folder that the child's Landlock rule names.
    stat: File,
    _parent_thread: Launcher,
}

/// A process id that stays ours until it is reaped.
struct Handle {
    pid: Pid,
    reaped: bool,
}

/// A child's state at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub resident_bytes: u64,
    /// Its main thread is blocked or stopped, as opposed to running or waiting for a core or a disk.
    pub idle: bool,
}

impl Child {
    pub(crate) fn new(pid: Pid, parent_thread: Launcher) -> io::Result<Self> {
        let handle = Handle { pid, reaped: false };
        Ok(Self { stat: File::open(format!("/proc/{pid}/stat"))?, handle, _parent_thread: parent_thread })
    }

    /// The processor time that all its threads have used.
    pub fn cpu_time(&self) -> io::Result<Duration> {
        // How Linux numbers the clock of a process; `clock_getcpuclockid` would spend a system call on it.
        let clock = (!self.handle.pid.as_raw_pid() << 3) | 2;
        let mut time = MaybeUninit::uninit();
        // SAFETY: `time` is read only after the call has succeeded in writing it.
        let time = unsafe {
            checked(libc::clock_gettime(clock, time.as_mut_ptr()))?;
            time.assume_init()
        };
        Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// Memory is bounded by watching this: JITs and sanitizers reserve more address space than any
    /// useful `RLIMIT_AS` allows.
    pub fn usage(&self) -> io::Result<Usage> {
        let mut line = [0; 1024];
        let length = self.stat.read_at(&mut line, 0)?;
        parse_stat(&line[..length]).ok_or_else(|| io::Error::other("/proc/PID/stat has an unknown format"))
    }

    pub fn signal(&self, signal: Signal) -> io::Result<()> {
        Ok(process::kill_process(self.handle.pid, signal)?)
    }

    /// Gives the child this long to end by itself, and kills it if it has not. `None` means that it was killed.
    pub fn finish(mut self, patience: Duration) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while process::waitid(WaitId::Pid(self.handle.pid), peek)?.is_none() {
            if started.elapsed() >= patience {
                return Ok(None);
            }
            thread::sleep(EXIT_POLL_INTERVAL);
        }
        self.handle.reap()
    }
}

impl Handle {
    fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        self.reaped = true;
        // An unconfined child may have started others, and may have left its group.
        process::kill_process_group(self.pid, Signal::KILL).ok();
        process::kill_process(self.pid, Signal::KILL)?;
        let ended = retry_on_intr(|| process::waitpid(Some(self.pid), WaitOptions::empty()))?;
        Ok(ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw())))
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.reaped {
            self.reap().ok();
        }
    }
}

fn parse_stat(line: &[u8]) -> Option<Usage> {
    const FIELDS_BETWEEN_STATE_AND_RSS: usize = 20;
    // The child chooses its own name, which ends at the last parenthesis.
    let after_name = line.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
    let idle = matches!(fields.next()?, "S" | "T" | "t");
    let pages: u64 = fields.nth(FIELDS_BETWEEN_STATE_AND_RSS)?.parse().ok()?;
    Some(Usage { resident_bytes: pages * rustix::param::page_size() as u64, idle })
}
