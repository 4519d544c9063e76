//! Runs a finding's reproducer on other builds.

use std::path::PathBuf;

use espalier_campaign::{Finding, reproduce};
use espalier_engine::{Executor, Registration, Shell};
use espalier_generate::Config;
use espalier_store::{Presence, Recheck};
use serde::{Deserialize, Serialize};

use super::Subject;
use crate::api::Problem;
use crate::{Error, Result, Scope, engines};

#[derive(Debug, Serialize, Deserialize)]
pub struct RecheckRequest {
    pub id: String,
    /// All of them, if none is named.
    pub engines: Vec<String>,
    pub unconfined: bool,
}

/// Only the machine's owner may ask this, as it names a program to run.
#[derive(Debug, Serialize, Deserialize)]
pub struct BisectRequest {
    pub id: String,
    /// A build that is not registered.
    pub shell: PathBuf,
    /// The engine whose profile and arguments it gets: the finding's own, unless one is named.
    pub like: Option<String>,
    pub unconfined: bool,
}

/// Says on which of the registered engines a finding occurs, and stores the answers with it.
pub fn recheck(scope: &Scope, request: &RecheckRequest) -> Result<Vec<Recheck>> {
    let Subject { store, config, stored } = Subject::read(scope, &request.id)?;
    let registrations = match request.engines.as_slice() {
        [] => engines::all(&store)?,
        names => names.iter().map(|name| engines::find(&store, name)).collect::<Result<_>>()?,
    };
    let check = |registration| check(scope, registration, request.unconfined, &config, &stored.finding);
    let rechecks: Vec<_> = registrations.iter().map(check).collect();
    store.campaign(&scope.campaign).add_rechecks(stored.finding.id, &rechecks)?;
    Ok(rechecks)
}

/// Says whether a finding occurs on one step of a bisection, and stores nothing.
pub fn bisect(scope: &Scope, request: &BisectRequest) -> Result<Recheck> {
    let Subject { store, config, stored } = Subject::read(scope, &request.id)?;
    let like = engines::find(&store, request.like.as_ref().unwrap_or(&stored.engine))?;
    let path = std::path::absolute(&request.shell).map_err(Error::at(&request.shell))?;
    let shell = match like.shell {
        Shell::Builtin => Shell::Reprl { path, args: Vec::new() },
        Shell::Reprl { args, .. } => Shell::Reprl { path, args },
        Shell::Stock { args, .. } => Shell::Stock { path, args },
    };
    let registration = Registration { name: request.shell.display().to_string(), shell, profile: like.profile };
    Ok(check(scope, &registration, request.unconfined, &config, &stored.finding))
}

/// A build that cannot run the reproducer is an answer, and no reason to leave out the others.
fn check(scope: &Scope, registration: &Registration, unconfined: bool, config: &Config, finding: &Finding) -> Recheck {
    let attempt = || -> Result<_> {
        let engine = engines::resolve(registration, unconfined)?;
        recheck_on(&mut engines::executor(&engine, config)?, config, finding)
    };
    attempt().unwrap_or_else(|error| unknown(&registration.name, error, scope.access.is_none()))
}

/// An error may name files of this machine, so only its owner gets it in full.
pub(crate) fn unknown(engine: &str, error: Error, in_full: bool) -> Recheck {
    Recheck {
        engine: engine.to_owned(),
        version: None,
        result: Presence::Unknown,
        detail: Some(if in_full { error.to_string() } else { Problem::from(error).detail }),
        attempts: Vec::new(),
        needs_experimental_flags: Vec::new(),
    }
}

pub(crate) fn recheck_on(executor: &mut Executor, config: &Config, finding: &Finding) -> Result<Recheck> {
    let engine = executor.engine().clone();
    let reproduction = reproduce(executor, finding, &config.triage)?;
    let (result, detail) = match (reproduction.same, reproduction.other) {
        (Some(_), _) => (Presence::Occurs, None),
        (None, Some(other)) => (Presence::FailsDifferently, Some(other.signature)),
        (None, None) if reproduction.obstacle.is_some() => (Presence::Unknown, reproduction.obstacle),
        (None, None) => (Presence::Absent, None),
    };

    let mut experimental = engine.experimental_flags(&finding.flags);
    let flags = experimental.iter().fold(finding.flags.clone(), |flags, flag| engine.without_flag(&flags, flag));
    let needs_them = result == Presence::Occurs
        && !experimental.is_empty()
        && reproduce(executor, &Finding { flags, ..finding.clone() }, &config.triage)?.same.is_none();
    if !needs_them {
        experimental.clear();
    }
    let (attempts, version) = (reproduction.attempts, engine.version());
    Ok(Recheck {
        engine: engine.name().into(),
        version,
        result,
        detail,
        attempts,
        needs_experimental_flags: experimental,
    })
}
