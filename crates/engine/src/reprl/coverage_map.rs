//! The shared memory in which an engine marks its edges: their count as a `u32`, then a bit for each.

use std::fs::{self, File};
use std::io;
use std::sync::Once;

use memmap2::MmapMut;
use rustix::fs::FallocateFlags;
use tempfile::NamedTempFile;

use crate::EdgeSet;

const FOLDER: &str = "/dev/shm";
const PREFIX: &str = "espalier-";
const MAP_BYTES: usize = 2 << 20;
const HEADER_BYTES: usize = size_of::<u32>();
const WORD_BYTES: usize = size_of::<u64>();

pub(super) struct CoverageMap {
    memory: MmapMut,
}

impl CoverageMap {
    /// The engine opens the file by name. Drop it once that has happened, and nothing is left to clean up.
    pub(super) fn create() -> io::Result<(Self, NamedTempFile)> {
        static SWEEP: Once = Once::new();
        SWEEP.call_once(remove_abandoned);

        let file = tempfile::Builder::new().prefix(PREFIX).rand_bytes(12).tempfile_in(FOLDER)?;
        file.as_file().lock()?;
        file.as_file().set_len(MAP_BYTES as u64)?;
        // On a full file system this is an error, where touching the page would be a SIGBUS.
        rustix::fs::fallocate(&file, FallocateFlags::empty(), 0, HEADER_BYTES as u64)?;
        // SAFETY: only the engine shares the file, and a confined one cannot shorten it. Its threads may set
        // bits at any time, but every value is valid, and each is copied out once before it is used.
        let memory = unsafe { MmapMut::map_mut(file.as_file())? };
        Ok((Self { memory }, file))
    }

    /// As the engine states it, so not to be trusted.
    pub(super) fn edge_count(&self) -> u32 {
        u32::from_ne_bytes(*self.memory.first_chunk().expect("the map has a header"))
    }

    /// Backs the bits of this many edges with memory. `None` where they do not fit.
    pub(super) fn into_bitmap(self, edge_count: u32, file: &File) -> io::Result<Option<Bitmap>> {
        let end = HEADER_BYTES + (edge_count as usize / 8 + 1).next_multiple_of(WORD_BYTES);
        if end > MAP_BYTES {
            return Ok(None);
        }
        rustix::fs::fallocate(file, FallocateFlags::empty(), 0, end as u64)?;
        Ok(Some(Bitmap { memory: self.memory, end }))
    }
}

/// The part of the map that an engine uses.
pub(super) struct Bitmap {
    memory: MmapMut,
    end: usize,
}

impl Bitmap {
    pub(super) fn clear(&mut self) {
        self.memory[HEADER_BYTES..self.end].fill(0);
    }

    pub(super) fn copy_to(&self, edges: &mut EdgeSet) {
        edges.load(self.memory[HEADER_BYTES..self.end].as_chunks().0);
    }
}

/// Removes the maps of processes that were killed while an engine was starting. A living owner locks its
/// map before it gives it a size.
fn remove_abandoned() {
    let maps = fs::read_dir(FOLDER).into_iter().flatten().flatten().filter(|entry| {
        entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|file| file.is_file() && file.len() == MAP_BYTES as u64)
    });
    for path in maps.map(|entry| entry.path()) {
        if File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(path).ok();
        }
    }
}
