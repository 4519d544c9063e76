//! The folder beyond which no include or load may reach.

use std::path::{Path, PathBuf};

use super::skip::{Cause, Skip};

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
    pub fn resolve(&self, file: &Path, name: &str) -> Result<PathBuf, Skip> {
        let between = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.0));
        // V8's tests name files from the top of its checkout, of which the root may be only a part.
        let spellings = [Some(name), name.strip_prefix("test/"), name.strip_prefix("test/mjsunit/")];
        let mut cause = Cause::MissingInclude;
        for folder in between.chain([self.0.as_path()]) {
            for found in spellings.iter().flatten().filter_map(|name| folder.join(name).canonicalize().ok()) {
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

/// Whether a file belongs to a suite's own machinery, and is no test.
pub fn is_harness(file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1);
    file.ends_with("mjsunit.js")
        || file.file_name().is_some_and(|name| name.to_string_lossy().contains("_FIXTURE"))
        || folders.any(|folder| folder.ends_with("harness") && folder.join("assert.js").exists())
}
