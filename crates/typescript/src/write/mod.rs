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
use file::{Suite, VIRTUAL_WORLD};
pub use framework::Framework;
use serde::{Deserialize, Serialize};
use spell::Import;
pub use test::{show_call, show_outcome};

use crate::case::{Case, fingerprint};
use crate::catalog::Api;
use crate::node::TextFile;
use crate::project::Project;
use crate::{files, node};

const MANIFEST: &str = "espalier.json";
/// Not `@ts-expect-error`, which fails under a compiler that finds no error there.
const OFF_TYPE: &str = "// @ts-ignore: outside the declared types";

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
struct Draft<'a> {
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
        for case in cases.iter().filter(|case| self.framework.can_test(case) && !done.contains(&case.id())) {
            if let Some(api) = project.catalog.api(&case.call.api) {
                by_source.entry(&api.source).or_default().push((api, case));
            }
        }
        let mut drafts: Vec<Draft> = Vec::new();
        for (source, cases) in by_source {
            let (name, old) = self.free_file(project, folder, source, &drafts);
            let addition = suite.addition(&cases, &self.files.entry(name.clone()).or_default().imports);
            drafts.push(Draft { name, old, addition, cases });
        }

        let assemble = |draft: &Draft, blocks: &str| {
            let (head, rest) = draft.old.split_at_checked(self.files[&draft.name].head).unwrap_or(("", &draft.old));
            format!("{head}{}{rest}{blocks}", draft.addition.import_lines())
        };
        let texts = drafts.iter().map(|draft| TextFile {
            path: folder.join(&draft.name).display().to_string(),
            text: assemble(draft, &draft.addition.blocks),
        });
        let mut errors = diagnose(project, folder, texts.collect())?;
        // It needs a newer library than some projects declare.
        let unchecked = if errors.pop().is_some_and(|lines| !lines.is_empty()) { "// @ts-nocheck\n" } else { "" };
        let texts: Vec<String> = drafts
            .iter()
            .zip(errors)
            .map(|(draft, errors)| {
                assemble(draft, &excuse(&draft.addition.blocks, assemble(draft, "").lines().count(), &errors))
            })
            .collect();

        if drafts.iter().any(|draft| draft.addition.imports.iter().any(|import| import.export == "inVirtualWorld"))
            && !folder.join(VIRTUAL_WORLD).exists()
        {
            files::write(&folder.join(VIRTUAL_WORLD), &format!("{unchecked}{}", node::VIRTUAL_WORLD))?;
        }
        for (draft, text) in drafts.iter().zip(texts) {
            files::write(&folder.join(&draft.name), &text)?;
            let written = self.files.entry(draft.name.clone()).or_default();
            written.fingerprint = fingerprint(&text);
            written.head += draft.addition.import_lines().len();
            written.imports.extend(draft.addition.imports.iter().cloned());
            written.cases.extend(draft.cases.iter().map(|(_, case)| case.id()));
        }
        files::write_json(&folder.join(MANIFEST), &self)?;
        Ok(drafts.iter().map(|draft| folder.join(&draft.name)).collect())
    }

    /// The first name for a source's tests that is unused, or is ours and unedited. With its text.
    fn free_file(&self, project: &Project, folder: &Path, source: &str, taken: &[Draft]) -> (String, String) {
        let path = project.root.join(source);
        let stem = path.strip_prefix(&project.catalog.source_folder).unwrap_or(Path::new(source)).with_extension("");
        let stem = stem.display().to_string().trim_start_matches(['.', '/']).replace('/', ".");
        let names = (1..)
            .map(|number| if number == 1 { format!("{stem}.test.ts") } else { format!("{stem}.{number}.test.ts") });
        let mut free = names.filter(|name| taken.iter().all(|draft| draft.name != *name)).filter_map(|name| {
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

impl Framework {
    /// Mocha and `node:test` cannot give a test fresh modules.
    pub fn can_test(self, case: &Case) -> bool {
        !case.stateful || self.module_registry().is_some()
    }
}

/// A likely bug counts only if the compiler too accepts the call.
pub fn acquit_ill_typed(project: &Project, cases: &mut Vec<Case>) -> Result<()> {
    let suite = Suite { project, framework: Framework::Node, folder: &project.root };
    let mut suspects: Vec<_> = cases
        .iter_mut()
        .filter(|case| case.bug.is_some())
        .filter_map(|case| Some((project.catalog.api(&case.call.api)?, case)))
        .collect();
    let additions: Vec<_> = suspects
        .iter()
        .map(|(api, case)| suite.addition(&[(api, &Case { stateful: false, ..(*case).clone() })], &BTreeSet::new()))
        .collect();
    let texts = additions.iter().enumerate().map(|(index, addition)| TextFile {
        path: project.root.join(format!("espalier-{index}.ts")).display().to_string(),
        text: addition.import_lines() + &addition.blocks,
    });
    let errors = diagnose(project, suite.folder, texts.collect())?;
    for (((_, case), addition), errors) in suspects.iter_mut().zip(&additions).zip(errors) {
        if errors.iter().any(|&line| line >= addition.import_lines().lines().count()) {
            (case.bug, case.loose) = (None, true);
        }
    }
    cases.retain(|case| {
        case.bug.is_some() || case.outcome.as_ref().is_some_and(|outcome| outcome.ending != node::Ending::Unsettled)
    });
    Ok(())
}

/// The last answer is for the virtual world, which the texts may import.
fn diagnose(project: &Project, folder: &Path, mut texts: Vec<TextFile>) -> Result<Vec<Vec<usize>>> {
    if !texts.is_empty() {
        texts.push(TextFile {
            path: folder.join(VIRTUAL_WORLD).display().to_string(),
            text: node::VIRTUAL_WORLD.into(),
        });
    }
    project.checker().diagnose(&texts)
}

/// Puts a comment above each line with a type error. `text` starts at line `first` of its file.
fn excuse(text: &str, first: usize, errors: &[usize]) -> String {
    let mut excused = String::new();
    for (number, line) in (first..).zip(text.lines()) {
        if errors.contains(&number) {
            excused += &format!("{}{OFF_TYPE}\n", &line[..line.len() - line.trim_start().len()]);
        }
        excused += line;
        excused.push('\n');
    }
    excused
}
