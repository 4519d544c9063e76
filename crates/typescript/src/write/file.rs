//! The text of a test file, or of an addition to one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use super::framework::Framework;
use super::spell::Import;
use super::test;
use super::text::{indent, is_identifier, list, quote};
use crate::case::Case;
use crate::catalog::{Api, ImportStyle};
use crate::project::Project;

pub const VIRTUAL_WORLD: &str = "virtual-world.ts";

pub struct Addition {
    /// By specifier. It has only those that the file lacked.
    pub imports: BTreeSet<Import>,
    pub blocks: String,
}

/// Writes tests for a folder.
#[derive(Clone, Copy)]
pub struct Suite<'a> {
    pub project: &'a Project,
    pub framework: Framework,
    pub folder: &'a Path,
}

impl Suite<'_> {
    pub fn addition(self, cases: &[(&Api, &Case)], present: &BTreeSet<Import>) -> Addition {
        let import = |file: &str, export: &str, local: &str| Import {
            file: file.into(),
            export: export.into(),
            local: local.into(),
        };
        let mut imports = BTreeSet::from(["describe", "it"].map(|name| import(self.framework.package(), name, name)));
        let mut blocks = String::new();
        for group in cases.chunk_by(|a, b| a.0.title() == b.0.title()) {
            let tests = group.iter().map(|(api, case)| {
                let mut test = test::write(&self.project.catalog, api, case, self.framework);
                let needed = test
                    .imports
                    .into_iter()
                    .map(|import| Import { file: self.specifier(&self.project.root.join(&import.file)), ..import });
                match self.framework.module_registry().filter(|_| case.stateful) {
                    Some(registry) => {
                        imports.insert(import(self.framework.package(), registry, registry));
                        let loads = by_file(needed, ":")
                            .into_iter()
                            .map(|(file, names)| format!("const {names} = await import({file});"));
                        test.statements.splice(..0, [format!("{registry}.resetModules();")].into_iter().chain(loads));
                        test.is_async = true;
                    }
                    None => imports.extend(needed),
                }
                let is_virtual = case.outcome.as_ref().is_some_and(|outcome| outcome.r#virtual);
                if is_virtual {
                    imports.insert(import(
                        &self.specifier(&self.folder.join(VIRTUAL_WORLD)),
                        "inVirtualWorld",
                        "inVirtualWorld",
                    ));
                }
                if test.asserts {
                    let (package, export, local) = self.framework.asserter();
                    imports.insert(import(package, export, local));
                }
                self.framework.test(&test.title, case.bug, test.is_async, is_virtual, &test.statements)
            });
            let tests = tests.collect::<Vec<_>>().join("\n\n");
            blocks += &format!("\ndescribe({}, () => {{\n{}}});\n", quote(&group[0].0.title()), indent(&tests));
        }
        Addition { imports: &imports - present, blocks }
    }

    fn specifier(self, file: &Path) -> String {
        let shared = self.folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
        let up = self.folder.components().skip(shared).map(|_| Component::ParentDir);
        let path: std::path::PathBuf = up.chain(file.components().skip(shared)).collect();
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let path = path.with_extension(match (self.project.catalog.import_style, extension) {
            (ImportStyle::Ts, _) => extension,
            (_, "mts") => "mjs",
            (_, "cts") => "cjs",
            (ImportStyle::Js, _) => "js",
            (ImportStyle::Bare, _) => "",
        });
        format!("{}{}", if path.starts_with("..") { "" } else { "./" }, path.display())
    }
}

impl Addition {
    pub fn import_lines(&self) -> String {
        let mut lines = by_file(self.imports.iter().cloned(), " as");
        lines.sort_by_key(|(file, _)| file[1..].starts_with('.'));
        lines.into_iter().map(|(file, names)| format!("import {names} from {file};\n")).collect()
    }
}

/// Each quoted file with its names in braces.
fn by_file(imports: impl Iterator<Item = Import>, renames: &str) -> Vec<(String, String)> {
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for Import { file, export, local } in imports {
        let export = if is_identifier(&export) { export } else { quote(&export) };
        files.entry(quote(&file)).or_default().push(if export == local {
            local
        } else {
            format!("{export}{renames} {local}")
        });
    }
    files.into_iter().map(|(file, names)| (file, list("{}", &names))).collect()
}
