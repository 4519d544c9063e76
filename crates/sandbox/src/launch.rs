//! The steps between `clone` and `execve`.
//!
//! `std::process::Command` forks as soon as it has a step of its own to run, which copies the page
//! tables of a large fuzzer at every restart of an engine. Here the child borrows our memory, as with
//! `posix_spawn`. So it must not allocate, lock or panic: all that it needs is prepared beforehand.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, iter, ptr};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::syscalls::SyscallFilter;
use crate::{Command, SandboxError, files};

const STACK_BYTES: usize = 64 << 10;

pub(crate) struct Restrictions {
    pub ruleset: OwnedFd,
    pub filter: SyscallFilter,
}

/// Everything that one child needs in order to start.
pub(crate) struct Launch {
    /// The program comes first.
    args: Vec<CString>,
    env: Vec<CString>,
    /// Every source lies above every target, so that putting one in place overwrites no other.
    descriptors: Vec<(RawFd, OwnedFd)>,
    restrictions: Option<Restrictions>,
}

/// The memory through which parent and child talk.
struct Handover {
    launch: Launch,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    parent: Pid,
    confining: bool,
    failure: Option<io::Error>,
}

impl Launch {
    pub(crate) fn new(command: Command, restrictions: Option<Restrictions>) -> io::Result<Self> {
        let args = iter::once(command.program.as_os_str().as_bytes()).chain(command.args.iter().map(String::as_bytes));
        let env = command.env.iter().map(|(name, value)| format!("{name}={value}"));
        let above_targets = command.descriptors.iter().map(|(target, _)| target + 1).max().unwrap_or(0);
        let descriptors = command
            .descriptors
            .iter()
            .map(|&(target, source)| Ok((target, rustix::io::fcntl_dupfd_cloexec(source, above_targets)?)));
        Ok(Self {
            args: args.map(CString::new).collect::<Result<_, _>>()?,
            env: env.map(CString::new).collect::<Result<_, _>>()?,
            descriptors: descriptors.collect::<io::Result<_>>()?,
            restrictions,
        })
    }

    /// The calling thread must have all signals blocked, or one of our handlers could run in the child.
    pub(crate) fn start(self) -> Result<Pid, SandboxError> {
        let pointers = |strings: &[CString]| strings.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
        let (argv, envp) = (pointers(&self.args), pointers(&self.env));
        let mut handover =
            Handover { launch: self, argv, envp, parent: process::getpid(), confining: false, failure: None };
        let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: `CLONE_VFORK` suspends this thread until the child has left our memory, so until then
        // the child is the only user of `stack` and `handover`.
        let pid =
            unsafe { libc::clone(child_main, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut handover).cast()) };
        let pid = Pid::from_raw(checked(pid)?).expect("clone gives the parent a positive id");
        let Some(failure) = handover.failure else { return Ok(pid) };
        process::waitpid(Some(pid), WaitOptions::empty()).map_err(io::Error::from)?;
        Err(if handover.confining { SandboxError::Unsupported(failure.to_string()) } else { failure.into() })
    }
}

extern "C" fn child_main(handover: *mut c_void) -> c_int {
    // SAFETY: `Launch::start` passes its `Handover` and does not touch it while the child runs.
    let handover = unsafe { &mut *handover.cast::<Handover>() };
    let Err(failure) = handover.become_program();
    handover.failure = Some(failure);
    1
}

impl Handover {
    fn become_program(&mut self) -> io::Result<Infallible> {
        detach(self.parent)?;
        reset_signals();
        let inherited_closed = close_on_exec();
        if let Some(Restrictions { ruleset, filter }) = &mut self.launch.restrictions {
            self.confining = true;
            inherited_closed?;
            drop_privileges()?;
            files::enforce(ruleset.as_fd())?;
            filter.enforce()?;
            self.confining = false;
        }
        for (target, source) in &self.launch.descriptors {
            // SAFETY: this changes only the child's own copy of the descriptor table, which Rust uses no more.
            checked(unsafe { libc::dup2(source.as_raw_fd(), *target) })?;
        }
        // SAFETY: both arrays end in a null pointer, and point into strings that `self.launch` owns.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.envp.as_ptr()) };
        Err(io::Error::last_os_error())
    }
}

/// Leaves our folder and the process group that Ctrl-C reaches, and ties the child's life to ours.
fn detach(parent: Pid) -> io::Result<()> {
    process::setpgid(None, None)?;
    process::chdir(c"/")?;
    // A limit of 0 still lets the kernel pipe a core to a crash reporter; 1 is its sign for not doing so.
    let core = process::getrlimit(Resource::Core).maximum.unwrap_or(1).min(1);
    process::setrlimit(Resource::Core, Rlimit { current: Some(core), maximum: Some(core) })?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(parent) {
        return Err(io::Error::from_raw_os_error(libc::ESRCH));
    }
    Ok(())
}

/// With no new privileges, not even root gets its capabilities back from `execve`.
fn drop_privileges() -> io::Result<()> {
    let none = CapabilitySet::empty();
    rustix::thread::set_no_new_privs(true)?;
    Ok(rustix::thread::set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?)
}

/// Withholds the descriptors that we ourselves inherited. It takes Linux 5.11.
fn close_on_exec() -> io::Result<()> {
    // SAFETY: the call takes integers, and closes nothing before `execve`.
    checked(unsafe { libc::syscall(libc::SYS_close_range, 0, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) }).map(drop)
}

fn reset_signals() {
    // Ignoring SIGINT for a moment discards a Ctrl-C that came before the child left our group.
    let defaults = (1..=libc::SIGRTMAX()).map(|signal| (signal, libc::SIG_DFL));
    for (signal, action) in iter::once((libc::SIGINT, libc::SIG_IGN)).chain(defaults) {
        // SAFETY: the child has its own copy of the handlers. The call fails harmlessly for SIGKILL and its like.
        unsafe { libc::signal(signal, action) };
    }
    mask_all_signals(libc::SIG_UNBLOCK);
}

/// Blocks or unblocks every signal for the calling thread.
pub(crate) fn mask_all_signals(how: c_int) {
    let mut all = MaybeUninit::uninit();
    // SAFETY: `sigfillset` initialises the set before it is read.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(how, all.as_ptr(), ptr::null_mut());
    }
}

/// Turns the C library's negative result into the error that `errno` holds.
pub(crate) fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
