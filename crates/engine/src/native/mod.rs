//! An engine's machine code: where its edges are, and what they are called in its source.

mod blocks;
mod elf;
mod marks;
mod source_map;
mod symbols;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use blocks::BLOCKS_VERSION;
pub(crate) use elf::{Binary, loaded_libraries};
pub use source_map::{Detail, SourceMap};
pub use symbols::Place;
pub(crate) use symbols::{Frame, Symbols};

use crate::Cache;
use crate::profile::Stock;

/// The file that holds the engine proper, with the places in it that stand for edges.
pub(crate) struct Code {
    binary: Binary,
    /// As the loader names it. `None` for the executable.
    pub library: Option<PathBuf>,
    /// Ascending.
    pub addresses: Vec<u32>,
    /// The edge at each address. A compiler may have copied an edge to several.
    pub edges: Vec<u32>,
}

impl Code {
    /// Of an engine without instrumentation. Each basic block is an edge.
    pub(crate) fn stock(executable: &Path, stock: &Stock, build_id: &str) -> io::Result<Self> {
        let library = loaded_libraries(executable)?.into_iter().find(|library| stock.is_engine_library(library));
        let binary = Binary::open(library.as_deref().unwrap_or(executable))?;
        let addresses = cached_blocks(&binary, stock, build_id)?;
        if addresses.is_empty() {
            return Err(io::Error::other(
                "it has neither symbols nor unwind tables that tell where its functions are. Use a build that \
                 was not stripped of both, or one built for Fuzzilli",
            ));
        }
        Ok(Self { binary, library, edges: (1..=addresses.len() as u32).collect(), addresses })
    }

    /// Of an engine that marks its own edges.
    pub(crate) fn instrumented(executable: &Path) -> io::Result<Self> {
        let mut best = (Binary::open(executable)?, None);
        for library in loaded_libraries(executable)? {
            let binary = Binary::open(&library)?;
            if marks::guard_count(&binary)? > marks::guard_count(&best.0)? {
                best = (binary, Some(library));
            }
        }
        Self::marked(best.0, best.1)
    }

    /// Of the built-in engine.
    pub(crate) fn builtin(executable: &Path) -> io::Result<Self> {
        Self::marked(Binary::open(executable)?, None)
    }

    fn marked(binary: Binary, library: Option<PathBuf>) -> io::Result<Self> {
        let (addresses, edges): (Vec<_>, _) = marks::find(&binary)?.into_iter().unzip();
        if addresses.is_empty() {
            return Err(io::Error::other(
                "its edges cannot be found in its code, so they can be counted but not named. That takes a \
                 build with `-fsanitize-coverage=trace-pc-guard`, and symbols or unwind tables",
            ));
        }
        Ok(Self { binary, library, addresses, edges })
    }
}

fn cached_blocks(binary: &Binary, stock: &Stock, build_id: &str) -> io::Result<Vec<u32>> {
    let cache = Cache::of("blocks");
    if let Some(bytes) = cache.read(build_id) {
        return Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect());
    }
    let blocks = blocks::find(binary, stock)?;
    cache.write(build_id, &blocks.iter().flat_map(|address| address.to_le_bytes()).collect::<Vec<_>>());
    Ok(blocks)
}
