//! A running child: what it uses, and how it ends.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};

use crate::launch::checked;
use crate::launcher::Launcher;

/// A child process. Dropping it kills it.
pub struct Child {
    pid: Pid,
    status: Option<ExitStatus>,
    /// `/proc/PID/stat`, opened when first needed.
    stat: Option<File>,
    _parent_thread: Launcher,
}

/// A child's state at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub resident_bytes: u64,
    /// Its main thread is blocked or stopped, as opposed to running or waiting for a core or a disk.
    pub idle: bool,
}

impl Child {
    pub(crate) fn new(pid: Pid, parent_thread: Launcher) -> Self {
        Self { pid, status: None, stat: None, _parent_thread: parent_thread }
    }

    /// The processor time that all its threads have used.
    pub fn cpu_time(&self) -> io::Result<Duration> {
        // How Linux numbers the clock of a process; `clock_getcpuclockid` would spend a system call on it.
        let clock = (!self.pid.as_raw_pid() << 3) | 2;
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
    pub fn usage(&mut self) -> io::Result<Usage> {
        let stat = match &self.stat {
            Some(file) => file,
            None => self.stat.insert(File::open(format!("/proc/{}/stat", self.pid))?),
        };
        let mut line = [0; 1024];
        let length = stat.read_at(&mut line, 0)?;
        parse_stat(&line[..length]).ok_or_else(|| io::Error::other("/proc/PID/stat has an unknown format"))
    }

    /// Gives the child this long to end by itself, and kills it if it has not. `None` means that it was killed.
    pub fn finish(&mut self, patience: Duration) -> io::Result<Option<ExitStatus>> {
        if self.status.is_some() {
            return Ok(self.status);
        }
        let handle = process::pidfd_open(self.pid, PidfdFlags::empty())?;
        let patience = Timespec::try_from(patience).ok();
        let ended = retry_on_intr(|| poll(&mut [PollFd::new(&handle, PollFlags::IN)], patience.as_ref()))? > 0;
        self.kill()?;
        Ok(self.status.filter(|_| ended))
    }

    fn kill(&mut self) -> io::Result<()> {
        if self.status.is_none() {
            // An unconfined child may have started others, and may have left its group.
            process::kill_process_group(self.pid, Signal::KILL).ok();
            process::kill_process(self.pid, Signal::KILL)?;
            let ended = retry_on_intr(|| process::waitpid(Some(self.pid), WaitOptions::empty()))?;
            self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
        }
        Ok(())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill().ok();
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
