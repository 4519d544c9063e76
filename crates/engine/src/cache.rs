//! What is slow to find out about a build, kept in the user's cache folder for all workspaces.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

/// Those that were used last stay.
const KEPT_BUILDS: usize = 32;

/// One file for each build. A cache that is damaged or cannot be written only costs time.
pub struct Cache(Option<PathBuf>);

impl Cache {
    pub fn of(subject: &str) -> Self {
        Self(dirs::cache_dir().map(|folder| folder.join("espalier").join(subject)))
    }

    pub fn read(&self, build_id: &str) -> Option<Vec<u8>> {
        let path = self.0.as_ref()?.join(build_id);
        let file = fs::read(&path).ok()?;
        let _ = File::open(path).and_then(|used| used.set_modified(SystemTime::now()));
        let (sum, bytes) = file.split_first_chunk()?;
        (*sum == checksum(bytes)).then(|| bytes.to_vec())
    }

    pub fn write(&self, build_id: &str, bytes: &[u8]) {
        let _ = self.try_write(build_id, bytes);
    }

    /// Other processes see the whole file or none of it.
    fn try_write(&self, build_id: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.0 else { return Ok(()) };
        fs::create_dir_all(folder)?;
        let mut files: Vec<_> = fs::read_dir(folder)?.flatten().collect();
        files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|it| it.modified()).ok()));
        files.iter().skip(KEPT_BUILDS - 1).for_each(|unused| _ = fs::remove_file(unused.path()));

        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&[&checksum(bytes), bytes].concat())?;
        file.persist(folder.join(build_id))?;
        Ok(())
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh3_64(bytes).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_builds_that_were_used_last_stay() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache(Some(folder.path().into()));
        cache.write("daily", b"map");
        for build in (0..2 * KEPT_BUILDS).map(|number| number.to_string()) {
            cache.write(&build, b"");
            File::open(folder.path().join(build)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), KEPT_BUILDS);
        assert_eq!(cache.read("daily").unwrap(), b"map");
        fs::write(folder.path().join("daily"), "a damaged file").unwrap();
        assert_eq!(cache.read("daily"), None);
    }
}
