//! Confines and limits a child process.
//!
//! A [`Sandbox`] is prepared once and then starts any number of children cheaply. Confined or not, a
//! child gets only the environment and descriptors that it is given, has a process group of its own, dumps
//! no core, and dies with this process.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
compile_error!("Espalier runs on x86-64 Linux");

mod child;
mod files;
mod launch;
mod launcher;
mod syscalls;

use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::path::{Path, PathBuf};

pub use child::{Child, Usage};
use files::FileRules;
pub use files::is_system_path;
use launch::{Launch, Restrictions};
use launcher::Launcher;
use syscalls::SyscallFilter;

/// Whether children are kept from the user's files, the network and other processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Confinement {
    #[default]
    Confined,
    Unconfined,
}

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error(
        "this system cannot confine an engine ({0}). It takes Linux 5.13 or later with Landlock and seccomp. \
         Pass --unconfined to run engines with your own rights"
    )]
    Unsupported(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What to start.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    /// An absolute path. The child starts in `/`.
    pub program: &'a Path,
    pub args: &'a [String],
    /// The child's whole environment.
    pub env: &'a [(&'a str, &'a str)],
    /// The child's only descriptors, each with the number that it has there.
    pub descriptors: &'a [(RawFd, BorrowedFd<'a>)],
    /// Open files that the child may open again by name, to read and write. It can write no others.
    pub shared_files: &'a [BorrowedFd<'a>],
}

/// Starts children under one set of rules.
pub struct Sandbox {
    rules: Option<(FileRules, SyscallFilter)>,
    launcher: Launcher,
}

impl Sandbox {
    /// Confined children may read and execute `readable`, beside the system's programs and libraries.
    pub fn new(confinement: Confinement, readable: &[PathBuf]) -> Result<Self, SandboxError> {
        let rules = match confinement {
            Confinement::Confined => Some((FileRules::new(readable)?, SyscallFilter::new())),
            Confinement::Unconfined => None,
        };
        Ok(Self { rules, launcher: Launcher::new()? })
    }

    pub fn spawn(&self, command: Command) -> Result<Child, SandboxError> {
        let restrictions = match &self.rules {
            Some((files, filter)) => {
                Some(Restrictions { ruleset: files.ruleset(command.shared_files)?, filter: filter.clone() })
            }
            None => None,
        };
        let pid = self.launcher.launch(Launch::new(command, restrictions)?)?;
        Ok(Child::new(pid, self.launcher.clone())?)
    }
}
