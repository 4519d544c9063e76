//! The folder beyond which no include or load may reach.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::skip::{Cause, Skip};
use crate::source;

/// What shows that a folder is the top of a suite, the surest first.
const LANDMARKS: [&str; 4] = ["harness/assert.js", "harness/sta.js", "test/mjsunit", "mjsunit.js"];

/// All paths here are canonical.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Root(pub PathBuf);

impl Root {
    /// The suite that holds this file or folder, or else the folder itself.
    pub fn around(path: &Path) -> Self {
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path);
        let suite = LANDMARKS.iter().find_map(|landmark| folder.ancestors().find(|top| top.join(landmark).exists()));
        Self(suite.unwrap_or(folder).to_owned())
    }

    /// Finds what `file` names, from its own folder or one above it.
    fn resolve(&self, file: &Path, name: &str) -> Result<PathBuf, Skip> {
        let between = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.0));
        let mut cause = Cause::MissingInclude;
        for folder in between.chain([self.0.as_path()]) {
            for found in spellings(name).filter_map(|name| folder.join(name).canonicalize().ok()) {
                if !found.starts_with(&self.0) {
                    cause = Cause::IncludeOutsideRoot;
                } else if found.is_file() {
                    return Ok(found);
                }
            }
        }
        Err(Skip::new(cause, format!("{name} is not under {}; --root sets that folder", self.0.display())))
    }
}

/// Where a test and what it includes are read from.
pub enum Shelf {
    Folder(Root),
    /// Texts by their [`plain`] names.
    Uploaded(HashMap<PathBuf, String>),
}

impl Shelf {
    pub fn read(&self, file: &Path) -> Result<String, Skip> {
        match self {
            Self::Folder(_) => Ok(source::read(file)?),
            Self::Uploaded(texts) => Ok(texts[file].clone()),
        }
    }

    /// Finds what `file` names.
    pub fn resolve(&self, file: &Path, name: &str) -> Result<PathBuf, Skip> {
        let texts = match self {
            Self::Folder(root) => return root.resolve(file, name),
            Self::Uploaded(texts) => texts,
        };
        // A browser sends single files without their folders.
        let spellings = spellings(name).chain(name.rsplit('/').next());
        let mut candidates =
            spellings.flat_map(|name| file.ancestors().skip(1).map(move |folder| plain(&folder.join(name))));
        let found = candidates.find(|candidate| texts.contains_key(candidate));
        found.ok_or_else(|| Skip::new(Cause::MissingInclude, format!("{name} is not among the uploaded files")))
    }
}

/// A name without a root, `.` or `..`.
pub fn plain(name: &Path) -> PathBuf {
    name.components().fold(PathBuf::new(), |mut plain, component| {
        match component {
            Component::Normal(part) => plain.push(part),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
        plain
    })
}

/// V8's tests name files from the top of its checkout, of which the root may be only a part.
fn spellings(name: &str) -> impl Iterator<Item = &str> {
    ["", "test/", "test/mjsunit/"].into_iter().filter_map(|top| name.strip_prefix(top))
}

/// Whether a file belongs to a suite's own machinery, and is no test.
pub fn is_harness(file: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let mut folders = file.ancestors().skip(1);
    file.ends_with("mjsunit.js")
        || file.file_name().is_some_and(|name| name.to_string_lossy().contains("_FIXTURE"))
        || folders.any(|folder| folder.ends_with("harness") && exists(&folder.join("assert.js")))
}
