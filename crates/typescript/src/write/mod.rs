//! Writes cases as tests, adding to the files of earlier runs and never touching one that was edited.

mod claims;
mod file;
mod framework;
mod spell;
mod test;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use file::{HELPERS, Suite};
pub use framework::Framework;
use serde::{Deserialize, Serialize};
use spell::Import;
pub use test::{show_call, show_outcome};

use crate::case::{Case, fingerprint};
use crate::catalog::Api;
use crate::files;
use crate::node::Draft;
use crate::project::Project;

const MANIFEST: &str = "espalier.json";
const UNCHECKED: &str = "// @ts-nocheck: this file is the same under all compiler options\n";

/// What earlier runs wrote in a folder.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    framework: Framework,
    files: BTreeMap<String, Written>,
}

#[derive(Default, Serialize, Deserialize)]
struct Written {
    fingerprint: String,
    /// The length of its imports.
    head: usize,
    imports: BTreeSet<Import>,
    cases: BTreeSet<String>,
}

/// New tests for one file.
struct Update<'a> {
    name: String,
    old: String,
    addition: file::Addition,
    cases: Vec<(&'a Api, &'a Case)>,
}

impl Manifest {
    pub fn read(folder: &Path, framework: Framework) -> Result<Self> {
        let mut manifest =
            files::read_json(&folder.join(MANIFEST))?.unwrap_or(Self { framework, files: BTreeMap::new() });
        manifest.files.retain(|name, _| folder.join(name).exists());
        ensure!(
            manifest.framework == framework || manifest.files.is_empty(),
            "{} has tests for {:?}. Choose another folder with --out",
            folder.display(),
            manifest.framework
        );
        Ok(Self { framework, ..manifest })
    }

    /// Writes the cases that have no test yet, and gives the files that changed.
    pub fn write(mut self, project: &Project, folder: &Path, cases: &[Case]) -> Result<Vec<PathBuf>> {
        let suite = Suite { project, framework: self.framework, folder };
        let done: BTreeSet<&String> = self.files.values().flat_map(|file| &file.cases).collect();
        let mut by_source = BTreeMap::<&str, Vec<(&Api, &Case)>>::new();
        for case in cases.iter().filter(|case| !done.contains(&case.id())) {
            if let Some(api) = project.catalog.api(&case.call.api) {
                by_source.entry(&api.source).or_default().push((api, case));
            }
        }
        let mut updates: Vec<Update> = Vec::new();
        for (source, cases) in by_source {
            let (name, old) = self.free_file(project, folder, source, &updates);
            let addition = suite.addition(&cases, &self.files.entry(name.clone()).or_default().imports);
            updates.push(Update { name, old, addition, cases });
        }
        // First, since the tests are checked with them.
        for helper in HELPERS {
            let mut imports = updates.iter().flat_map(|update| &update.addition.imports);
            if imports.any(|import| import.export == helper.export) && !folder.join(helper.name).exists() {
                files::write(&folder.join(helper.name), &format!("{UNCHECKED}{}", helper.text))?;
            }
        }

        let drafts: Vec<_> = updates.iter().map(|update| self.draft(folder, update)).collect();
        let mended = project.checker().mend(&drafts)?;
        for ((update, draft), mended) in updates.into_iter().zip(&drafts).zip(mended) {
            let text = draft.fixed.clone() + &mended.text;
            files::write(&draft.path, &text)?;
            let written = self.files.entry(update.name).or_default();
            written.fingerprint = fingerprint(&text);
            written.head += update.addition.import_lines().len();
            written.imports.extend(update.addition.imports);
            written.cases.extend(update.cases.iter().map(|(_, case)| case.id()));
        }
        files::write_json(&folder.join(MANIFEST), &self)?;
        Ok(drafts.into_iter().map(|draft| draft.path).collect())
    }

    /// New imports follow the old ones, and new tests the old tests.
    fn draft(&self, folder: &Path, Update { name, old, addition, .. }: &Update) -> Draft {
        let (head, rest) = old.split_at_checked(self.files[name].head).unwrap_or(("", old));
        let fixed = format!("{head}{}{rest}", addition.import_lines());
        Draft { path: folder.join(name), fixed, text: addition.blocks.clone() }
    }

    /// The first name for a source's tests that is unused, or is ours and unedited. With its text.
    fn free_file(&self, project: &Project, folder: &Path, source: &str, taken: &[Update]) -> (String, String) {
        let path = project.root.join(source);
        let stem = path.strip_prefix(&project.catalog.source_folder).unwrap_or(Path::new(source)).with_extension("");
        let stem = stem.display().to_string().trim_start_matches(['.', '/']).replace('/', ".");
        let names = (1..)
            .map(|number| if number == 1 { format!("{stem}.test.ts") } else { format!("{stem}.{number}.test.ts") });
        let mut free = names.filter(|name| taken.iter().all(|update| update.name != *name)).filter_map(|name| {
            let path = folder.join(&name);
            if path.symlink_metadata().is_err() {
                return Some((name, String::new()));
            }
            let text = fs::read_to_string(path).ok()?;
            (self.files.get(&name)?.fingerprint == fingerprint(&text)).then_some((name, text))
        });
        free.next().expect("there is no end of names")
    }
}

/// For each case, whether the compiler accepts its call.
pub fn are_typed(project: &Project, cases: &[Case]) -> Result<Vec<bool>> {
    let suite = Suite { project, framework: Framework::Node, folder: &project.root };
    let drafts = cases.iter().enumerate().map(|(index, case)| {
        let api = project.catalog.api(&case.call.api).expect("it has just run");
        let addition = suite.addition(&[(api, case)], &BTreeSet::new());
        let path = project.root.join(format!("espalier-{index}.ts"));
        Draft { path, fixed: addition.import_lines(), text: addition.blocks }
    });
    let mended = project.checker().mend(&drafts.collect::<Vec<_>>())?;
    Ok(mended.iter().map(|mended| mended.typed).collect())
}
