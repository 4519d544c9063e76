//! Builds the panel under `OUT_DIR`, and tells the compiler in `PANEL_FILES` which folder to embed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Names a folder with a finished build of the panel, for a machine without Node.js or without a network.
const PREBUILT: &str = "ESPALIER_PANEL";
const LOCK_FILE: &str = "package-lock.json";
const SOURCES: [&str; 7] =
    ["package.json", LOCK_FILE, "index.html", "public", "src", "tsconfig.json", "vite.config.ts"];

const ADVICE: &str = "The panel needs Node.js 20.19 or later, with npm. Install it, or leave the panel out with \
                      `--no-default-features`. The REST API works without it.";

fn main() {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder"));
    let files = match env::var_os(PREBUILT) {
        _ if !cfg!(feature = "panel") => empty_folder(&out.join("none")),
        Some(folder) => fs::canonicalize(folder),
        None => build(Path::new("panel"), &out.join("panel")),
    };
    match files {
        Ok(folder) => println!("cargo::rustc-env=PANEL_FILES={}", folder.display()),
        Err(error) => println!("cargo::error=The panel could not be built: {error}. {ADVICE}"),
    }
}

fn build(source: &Path, copy: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(copy)?;
    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", source.join(name).display());
        mirror(&source.join(name), &copy.join(name))?;
    }
    // The mark is made last, so an installation that was cut short is done again.
    let (lock, installed) = (fs::read(source.join(LOCK_FILE))?, copy.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(copy, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(copy, &["run", "build"])?;
    Ok(copy.join("dist"))
}

fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    empty_folder(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        mirror(&from.join(&name), &to.join(&name))
    })
}

fn empty_folder(path: &Path) -> io::Result<PathBuf> {
    if path.exists() {
        fs::remove_dir_all(path)?;
    }
    fs::create_dir(path).map(|()| path.to_owned())
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let mut command = Command::new("npm");
    // Cargo takes standard output for instructions.
    command.args(arguments).current_dir(folder).env("npm_config_cache", folder.join(".npm")).stdout(io::stderr());
    let status = command.status().map_err(|error| io::Error::other(format!("npm does not start: {error}")))?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("`npm {}` failed", arguments.join(" ")))) }
}
