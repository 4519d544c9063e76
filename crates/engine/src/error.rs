//! Why an engine cannot be used.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use espalier_sandbox::SandboxError;

use crate::Profile;
use crate::outcome::printable;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("cannot run {}: {cause}", path.display())]
    Shell { path: PathBuf, cause: io::Error },
    #[error("cannot read the code of {}: {cause}", path.display())]
    Code { path: PathBuf, cause: io::Error },
    #[error("cannot use {} as a stock engine: {cause}", path.display())]
    Stock { path: PathBuf, cause: io::Error },
    #[error("there is no profile `{0}`: name a TOML file, or one of {names}", names = Profile::names().join(", "))]
    UnknownProfile(String),
    #[error("cannot use the profile {name}: {cause}")]
    Profile { name: String, cause: String },
    #[error("engine `{engine}` {failure}{}", quote(stderr))]
    Start { engine: String, failure: StartFailure, stderr: String },
    #[error("{} has changed while it was in use. Start again to use the new build", .0.display())]
    Rebuilt(PathBuf),
    #[error("the script has {0} bytes, and an engine takes at most {max}", max = crate::reprl::MAX_SCRIPT_BYTES)]
    ScriptTooLarge(usize),
    #[error("cannot create the coverage map in /dev/shm: {0}")]
    SharedMemory(io::Error),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    #[error("cannot talk to the engine: {0}")]
    Io(#[from] io::Error),
}

const HANDSHAKE_HINT: &str = "It must be a shell built for Fuzzilli. Most need `--reprl`: choose their `--profile`, \
                              or end `engine add` with `-- --reprl`";
const CONFINEMENT_HINT: &str = "A wrapper script, or a shell that reads other files of yours, needs `--unconfined`";

/// How a shell that could be executed failed to become ready.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartFailure {
    #[error("ended before the REPRL handshake ({0}). {HANDSHAKE_HINT}. {CONFINEMENT_HINT}")]
    Exited(ExitStatus),
    #[error("did not answer the REPRL handshake. {HANDSHAKE_HINT}")]
    NoHandshake,
    #[error("did not start its harness. It may not know one of its flags, or be a version that is not supported")]
    NoHarness,
    #[error("needs more memory to start than its limit allows")]
    OutOfMemory,
    #[error("gives no coverage. Build it with `-fsanitize-coverage=trace-pc-guard` and its Fuzzilli support")]
    NoCoverage,
    #[error("reports {0} edges, more than the coverage map holds")]
    TooManyEdges(u32),
    #[error("answered the REPRL handshake, but cannot run a trivial script: it {0}")]
    CannotRun(String),
}

fn quote(stderr: &str) -> String {
    const LINES: usize = 20;
    let lines: Vec<_> = stderr.trim().lines().map(|line| format!("\n  {:.300}", printable(line))).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("\nIts standard error:{}", lines[lines.len().saturating_sub(LINES)..].concat())
}
