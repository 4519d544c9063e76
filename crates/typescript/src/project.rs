//! A project that has been read, instrumented and loaded.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::{env, fs};

use anyhow::{Context, Result};
use espalier_sandbox::Confinement;
use serde_json::json;
use tempfile::TempDir;

use crate::case::Case;
use crate::catalog::{Catalog, SourceFile};
use crate::instrument::{ProbeId, ProbeMap};
use crate::node::{self, Checker, Flavor, Launcher, TextFile};
use crate::{Event, Options, Report, Selection, files};

pub struct Project {
    pub root: PathBuf,
    pub catalog: Catalog,
    pub map: ProbeMap,
    pub launcher: Launcher,
    /// Reached by importing the modules.
    pub loaded_probes: Vec<ProbeId>,
    checker: Mutex<Checker>,
    _scripts: TempDir,
}

impl Project {
    /// Instrumented runners can start after this, and the others after `bundle_plain`.
    pub fn open(Options { selection, typescript, unconfined, .. }: &Options, report: Report) -> Result<Self> {
        let root =
            fs::canonicalize(&selection.root).with_context(|| format!("cannot open {}", selection.root.display()))?;
        anyhow::ensure!(
            root.is_dir(),
            "{} is a file. Name the project's folder, and choose files with --files",
            root.display()
        );
        let program = node::find_node()?;
        let typescript = node::find_typescript(typescript.as_deref(), |note| report(Event::Note(note)))?;
        let scripts = tempfile::Builder::new().prefix("espalier-").tempdir()?;
        node::write_scripts(scripts.path())?;
        let mut checker = Checker::start(&program, scripts.path(), &typescript)?;
        let catalog = checker.describe(&Selection { root: root.clone(), ..selection.clone() })?;

        let mut map = ProbeMap::default();
        let texts = catalog.files.iter().enumerate().map(|(index, file)| map.instrument(index, file)).collect();
        let confinement = if *unconfined { Confinement::Unconfined } else { Confinement::Confined };
        let launcher = Launcher::new(program, scripts.path(), readable(&root, &catalog), confinement)?;
        let checker = Mutex::new(checker);
        let mut project = Self { root, catalog, map, launcher, loaded_probes: Vec::new(), checker, _scripts: scripts };
        project.bundle(Flavor::Instrumented, texts)?;
        project.load()?;
        project.catalog.index();
        Ok(project)
    }

    /// Whether the probe is a goal in a file that was asked for.
    pub fn wants(&self, probe: ProbeId) -> bool {
        self.map.is_goal(probe) && self.catalog.files[self.map.units[self.map.probes[probe].unit].file].selected
    }

    /// For each probe, whether the tests of these cases reach it.
    pub fn coverage<'c>(&self, cases: impl Iterator<Item = &'c Case>) -> Vec<bool> {
        let mut covered = vec![false; self.map.probes.len()];
        cases
            .flat_map(|case| &case.goals)
            .copied()
            .chain(self.loaded_probes.iter().copied())
            .for_each(|probe| covered[probe] = true);
        covered
    }

    /// Without links or `..`, so that tests can import by relative paths. It need not exist.
    pub fn test_folder(&self, out: &Path) -> PathBuf {
        self.root.join(out).components().fold(PathBuf::new(), |mut path, part| {
            if part != Component::ParentDir || !path.pop() {
                path.push(part);
            }
            fs::canonicalize(&path).unwrap_or(path)
        })
    }

    pub fn checker(&self) -> MutexGuard<'_, Checker> {
        self.checker.lock().expect("no holder panics")
    }

    pub fn bundle_plain(&self) -> Result<()> {
        self.bundle(Flavor::Plain, self.catalog.files.iter().map(|file| file.text.clone()).collect())
    }

    fn bundle(&self, flavor: Flavor, texts: Vec<String>) -> Result<()> {
        let Catalog { files, apis, classes, .. } = &self.catalog;
        let mut sources: Vec<_> =
            files.iter().zip(texts).map(|(file, text)| TextFile { path: file.path.clone(), text }).collect();
        sources.push(TextFile { path: "virtual-world.ts".into(), text: node::VIRTUAL_WORLD.into() });
        let mut codes = self.checker().transpile(&sources)?;
        let world = codes.pop();
        let modules = files.iter().zip(codes).map(|(SourceFile { path, imports, built, awaits, .. }, code)| {
            (path, json!({ "code": code, "imports": imports, "built": built, "awaits": awaits }))
        });
        let bundle = json!({
            "root": self.root,
            "modules": modules.collect::<BTreeMap<_, _>>(),
            "apis": apis,
            "classes": classes,
            "world": world,
            "probes": self.map.probes.len(),
            "variables": env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect::<Vec<_>>(),
        });
        files::write(&self.launcher.bundle_path(flavor), &bundle.to_string())
    }

    /// Skips what is in a file that cannot be loaded.
    fn load(&mut self) -> Result<()> {
        let mut runner = self.launcher.runner(Flavor::Instrumented);
        let mut loadable = Vec::new();
        for file in &self.catalog.files {
            let mut apis = self.catalog.apis.iter_mut().filter(|api| api.access.file == file.path).peekable();
            if apis.peek().is_none() {
                continue;
            }
            let error = match runner.load(&file.path)? {
                Some(loaded) => {
                    self.loaded_probes.extend(loaded.probes.iter().filter(|&&probe| probe < self.map.probes.len()));
                    loaded.error
                }
                None => Some("it hangs, or ends the process".into()),
            };
            match error {
                Some(error) => {
                    apis.for_each(|api| api.skipped = Some(format!("{} cannot be loaded: {error}", file.path)))
                }
                None => loadable.push(file.path.clone()),
            }
        }
        drop(runner);
        self.launcher.preload = loadable;
        Ok(())
    }
}

/// The packages that the project can import, and its source folder. Dot files such as `.env` are left out.
fn readable(root: &Path, catalog: &Catalog) -> Vec<PathBuf> {
    let mut paths = visible_entries(&catalog.source_folder);
    for folder in root.ancestors() {
        let packages = folder.join("node_modules");
        // Workspaces and `npm link` keep packages elsewhere, behind links.
        let entries = visible_entries(&packages);
        let scopes = entries
            .iter()
            .filter(|entry| entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@")));
        let scoped: Vec<_> = scopes.flat_map(|scope| visible_entries(scope)).collect();
        let linked = entries.iter().chain(&scoped).filter(|entry| entry.is_symlink());
        paths.extend(linked.flat_map(|package| visible_entries(package)));
        paths.extend([packages, folder.join("package.json")]);
    }
    paths
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path()).collect()
}
