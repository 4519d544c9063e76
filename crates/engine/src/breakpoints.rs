//! The fuzzer's side of the breakpoints that `preload/breakpoints.c` puts into an engine.
//!
//! Both sides share one memory file, which outlives each process: a header, each block's address, the log of
//! the blocks that the present script has hit, and a byte for each block that says whether to arm it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::native::Code;
use crate::reprl::{PRELOAD, TABLE, memory_file};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

// The header's offsets. The first three fields are the present script's, and are zero before it.
const LOG_LENGTH: u64 = 0;
/// When it started, moved forward by what its traps have cost. In nanoseconds, on the monotonic clock.
const CLOCK_START: u64 = 8;
/// The nanoseconds spent on traps and on arming.
const OVERHEAD: u64 = 16;
const COUNT: u64 = 24;
/// The library looks at every block's byte again when this changes.
const GENERATION: u64 = 28;
const ADDRESSES: u64 = 32;

// A block's byte starts at 0, and counts the times that only the harness has hit it.
const PINNED: u8 = 0xfe;
const MUTED: u8 = u8::MAX;

pub(crate) struct Breakpoints {
    code: Arc<Code>,
    table: File,
    library: File,
    generation: u32,
}

impl Breakpoints {
    pub(crate) fn new(code: Arc<Code>) -> io::Result<Self> {
        let count = code.addresses.len();
        let library = memory_file("preload", LIBRARY.len())?;
        library.write_all_at(LIBRARY, 0)?;
        let table = memory_file("blocks", ADDRESSES as usize + count * 9)?;
        let addresses: Vec<_> = code.addresses.iter().flat_map(|address| address.to_ne_bytes()).collect();
        table.write_all_at(&addresses, ADDRESSES)?;
        table.write_all_at(&(count as u32).to_ne_bytes(), COUNT)?;
        let mut breakpoints = Self { code, table, library, generation: 0 };
        breakpoints.rearm()?;
        Ok(breakpoints)
    }

    pub(crate) fn count(&self) -> u32 {
        self.code.addresses.len() as u32
    }

    pub(crate) fn descriptors(&self) -> [(RawFd, BorrowedFd<'_>); 2] {
        [(TABLE, self.table.as_fd()), (PRELOAD, self.library.as_fd())]
    }

    /// Lays what the library needs over a profile's environment.
    pub(crate) fn extend_env(&self, env: &mut BTreeMap<String, String>) {
        env.entry("LD_PRELOAD".into()).or_default().insert_str(0, &format!("/proc/self/fd/{PRELOAD} "));
        env.extend(self.code.library.iter().map(|path| ("ESPALIER_LIBRARY".into(), path.display().to_string())));
    }

    /// Forgets the last script.
    pub(crate) fn reset(&self) -> io::Result<()> {
        self.table.write_all_at(&[0; COUNT as usize], LOG_LENGTH)
    }

    /// The edges that the script has hit, in order. One may be there more than once.
    pub(crate) fn hits(&self) -> io::Result<impl Iterator<Item = u32>> {
        let length = self.field(LOG_LENGTH)?.min(self.count().into()) as usize;
        let mut log = vec![[0; 4]; length];
        self.table.read_exact_at(log.as_flattened_mut(), ADDRESSES + u64::from(self.count()) * 4)?;
        Ok(log.into_iter().filter_map(|block| self.code.edges.get(u32::from_ne_bytes(block) as usize).copied()))
    }

    /// How long the script itself has been running: not its harness, and not its traps.
    pub(crate) fn script_time(&self) -> io::Result<Duration> {
        let now = Duration::try_from(clock_gettime(ClockId::Monotonic)).map_err(io::Error::other)?;
        Ok(match self.field(CLOCK_START)? {
            0 => Duration::ZERO,
            start => now.saturating_sub(Duration::from_nanos(start)),
        })
    }

    pub(crate) fn overhead(&self) -> io::Result<Duration> {
        self.field(OVERHEAD).map(Duration::from_nanos)
    }

    /// Of a stock engine, whose edges are its blocks.
    pub(crate) fn set_muted(&mut self, edges: impl IntoIterator<Item = u32>, muted: bool) -> io::Result<()> {
        for edge in edges.into_iter().filter(|edge| (1..=self.count()).contains(edge)) {
            self.table.write_all_at(&[if muted { MUTED } else { PINNED }], self.switches() + u64::from(edge - 1))?;
        }
        if muted { Ok(()) } else { self.rearm() }
    }

    pub(crate) fn mute_all(&self) -> io::Result<()> {
        self.table.write_all_at(&vec![MUTED; self.count() as usize], self.switches())
    }

    fn rearm(&mut self) -> io::Result<()> {
        self.generation += 1;
        self.table.write_all_at(&self.generation.to_ne_bytes(), GENERATION)
    }

    fn switches(&self) -> u64 {
        ADDRESSES + u64::from(self.count()) * 8
    }

    fn field(&self, offset: u64) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.table.read_exact_at(&mut bytes, offset).map(|()| u64::from_ne_bytes(bytes))
    }
}
