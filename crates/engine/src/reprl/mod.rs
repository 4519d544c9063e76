//! REPRL, the protocol of shells built for Fuzzilli: read a script, evaluate it, report, reset, loop.
//!
//! The shell writes `HELO` and we echo it. For each script we write `exec` and its length, and the shell
//! answers with a status of four bytes. Scripts and output travel in memory files, and coverage in the
//! shared memory that `SHM_ID` names.

mod coverage_map;
mod process;
mod streams;

use std::os::fd::RawFd;

pub(crate) use process::{Death, Launch, Process, Reply};
pub(crate) use streams::{Streams, memory_file};

const COMMANDS: RawFd = 100;
const REPLIES: RawFd = 101;
const SCRIPT: RawFd = 102;
const PRINTED: RawFd = 103;
// For an engine with breakpoints.
pub(crate) const TABLE: RawFd = 104;
pub(crate) const PRELOAD: RawFd = 105;
// For any engine.
pub(crate) const STACK_LIBRARY: RawFd = 106;
pub(crate) const LAST_DESCRIPTOR: RawFd = STACK_LIBRARY;

/// JavaScriptCore maps this much of the script's file, and wants a script to be shorter.
const SCRIPT_FILE_BYTES: usize = 16 << 20;
pub(crate) const MAX_SCRIPT_BYTES: usize = SCRIPT_FILE_BYTES - 1;
