//! An engine as the machine's owner named it.

use std::path::{self, Path, PathBuf};
use std::{env, io};

use serde::{Deserialize, Serialize};

use crate::native::Binary;
use crate::{EngineError, Profile};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    pub name: String,
    pub shell: Shell,
    /// The name of an embedded profile, or the absolute path of a TOML file.
    pub profile: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shell {
    /// The QuickJS-ng inside this program.
    Builtin,
    /// A shell built for Fuzzilli.
    Reprl { path: PathBuf, args: Vec<String> },
    /// An engine as it is distributed, without instrumentation.
    Stock { path: PathBuf, args: Vec<String> },
}

impl Registration {
    /// The built-in engine.
    pub fn quickjs() -> Self {
        Self { name: "quickjs".into(), shell: Shell::Builtin, profile: "quickjs".into() }
    }

    /// Paths are made absolute, so that the registration works from any folder. Links are kept, so that
    /// it follows one to a newer build.
    pub fn reprl(name: &str, path: &Path, args: Vec<String>, profile: &str) -> Result<Self, EngineError> {
        Self::new(name, Shell::Reprl { path: absolute(path)?, args }, profile)
    }

    /// Without a profile, the binary's contents decide among the embedded ones.
    pub fn stock(name: &str, path: &Path, args: Vec<String>, profile: Option<&str>) -> Result<Self, EngineError> {
        let path = absolute(path)?;
        let refuse = |cause| EngineError::Stock { path: path.clone(), cause };
        let binary = open_stock(&path).map_err(refuse)?;
        let profile = profile.or_else(|| recognise(&binary)).ok_or_else(|| refuse(io::Error::other(UNKNOWN)))?;
        Self::new(name, Shell::Stock { path, args }, profile)
    }

    /// The Node.js on `PATH`, if there is one. Nothing about it is checked until it is used.
    pub fn node() -> Option<Self> {
        let folders = env::var_os("PATH")?;
        let path = env::split_paths(&folders).map(|folder| folder.join("node")).find(|path| path.is_file())?;
        let shell = Shell::Stock { path: absolute(&path).ok()?, args: Vec::new() };
        Some(Self { name: "node".into(), shell, profile: "stock-node".into() })
    }

    fn new(name: &str, shell: Shell, profile: &str) -> Result<Self, EngineError> {
        let mut registration = Self { name: name.into(), shell, profile: profile.into() };
        registration.load_profile()?;
        if !Profile::names().contains(&profile) {
            registration.profile = path::absolute(profile)?.display().to_string();
        }
        Ok(registration)
    }

    pub(crate) fn load_profile(&self) -> Result<Profile, EngineError> {
        let profile = Profile::load(&self.profile)?;
        let cause = match (matches!(self.shell, Shell::Stock { .. }), profile.stock.is_some()) {
            (true, false) => "it has no `[stock]` table, so it is for `--reprl`",
            (false, true) => "it is for `--stock`",
            _ => return Ok(profile),
        };
        Err(EngineError::Profile { name: self.profile.clone(), cause: cause.into() })
    }
}

const UNKNOWN: &str = "it is not Node.js, JavaScriptCore's `jsc` or SpiderMonkey's `js`. If it is a launcher, name \
                       the binary that it starts. A shell built for Fuzzilli is added with `--reprl`";

fn absolute(path: &Path) -> Result<PathBuf, EngineError> {
    path::absolute(path).map_err(|cause| EngineError::Shell { path: path.into(), cause })
}

/// Refuses a file that cannot get breakpoints.
pub(crate) fn open_stock(path: &Path) -> io::Result<Binary> {
    let binary = Binary::open(path)?;
    if !binary.uses_glibc()? {
        return Err(io::Error::other(
            "it is not dynamically linked with glibc, so no library can be preloaded into it. Use a glibc build, \
             or one built for Fuzzilli",
        ));
    }
    Ok(binary)
}

fn recognise(binary: &Binary) -> Option<&'static str> {
    let stock = |name| Profile::load(name).ok()?.stock;
    Profile::names().into_iter().find(|name| stock(name).is_some_and(|stock| binary.contains(&stock.marker)))
}
