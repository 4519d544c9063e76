//! The text of a test file, or of an addition to one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use super::framework::Framework;
use super::spell::Import;
use super::test::{self, Test};
use super::text::{block, indent, is_identifier, list, quote};
use crate::case::Case;
use crate::catalog::{Api, ImportStyle};
use crate::node;
use crate::project::Project;

/// A file beside the tests, which some of them import.
pub struct Helper {
    pub name: &'static str,
    pub export: &'static str,
    pub text: &'static str,
}

const VIRTUAL_WORLD: Helper = Helper { name: "virtual-world.ts", export: "inVirtualWorld", text: node::VIRTUAL_WORLD };
const FRESH_MODULES: Helper =
    Helper { name: "fresh-modules.ts", export: "resetModules", text: include_str!("../../js/fresh-modules.ts") };
pub const HELPERS: [Helper; 2] = [VIRTUAL_WORLD, FRESH_MODULES];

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
        let mut imports = BTreeSet::from(["describe", "it"].map(|name| Import::named(self.framework.package(), name)));
        let mut blocks = String::new();
        for group in cases.chunk_by(|a, b| a.0.title() == b.0.title()) {
            let (mut tests, mut titles) = (Vec::new(), BTreeMap::<String, usize>::new());
            for (api, case) in group {
                let mut test = test::write(&self.project.catalog, api, case, self.framework);
                let count = titles.entry(test.title.clone()).and_modify(|count| *count += 1).or_insert(1);
                if *count > 1 {
                    test.title += &format!(" ({count})");
                }
                tests.push(self.declaration(test, case, &mut imports));
            }
            let (title, tests) = (quote(&group[0].0.title()), indent(&tests.join("\n\n")));
            blocks += &format!("\ndescribe({title}, () => {{\n{tests}}});\n");
        }
        Addition { imports: &imports - present, blocks }
    }

    /// Adds what the test needs to the file's `imports`.
    fn declaration(self, test: Test, case: &Case, imports: &mut BTreeSet<Import>) -> String {
        let Self { project, framework, .. } = self;
        if test.asserts {
            let (file, export, local) = framework.asserter();
            imports.insert(Import { local: local.into(), ..Import::named(file, export) });
        }
        let (built_in, own): (Vec<_>, Vec<_>) =
            test.imports.into_iter().partition(|import| import.file.starts_with("node:"));
        imports.extend(built_in);
        let own =
            own.into_iter().map(|import| Import { file: self.specifier(&project.root.join(&import.file)), ..import });

        let function = format!("{}() => {}", if test.is_async { "async " } else { "" }, block(&test.statements));
        let is_virtual = case.outcome.as_ref().is_some_and(|outcome| outcome.r#virtual);
        let in_world = is_virtual.then(|| format!("{}({function})", self.import_helper(&VIRTUAL_WORLD, imports)));
        if !case.stateful {
            imports.extend(own);
            return framework.test(&test.title, case.bug, &in_world.map_or(function, |call| format!("() => {call}")));
        }
        let reset = match framework.module_registry() {
            Some(registry) => {
                imports.insert(Import::named(framework.package(), registry));
                format!("{registry}.resetModules")
            }
            None => self.import_helper(&FRESH_MODULES, imports).into(),
        };
        let mut statements = vec![format!("{reset}();")];
        for (file, names) in by_file(own) {
            statements.push(format!("const {} = await import({file});", braces(&names, ":")));
        }
        statements.extend(in_world.map_or(test.statements, |call| vec![format!("await {call};")]));
        framework.test(&test.title, case.bug, &format!("async () => {}", block(&statements)))
    }

    fn import_helper(self, helper: &Helper, imports: &mut BTreeSet<Import>) -> &'static str {
        imports.insert(Import::named(&self.specifier(&self.folder.join(helper.name)), helper.export));
        helper.export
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

impl Import {
    fn named(file: &str, name: &str) -> Self {
        Self { file: file.into(), export: name.into(), local: name.into() }
    }
}

impl Addition {
    pub fn import_lines(&self) -> String {
        let mut files = by_file(self.imports.iter().cloned());
        files.sort_by_key(|(file, _)| file[1..].starts_with('.'));
        let lines = files.into_iter().map(|(file, imports)| {
            let (default, named): (Vec<_>, Vec<_>) = imports.into_iter().partition(|import| import.export == "default");
            let mut parts: Vec<_> = default.into_iter().map(|import| import.local).collect();
            parts.extend((!named.is_empty()).then(|| braces(&named, " as")));
            format!("import {} from {file};\n", parts.join(", "))
        });
        lines.collect()
    }
}

/// Each quoted file with what comes from it.
fn by_file(imports: impl Iterator<Item = Import>) -> Vec<(String, Vec<Import>)> {
    let mut files = BTreeMap::<String, Vec<Import>>::new();
    imports.for_each(|import| files.entry(quote(&import.file)).or_default().push(import));
    files.into_iter().collect()
}

fn braces(imports: &[Import], renames: &str) -> String {
    let names = imports.iter().map(|Import { export, local, .. }| {
        let export = if is_identifier(export) { export.clone() } else { quote(export) };
        if export == *local { export } else { format!("{export}{renames} {local}") }
    });
    list("{}", &names.collect::<Vec<_>>())
}
