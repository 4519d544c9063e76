//! How a script ended, and what makes two crashes the same.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::Profile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Ok,
    /// An uncaught exception, a syntax error included, or an exit with a status other than 0.
    Threw,
    TimedOut,
    OutOfMemory,
    Crashed(Crash),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    /// One printable line that is the same for each occurrence of a fault.
    pub signature: String,
    /// `SIGSEGV` and so on. Absent where the engine reported a fault and then exited.
    pub signal: Option<&'static str>,
    /// Its last 64 KiB, as the engine wrote them: untrusted text.
    pub stderr: String,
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

const MAX_SIGNATURE_CHARS: usize = 200;

/// What differs between two runs or two builds with the same fault, and what to put in its place.
static NOISE: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        // Folders.
        (r"(^|[\s(])(?:[\w.+-]*/)+([\w.+-]+(?:\.(?:c|cc|cpp|h|hpp|rs|tq)\b|\+0x))", "$1$2"),
        // Line and column numbers.
        (r"(\.(?:c|cc|cpp|h|hpp|rs|tq))(?::\d+)+", "$1"),
        // Addresses, but not offsets into a binary, which are all that an unsymbolised report has.
        (r"(^|[^+])0x[0-9a-fA-F]{5,}", "${1}0x_"),
        // Process ids, the operands of V8's comparisons, and build ids.
        (r"==\d+==|\s*\([^()]* vs\. .*\)|\s*\(BuildId: \w+\)", ""),
        (r"\s+", " "),
    ]
    .map(|(pattern, replacement)| (Regex::new(pattern).expect("the pattern is valid"), replacement))
});

impl Outcome {
    /// Judges an engine that ended while it ran a script. No status means that it had to be killed.
    pub(crate) fn of_exit(status: Option<ExitStatus>, stderr: String, profile: &Profile) -> Self {
        let number = status.and_then(|status| status.signal());
        // SIGKILL is how the kernel ends a process when the machine is out of memory.
        if number == Some(libc::SIGKILL) || profile.out_of_memory_patterns.iter().any(|it| it.0.is_match(&stderr)) {
            return Self::OutOfMemory;
        }
        if status.is_some_and(|status| status.success()) {
            return Self::Ok;
        }
        let signal = FAULTS.iter().find(|(fault, _)| Some(*fault) == number).map(|(_, name)| *name);
        match reported_fault(&stderr, profile).or(signal.map(String::from)) {
            Some(signature) => Self::Crashed(Crash { signature, signal, stderr }),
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

/// The signature from the first of the profile's patterns that matches: its groups, or else all of it.
pub(crate) fn reported_fault(stderr: &str, profile: &Profile) -> Option<String> {
    let found = profile.crash_patterns.iter().find_map(|pattern| pattern.0.captures_iter(stderr).last())?;
    let groups: Vec<_> = found
        .iter()
        .skip(usize::from(found.len() > 1))
        .flatten()
        .map(|it| it.as_str())
        .filter(|it| !it.is_empty())
        .collect();
    let text = NOISE.iter().fold(groups.join(": "), |text, (noise, with)| noise.replace_all(&text, *with).into_owned());
    Some(printable(text.trim()).chars().take(MAX_SIGNATURE_CHARS).collect())
}

/// Keeps an engine's output from steering a terminal.
pub(crate) fn printable(line: &str) -> String {
    line.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
