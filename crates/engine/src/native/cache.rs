//! Keeps each build's block map in the user's cache folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

/// The cached map of this build, or else the one that `find` gives. A cache that is damaged or cannot be
/// written only costs time.
pub(super) fn blocks(build_id: &str, find: impl FnOnce() -> io::Result<Vec<u32>>) -> io::Result<Vec<u32>> {
    let Some(folder) = folder() else { return find() };
    if let Some(blocks) = read(&folder.join(build_id)) {
        return Ok(blocks);
    }
    let blocks = find()?;
    write(&folder, build_id, &blocks).ok();
    Ok(blocks)
}

fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("espalier/blocks"))
}

fn read(path: &Path) -> Option<Vec<u32>> {
    let file = fs::read(path).ok()?;
    let (sum, bytes) = file.split_first_chunk()?;
    (*sum == checksum(bytes)).then(|| bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn write(folder: &Path, name: &str, blocks: &[u32]) -> io::Result<()> {
    let bytes: Vec<_> = blocks.iter().flat_map(|address| address.to_le_bytes()).collect();
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&[&checksum(&bytes), bytes.as_slice()].concat())?;
    file.persist(folder.join(name))?;
    Ok(())
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh3_64(bytes).to_le_bytes()
}
