//! A folder of the batches that the server has yet to store, one file for each.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Batch;
use crate::message::PORTION_BYTES;

/// A worker stops fuzzing while its spool holds more.
const LIMIT_BYTES: u64 = 1 << 30;

pub struct Spool {
    pub folder: PathBuf,
    /// Which of the folders it is, from 1.
    pub slot: u32,
    /// The folder, locked.
    handle: File,
    /// The size of each batch, by its number.
    sizes: BTreeMap<u64, u64>,
    bytes: u64,
    next: u64,
}

impl Spool {
    /// Takes the first folder in `parent` that no other worker has, with all that is in it.
    pub fn open(parent: &Path) -> io::Result<Self> {
        let mut slot = 0;
        let (folder, handle) = loop {
            slot += 1;
            let folder = parent.join(slot.to_string());
            fs::create_dir_all(&folder)?;
            let handle = File::open(&folder)?;
            match handle.try_lock() {
                Ok(()) => break (folder, handle),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        };
        let mut sizes = BTreeMap::new();
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if let Some(number) = entry.file_name().to_str().and_then(|name| name.strip_suffix(".json")?.parse().ok()) {
                sizes.insert(number, entry.metadata()?.len());
            }
        }
        let next = sizes.keys().last().map_or(1, |last| last + 1);
        Ok(Self { folder, slot, handle, bytes: sizes.values().sum(), sizes, next })
    }

    pub fn batches(&self) -> u64 {
        self.sizes.len() as u64
    }

    pub fn is_full(&self) -> bool {
        self.bytes > LIMIT_BYTES
    }

    /// Gives the batch its number. It is on disk when this returns, and never there in part.
    pub fn push(&mut self, batch: Batch) -> io::Result<()> {
        let (bytes, draft) = (serde_json::to_vec(&Batch { number: self.next, ..batch })?, self.folder.join("draft"));
        let mut file = File::create(&draft)?;
        file.write_all(&bytes)?;
        file.sync_data()?;
        fs::rename(draft, self.path(self.next))?;
        self.handle.sync_all()?;
        self.sizes.insert(self.next, bytes.len() as u64);
        (self.bytes, self.next) = (self.bytes + bytes.len() as u64, self.next + 1);
        Ok(())
    }

    /// As many as fit in one report. It tells of each that cannot be read, and sets that aside.
    pub fn oldest(&mut self, mut tell: impl FnMut(String)) -> io::Result<Vec<Batch>> {
        let (mut batches, mut total, mut from) = (Vec::new(), 0, 0);
        while total < PORTION_BYTES as u64
            && let Some((&number, &size)) = self.sizes.range(from..).next()
        {
            match serde_json::from_slice(&fs::read(self.path(number))?) {
                Ok(batch) => batches.push(Batch { number, ..batch }),
                Err(error) => tell(format!("cannot read {}: {error}", self.set_aside(number)?.display())),
            }
            (total, from) = (total + size, number + 1);
        }
        Ok(batches)
    }

    pub fn remove(&mut self, number: u64) -> io::Result<()> {
        self.forget(number);
        fs::remove_file(self.path(number))
    }

    /// Keeps it for the machine's owner, out of the way of the others.
    pub fn set_aside(&mut self, number: u64) -> io::Result<PathBuf> {
        self.forget(number);
        let aside = self.folder.join(format!("{number}-{:08x}.refused", fastrand::u32(..)));
        fs::rename(self.path(number), &aside).map(|()| aside)
    }

    fn forget(&mut self, number: u64) {
        self.bytes -= self.sizes.remove(&number).unwrap_or(0);
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_worker_takes_over_and_sets_a_damaged_batch_aside() {
        let parent = tempfile::tempdir().unwrap();
        let batch = Batch { session: "s".into(), number: 0, build: "b".into(), events: Vec::new() };
        let mut first = Spool::open(parent.path()).unwrap();
        (0..12).for_each(|_| first.push(batch.clone()).unwrap());
        (1..9).for_each(|number| first.remove(number).unwrap());
        fs::write(first.path(11), "{").unwrap();
        assert_eq!(Spool::open(parent.path()).unwrap().batches(), 0);
        drop(first);

        let (mut next, mut told) = (Spool::open(parent.path()).unwrap(), Vec::new());
        next.push(batch).unwrap();
        let numbers: Vec<_> = next.oldest(|line| told.push(line)).unwrap().iter().map(|batch| batch.number).collect();
        assert_eq!((numbers, next.batches(), told.len()), (vec![9, 10, 12, 13], 4, 1));
    }
}
