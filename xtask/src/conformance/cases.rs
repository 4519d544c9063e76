//! Test files, and what their front matter expects of a parser.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use espalier_ast::SourceType;
use walkdir::WalkDir;

pub struct Case {
    pub name: String,
    pub source: String,
    /// None where the file does not say.
    pub source_type: Option<SourceType>,
    pub valid: bool,
}

/// Every `.js` file under `folder`, those in `.tar.xz` archives included.
pub fn load(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder)?.display().to_string();
        if name.ends_with(".tar.xz") {
            let unpacked = tempfile::tempdir()?;
            let tar = Command::new("tar").arg("-xf").arg(&path).arg("-C").arg(unpacked.path()).status();
            ensure!(tar.context("cannot run tar")?.success(), "cannot unpack {name}");
            cases.extend(load(unpacked.path())?);
        } else if name.ends_with(".js") {
            let source = std::fs::read_to_string(&path).with_context(|| format!("cannot read {name}"))?;
            cases.push(Case::new(name, source));
        }
    }
    Ok(cases)
}

impl Case {
    fn new(name: String, source: String) -> Self {
        let front_matter = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let Some((front_matter, _)) = front_matter else {
            return Self { name, source, source_type: None, valid: true };
        };
        let lines = || front_matter.split(['\r', '\n']).map(str::trim);
        let flags = lines().find_map(|line| line.strip_prefix("flags:")).unwrap_or_default();
        let source_type = Some(if flags.contains("module") { SourceType::Module } else { SourceType::Script });
        let valid = !lines().any(|line| line == "phase: parse");
        let source = if flags.contains("onlyStrict") { format!("\"use strict\";\n{source}") } else { source };
        Self { name, source, source_type, valid }
    }
}
