//! Which files a confined child may open, as Landlock rules.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

use crate::SandboxError;
use crate::launch::checked;

/// Not all of `/usr`: containers keep projects in `/usr/src`.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/icu",
    "/usr/share/zoneinfo",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/null",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// Older kernels enforce the part that they know, and the system call filter covers the rest.
const LANDLOCK_ABI: ABI = ABI::V6;

pub(crate) struct FileRules {
    readable: Vec<PathBuf>,
}

impl FileRules {
    pub(crate) fn new(readable: &[PathBuf]) -> Result<Self, SandboxError> {
        let system = SYSTEM_PATHS.iter().map(PathBuf::from).filter(|path| path.exists());
        let rules = Self { readable: system.chain(readable.iter().cloned()).collect() };
        rules.ruleset(&[])?;
        Ok(rules)
    }

    /// Each child needs a ruleset of its own, because it adds its folder in `/proc` to it.
    pub(crate) fn ruleset(&self, writable: &[BorrowedFd]) -> Result<OwnedFd, SandboxError> {
        let readable = path_beneath_rules(&self.readable, AccessFs::from_read(LANDLOCK_ABI));
        let writable = writable.iter().map(|file| Ok(PathBeneath::new(file, AccessFs::ReadFile | AccessFs::WriteFile)));
        let build = || -> Result<Option<OwnedFd>, RulesetError> {
            let ruleset = Ruleset::default().handle_access(AccessFs::from_all(LANDLOCK_ABI))?.scope(Scope::Signal)?;
            Ok(ruleset.create()?.add_rules(readable)?.add_rules::<_, _, _, RulesetError>(writable)?.into())
        };
        build()
            .map_err(|error| SandboxError::Unsupported(error.to_string()))?
            .ok_or_else(|| SandboxError::Unsupported("Landlock is not available".into()))
    }
}

/// Puts the calling process under `ruleset`. It does not allocate.
///
/// The process keeps its own folder in `/proc`, where engines and sanitizers look up their stack.
pub(crate) fn enforce(ruleset: BorrowedFd) -> io::Result<()> {
    const RULE_PATH_BENEATH: libc::c_int = 1;
    #[repr(C, packed)]
    struct PathBeneathAttr {
        allowed_access: u64,
        parent_fd: libc::c_int,
    }

    let rule = PathBeneathAttr {
        allowed_access: (AccessFs::ReadFile | AccessFs::ReadDir).bits(),
        parent_fd: rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?.into_raw_fd(),
    };
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: `rule` has the kernel's layout and outlives the call; the other arguments are integers.
    unsafe {
        checked(libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &raw const rule, 0))?;
        checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))?;
    }
    Ok(())
}

/// Whether every confined child may read this path.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_PATHS.iter().any(|system| path.starts_with(system))
}
