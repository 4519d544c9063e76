//! How a script ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::{Crash, Engine};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Ok,
    /// An uncaught exception, a syntax error included, or an exit with a status other than 0.
    Threw,
    TimedOut,
    OutOfMemory,
    Crashed(Crash),
}

/// The signals that a process brings on itself. Any other was sent to it.
const FAULTS: [(i32, &str); 7] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGSYS, "SIGSYS"),
];

impl Outcome {
    /// Judges an engine that ended while it ran a script. No status means that it had to be killed.
    pub(crate) fn of_exit(status: Option<ExitStatus>, stderr: &str, engine: &Engine) -> Self {
        let profile = engine.profile();
        let number = status.and_then(|status| status.signal());
        // SIGKILL is how the kernel ends a process when the machine is out of memory.
        if number == Some(libc::SIGKILL) || profile.out_of_memory_patterns.iter().any(|it| it.0.is_match(stderr)) {
            return Self::OutOfMemory;
        }
        if status.is_some_and(|status| status.success()) {
            return Self::Ok;
        }
        let signal = FAULTS.iter().find(|(fault, _)| Some(*fault) == number).map(|(_, name)| *name);
        match Crash::read(stderr, signal, engine) {
            Some(crash) => Self::Crashed(crash),
            None if status.is_none() => Self::TimedOut,
            None => Self::Threw,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ok => formatter.write_str("ended normally"),
            Self::Threw => formatter.write_str("threw"),
            Self::TimedOut => formatter.write_str("timed out"),
            Self::OutOfMemory => formatter.write_str("ran out of memory"),
            Self::Crashed(crash) => write!(formatter, "crashed with {}", crash.signature),
        }
    }
}

/// Keeps an engine's output from steering a terminal.
pub(crate) fn printable(line: &str) -> String {
    line.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
