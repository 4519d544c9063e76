//! The memory files that carry a script in and its output out.
//!
//! Unlike a pipe, a file never blocks the engine and costs nothing when it is not read. Its offset,
//! which both processes share, is the length of what was written.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, SealFlags};

use super::{PRINTED, SCRIPT, SCRIPT_FILE_BYTES};

const PRINTED_BYTES: usize = 16 << 20;
const TAIL_BYTES: usize = 64 << 10;
const STANDARD_STREAM_BYTES: usize = 1 << 20;

pub(crate) struct Streams {
    null: File,
    script: MemoryFile,
    pub printed: MemoryFile,
    pub stdout: MemoryFile,
    pub stderr: MemoryFile,
}

impl Streams {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self {
            null: File::open("/dev/null")?,
            script: MemoryFile::new("script", SCRIPT_FILE_BYTES)?,
            printed: MemoryFile::new("printed", PRINTED_BYTES)?,
            stdout: MemoryFile::new("stdout", STANDARD_STREAM_BYTES)?,
            stderr: MemoryFile::new("stderr", STANDARD_STREAM_BYTES)?,
        })
    }

    /// Offers a script and forgets the last one's output.
    pub(crate) fn load(&self, source: &str) -> io::Result<()> {
        self.script.file.write_all_at(source.as_bytes(), 0)?;
        [&self.script, &self.printed, &self.stdout, &self.stderr].iter().try_for_each(|it| (&it.file).rewind())
    }

    pub(super) fn descriptors(&self) -> [(RawFd, BorrowedFd<'_>); 5] {
        [
            (libc::STDIN_FILENO, self.null.as_fd()),
            (libc::STDOUT_FILENO, self.stdout.file.as_fd()),
            (libc::STDERR_FILENO, self.stderr.file.as_fd()),
            (SCRIPT, self.script.file.as_fd()),
            (PRINTED, self.printed.file.as_fd()),
        ]
    }
}

/// A file of a fixed size: writes past its end fail.
pub(crate) fn memory_file(name: &str, size: usize) -> io::Result<File> {
    let file = File::from(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    file.set_len(size as u64)?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(file)
}

pub(crate) struct MemoryFile {
    file: File,
    capacity: usize,
}

impl MemoryFile {
    fn new(name: &str, capacity: usize) -> io::Result<Self> {
        Ok(Self { file: memory_file(name, capacity)?, capacity })
    }

    /// What the engine has written since the script was loaded.
    pub(crate) fn text(&self) -> String {
        self.last(self.capacity)
    }

    /// The end of the text: enough for any report of a fault, and quick to search.
    pub(crate) fn tail(&self) -> String {
        self.last(TAIL_BYTES)
    }

    /// A write that does not fit fails as a whole, so a file may be full some way before its end.
    pub(crate) fn is_full(&self) -> bool {
        self.length() + TAIL_BYTES > self.capacity
    }

    fn length(&self) -> usize {
        self.capacity.min((&self.file).stream_position().expect("a memory file has an offset") as usize)
    }

    fn last(&self, limit: usize) -> String {
        let end = self.length();
        let start = end.saturating_sub(limit);
        let mut bytes = vec![0; end - start];
        self.file.read_exact_at(&mut bytes, start as u64).expect("a sealed file keeps its size");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
