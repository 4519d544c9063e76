//! The libraries that are fuzzed, and how each becomes a project.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::product::{json_of, output_of};

pub struct Library {
    pub package: &'static str,
    /// Within the package: a file, a folder of source, or a folder of source maps that hold the source.
    source: &'static str,
    /// Within the project: the folders that are fuzzed and scored.
    pub parts: &'static [&'static str],
}

pub const LIBRARIES: &[Library] = &[
    Library { package: "css-what@8.0.0", source: "src", parts: &["src"] },
    Library { package: "@scure/base@2.4.0", source: "index.ts", parts: &["src"] },
    Library {
        package: "data-structure-typed@2.6.2",
        source: "src",
        parts: &["src/data-structures/heap", "src/data-structures/trie", "src/data-structures/binary-tree"],
    },
    Library { package: "@internationalized/date@3.12.4", source: "src", parts: &["src"] },
    Library { package: "radash@12.1.1", source: "dist/esm", parts: &["src"] },
    Library { package: "true-myth@9.4.0", source: "src", parts: &["src"] },
];

/// A package's own tests, and a plugin that needs ESLint to run.
const LEFT_OUT: &[&str] = &[".spec.", "__fixtures__", "eslint-plugin"];

const TSCONFIG: &str = r#"{
  "compilerOptions": {
    "strict": true, "target": "esnext", "module": "preserve", "skipLibCheck": true, "noEmit": true,
    "allowImportingTsExtensions": true
  }
}"#;

/// Starts a project with nothing in `src`.
pub fn empty_project(project: &Path) -> Result<()> {
    if project.exists() {
        fs::remove_dir_all(project)?;
    }
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("package.json"), r#"{ "type": "module" }"#)?;
    Ok(fs::write(project.join("tsconfig.json"), TSCONFIG)?)
}

impl Library {
    pub fn install(&self, project: &Path) -> Result<()> {
        empty_project(project)?;
        let scratch = tempfile::tempdir()?;
        let packed = json_of(Command::new("npm").args(["pack", "--json", self.package]).current_dir(&scratch))?;
        let archive = packed[0]["filename"].as_str().context("npm packed nothing")?;
        output_of(Command::new("tar").args(["xzf", archive]).current_dir(&scratch))?;

        let source = scratch.path().join("package").join(self.source);
        let base = source.ancestors().find(|path| path.is_dir()).expect("the scratch folder is one");
        for entry in WalkDir::new(&source) {
            let path = entry?.into_path();
            let name = path.strip_prefix(base)?.display().to_string();
            let (name, text) = if name.ends_with(".mjs.map") {
                let map: Value = serde_json::from_slice(&fs::read(&path)?)?;
                let Some(text) = map["sourcesContent"][0].as_str() else { continue };
                (name.replace(".mjs.map", ".ts"), text.to_owned())
            } else if name.ends_with(".ts") && !LEFT_OUT.iter().any(|part| name.contains(part)) {
                (name, fs::read_to_string(&path)?)
            } else {
                continue;
            };
            let target = project.join("src").join(name);
            fs::create_dir_all(target.parent().expect("it is in src"))?;
            fs::write(target, text)?;
        }
        Ok(())
    }
}
