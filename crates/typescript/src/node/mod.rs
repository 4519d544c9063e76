//! The two kinds of Node.js process: the checker, which reads a project, and runners, which run it.

mod checker;
mod runner;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
pub use checker::{Checker, Draft, TextFile};
pub use runner::{COUNT_BITS, Ending, Flavor, Hint, Iterated, Launcher, Outcome, Recorded, Runner, Trace};

/// The same version as in `npm/package.json`.
const TYPESCRIPT_VERSION: &str = "6.0.3";
const OLDEST_NODE: u32 = 20;

/// Shared by the runner and the written tests.
pub const VIRTUAL_WORLD: &str = include_str!("../../js/virtual-world.ts");

macro_rules! scripts {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../js/", $name)))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "channel.js",
    "checker/apis.js",
    "checker/compiler.js",
    "checker/decorators.js",
    "checker/describe.js",
    "checker/effects.js",
    "checker/main.js",
    "checker/mend.js",
    "checker/platform.js",
    "checker/project.js",
    "checker/symbols.js",
    "checker/types.js",
    "runner/builder.js",
    "runner/faults.js",
    "runner/loader.js",
    "runner/main.js",
    "runner/outside.js",
    "runner/probes.js",
    "runner/record.js",
    "runner/search.js",
    "runner/session.js",
    "runner/snapshot.js",
];

pub fn write_scripts(folder: &Path) -> Result<()> {
    for (name, text) in SCRIPTS.iter().chain(&[("package.json", r#"{"type":"commonjs"}"#)]) {
        crate::files::write(&folder.join(name), text)?;
    }
    Ok(())
}

/// The real program behind the `node` on `PATH`, which may be a version manager's script.
pub fn find_node() -> Result<PathBuf> {
    let output = Command::new("node").args(["-p", "process.versions.node + ' ' + process.execPath"]).output();
    let output = String::from_utf8(output.context("cannot run `node`. Install Node.js 20 or later")?.stdout)?;
    let (version, path) = output.trim_end().split_once(' ').context("`node` does not say where it is")?;
    let major: u32 = version.split('.').next().unwrap_or(version).parse()?;
    ensure!(major >= OLDEST_NODE, "`node` is version {version}, and {OLDEST_NODE} or later is needed");
    Ok(path.into())
}

/// The folder of the pinned TypeScript. The npm package names its own; otherwise it is installed once.
pub fn find_typescript(given: Option<&Path>, announce: impl FnOnce(String)) -> Result<PathBuf> {
    if let Some(folder) = given {
        return fs::canonicalize(folder).context("ESPALIER_TYPESCRIPT names no folder");
    }
    let cache = dirs::cache_dir().context("there is no home folder. Set ESPALIER_TYPESCRIPT")?.join("espalier");
    let folder = cache.join(format!("typescript-{TYPESCRIPT_VERSION}"));
    if !folder.exists() {
        announce(format!("Installing TypeScript {TYPESCRIPT_VERSION} in {}, once", cache.display()));
        fs::create_dir_all(&cache)?;
        let staging = tempfile::tempdir_in(&cache)?;
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--prefix"]).arg(staging.path());
        let output = npm.arg(format!("typescript@{TYPESCRIPT_VERSION}")).output().context("cannot run `npm`")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "npm could not install TypeScript. ESPALIER_TYPESCRIPT can name a copy\n{complaint}"
        );
        // Another run may have got there first.
        if let Err(error) = fs::rename(staging.path().join("node_modules/typescript"), &folder) {
            ensure!(folder.exists(), error);
        }
    }
    Ok(folder)
}
