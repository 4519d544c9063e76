//! An engine as the machine's owner named it.

use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};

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
}

impl Registration {
    /// The built-in engine.
    pub fn quickjs() -> Self {
        Self { name: "quickjs".into(), shell: Shell::Builtin, profile: "quickjs".into() }
    }

    /// Paths are made absolute, so that the registration works from any folder. Links are kept, so that
    /// it follows one to a newer build.
    pub fn reprl(name: &str, path: &Path, args: Vec<String>, profile: &str) -> Result<Self, EngineError> {
        let path = path::absolute(path).map_err(|cause| EngineError::Shell { path: path.into(), cause })?;
        Profile::load(profile)?;
        let embedded = Profile::names().contains(&profile);
        let profile = if embedded { profile.into() } else { path::absolute(profile)?.display().to_string() };
        Ok(Self { name: name.into(), shell: Shell::Reprl { path, args }, profile })
    }
}
