//! Registering engines, and choosing among them.

use std::path::PathBuf;

pub use espalier_engine::{Check, Registration, Shell};
use espalier_engine::{Confinement, Engine, Executor, Limits, check_health};
use espalier_generate::Config;
use espalier_store::Store;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Scope};

/// Checks without which fuzzing cannot work at all.
const VITAL_CHECKS: [&str; 2] = ["handshake", "coverage"];

/// Which engine an operation runs, and how.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EngineChoice {
    /// Without one, the campaign's own, or else the built-in one.
    pub name: Option<String>,
    pub unconfined: bool,
}

/// Only the machine's owner may ask this, as it names a program to run.
#[derive(Debug, Serialize, Deserialize)]
pub struct AddRequest {
    pub name: String,
    pub path: PathBuf,
    /// It is an engine as it is distributed, and not a shell built for Fuzzilli.
    pub stock: bool,
    pub args: Vec<String>,
    /// Without one, a stock engine's own, or else the generic one.
    pub profile: Option<String>,
    /// For the check alone: each later operation says for itself.
    pub unconfined: bool,
}

#[derive(Debug, Serialize)]
pub struct Added {
    #[serde(flatten)]
    pub engine: Registration,
    /// An engine of this name was there before.
    pub replaced: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    pub removed: String,
}

/// Tries the shell, and registers it unless it cannot be fuzzed.
pub fn add(scope: &Scope, request: &AddRequest) -> Result<Added> {
    let AddRequest { name, path, stock, args, profile, unconfined } = request;
    crate::check_name("an engine's name", name)?;
    if *name == Registration::quickjs().name {
        return Err(Error::BuiltIn(name.clone()));
    }
    let engine = if *stock {
        Registration::stock(name, path, args.clone(), profile.as_deref())?
    } else {
        Registration::reprl(name, path, args.clone(), profile.as_deref().unwrap_or("generic"))?
    };
    let checks = check_health(&resolve(&engine, *unconfined)?);
    if let Some(failed) = vital_failure(&checks) {
        return Err(Error::UnfitEngine { check: failed.name, detail: failed.detail.clone() });
    }
    let store = scope.create()?;
    let replaced = store.engines()?.iter().any(|other| other.name == *name);
    store.put_engine(&engine)?;
    Ok(Added { engine, replaced, checks })
}

/// The built-in engine, the Node.js on `PATH` unless another has its name, then the others by name.
pub fn list(scope: &Scope) -> Result<Vec<Registration>> {
    all(&scope.open()?)
}

/// Campaigns keep what they found with it.
pub fn remove(scope: &Scope, name: &str) -> Result<Removed> {
    let store = scope.open()?;
    if !store.engines()?.contains(&find(&store, name)?) {
        return Err(Error::BuiltIn(name.to_owned()));
    }
    store.remove_engine(name)?;
    Ok(Removed { removed: name.to_owned() })
}

impl EngineChoice {
    /// The only kind of choice that a key has.
    pub fn confined(name: Option<String>) -> Self {
        Self { name, unconfined: false }
    }

    pub(crate) fn resolve(&self, store: &Store, scope: &Scope) -> Result<Engine> {
        let own = crate::campaigns::engine_name(&store.campaign(&scope.campaign).settings()?);
        resolve(&find(store, self.name.as_ref().unwrap_or(&own))?, self.unconfined)
    }
}

pub(crate) fn vital_failure(checks: &[Check]) -> Option<&Check> {
    checks.iter().find(|check| !check.passed && VITAL_CHECKS.contains(&check.name))
}

/// Whether the engine's name still stands for this build. One that was only removed from the list stays in use.
pub(crate) fn is_current(store: &Store, engine: &Engine) -> bool {
    engine.is_build_of(find(store, engine.name()).as_ref().unwrap_or(engine.registration()))
}

pub(crate) fn resolve(registration: &Registration, unconfined: bool) -> Result<Engine> {
    Ok(Engine::new(registration, if unconfined { Confinement::Unconfined } else { Confinement::Confined })?)
}

/// An executor for work outside a campaign's loop, with the flags and the limit that the loop always has.
pub(crate) fn executor(engine: &Engine, config: &Config) -> Result<Executor> {
    let mut executor = Executor::new(engine, Limits { memory_mb: config.execution.memory_mb, ..Limits::default() })?;
    executor.set_flags(&config.execution.flags);
    Ok(executor)
}

pub(crate) fn all(store: &Store) -> Result<Vec<Registration>> {
    let added = store.engines()?;
    let node = Registration::node().filter(|node| added.iter().all(|engine| engine.name != node.name));
    Ok([Registration::quickjs()].into_iter().chain(node).chain(added).collect())
}

pub(crate) fn find(store: &Store, name: &str) -> Result<Registration> {
    let engines = all(store)?;
    if name == "node" && engines.iter().all(|engine| engine.name != name) {
        return Err(Error::NoNode);
    }
    engines.iter().find(|engine| engine.name == name).cloned().ok_or_else(|| Error::UnknownEngine {
        name: name.to_owned(),
        known: engines.into_iter().map(|engine| engine.name).collect(),
    })
}
