//! Finds and reads the files of an import.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::reader::{Reader, Test};
use super::root::{Root, Shelf, is_harness, plain};
use super::skip::{Cause, Skip};
use crate::{Error, Result, Source};

const EXTENSIONS: [&str; 3] = ["js", "mjs", "cjs"];

/// Paths are as the user would write them.
#[derive(Default)]
pub struct Files {
    pub tests: Vec<(String, Test)>,
    pub skipped: Vec<(String, Skip)>,
    /// How many are harness, fixtures, or included by a test.
    pub helpers: u64,
}

pub fn read_all(paths: &[PathBuf], root: Option<&Path>) -> Result<Files> {
    let canonical = |path: &Path| path.canonicalize().map_err(Error::at(path));
    let root = root.map(canonical).transpose()?.map(Root);
    if let Some(Root(root)) = root.as_ref().filter(|root| !root.0.is_dir()) {
        return Err(Error::at(root)(io::ErrorKind::NotADirectory.into()));
    }
    let mut files = Files::default();
    let mut readers = HashMap::new();
    for path in paths {
        let found = canonical(path)?;
        let root = root.clone().unwrap_or_else(|| Root::around(&found));
        let reader = readers.entry(root.clone()).or_insert_with(|| Reader::new(Shelf::Folder(root)));
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if is_wanted(&entry) => files.add(entry, reader),
                Ok(_) => {}
                Err(error) => files.skipped.push((error.path().unwrap_or(path).display().to_string(), error.into())),
            }
        }
    }
    files.set_included_aside();
    files.skipped.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(files)
}

/// Of two files with one name, the later is what others include.
pub fn read_uploaded(uploaded: Vec<Source>) -> Files {
    let name_of = |file: &Source| plain(Path::new(&file.name));
    let texts: HashMap<_, _> = uploaded.iter().map(|file| (name_of(file), file.text.clone())).collect();
    let names: HashSet<_> = texts.keys().cloned().collect();
    let (mut files, mut reader) = (Files::default(), Reader::new(Shelf::Uploaded(texts)));
    for file in uploaded {
        let name = name_of(&file);
        if is_harness(&name, |other| names.contains(other)) {
            files.helpers += 1;
        } else {
            files.push(file.name, reader.read_text(&name, &file.text));
        }
    }
    files.set_included_aside();
    files
}

/// A file that the user names is taken whatever it is called.
fn is_wanted(entry: &DirEntry) -> bool {
    !entry.file_type().is_dir() && (entry.depth() == 0 || is_javascript(entry.path()))
}

pub(crate) fn is_javascript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Each file that is named, and the JavaScript in each folder, as it is.
pub fn read_plain(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| Error::at(path)(error.into()))?;
            if is_wanted(&entry) && entry.file_type().is_file() {
                sources.push(Source::read(entry.path())?);
            }
        }
    }
    Ok(sources)
}

impl Files {
    fn add(&mut self, entry: DirEntry, reader: &mut Reader) {
        let test = match entry.path().canonicalize() {
            // Opening a named pipe would wait for ever.
            _ if !entry.file_type().is_file() => Err(Skip::new(Cause::Unreadable, "it is not a regular file")),
            Ok(file) if is_harness(&file, Path::exists) => return self.helpers += 1,
            Ok(file) => reader.read(&file),
            Err(error) => Err(Skip::new(Cause::Unreadable, error)),
        };
        self.push(entry.path().display().to_string(), test);
    }

    fn push(&mut self, path: String, test: Result<Test, Skip>) {
        match test {
            Ok(test) => self.tests.push((path, test)),
            Err(skip) => self.skipped.push((path, skip)),
        }
    }

    fn set_included_aside(&mut self) {
        let included: HashSet<PathBuf> = self.tests.iter().flat_map(|(_, test)| &test.includes).cloned().collect();
        self.helpers += self.tests.extract_if(.., |(_, test)| included.contains(&test.file)).count() as u64;
    }
}
