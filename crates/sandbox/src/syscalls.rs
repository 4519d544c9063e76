//! Which system calls a confined child may make, as a seccomp filter.
//!
//! Whatever is not listed fails with `ENOSYS`, so that libraries fall back as they do on an old kernel.
//! Notably absent: sockets, new processes, `ptrace`, `io_uring`, and every way to change a file's mode,
//! owner, times, length or name.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule, TargetArch,
};

#[rustfmt::skip]
const ALWAYS_ALLOWED: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup2,
    SYS_dup3, SYS_pipe, SYS_pipe2, SYS_eventfd2, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_wait, SYS_epoll_pwait, SYS_timerfd_create, SYS_timerfd_settime,
    // Looking up files. Landlock decides which can be opened or executed.
    SYS_stat, SYS_lstat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_access, SYS_faccessat,
    SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_execve,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync, SYS_membarrier,
    SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Threads.
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_arch_prctl, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getpriority, SYS_getcpu, SYS_exit, SYS_exit_group,
    // Signals and time.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall, SYS_pause, SYS_alarm, SYS_setitimer, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_time, SYS_times,
    // Facts about itself and the machine.
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgrp, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_capget,
    SYS_getrlimit, SYS_setrlimit, SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getrandom,
];

/// Stands for the child's process id, which is not known when the filter is compiled.
const OWN_PID: c_int = 0x7ead_beef;

/// Calls that are allowed when the argument at this index has one of these values.
const ALLOWED_VALUES: &[(c_long, u8, &[c_int])] = &[
    (SYS_kill, 0, &[OWN_PID]),
    (SYS_tkill, 0, &[OWN_PID]),
    (SYS_tgkill, 0, &[OWN_PID]),
    (SYS_prlimit64, 0, &[0, OWN_PID]),
    // Not `PR_SET_PDEATHSIG`, with which a child could outlive us.
    (SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_GET_DUMPABLE]),
    // Not `F_SETOWN`, which sends signals, nor locks and leases, which block other processes.
    (SYS_fcntl, 1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL]),
    (SYS_ioctl, 1, &[TCGETS as c_int, FIONREAD as c_int, FIONBIO as c_int, FIOCLEX as c_int]),
];

/// Calls that are allowed when, in the argument at this index, this flag is set or is clear.
const ALLOWED_FLAGS: &[(c_long, u8, c_int, bool)] = &[
    (SYS_clone, 0, CLONE_THREAD, true),
    // Before Linux 6.2, Landlock lets a file that may be read be truncated.
    (SYS_open, 1, O_TRUNC, false),
    (SYS_openat, 2, O_TRUNC, false),
];

#[derive(Clone)]
pub(crate) struct SyscallFilter(BpfProgram);

impl SyscallFilter {
    pub(crate) fn new() -> Self {
        Self(compile().expect("the tables above are a valid filter"))
    }

    /// Puts the calling process under the filter. It does not allocate.
    pub(crate) fn enforce(&mut self) -> io::Result<()> {
        let pid = rustix::process::getpid().as_raw_pid();
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PID as u32) {
            instruction.k = pid as u32;
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

fn compile() -> Result<BpfProgram, seccompiler::BackendError> {
    let rule = |index, comparison, value: c_int| {
        SeccompRule::new(vec![SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value as u64)?])
    };
    let mut rules: BTreeMap<_, _> = ALWAYS_ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    for &(call, index, values) in ALLOWED_VALUES {
        rules.insert(call, values.iter().map(|&value| rule(index, SeccompCmpOp::Eq, value)).collect::<Result<_, _>>()?);
    }
    for &(call, index, flag, set) in ALLOWED_FLAGS {
        rules.insert(call, vec![rule(index, SeccompCmpOp::MaskedEq(flag as u64), if set { flag } else { 0 })?]);
    }
    SeccompFilter::new(rules, SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow, TargetArch::x86_64)?.try_into()
}
