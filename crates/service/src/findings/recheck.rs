//! Runs a finding's reproducer on other builds.

use std::path::PathBuf;

use espalier_campaign::{Finding, reproduce};
use espalier_engine::{Registration, Shell};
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

    let mut latest = stored.rechecks;
    latest.retain(|old| rechecks.iter().all(|new| new.engine != old.engine));
    latest.extend(rechecks.iter().cloned());
    store.campaign(&scope.campaign).set_rechecks(stored.finding.id, &latest)?;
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
    let mut recheck = Recheck {
        engine: registration.name.clone(),
        version: None,
        result: Presence::Unknown,
        detail: None,
        attempts: Vec::new(),
        needs_experimental_flags: Vec::new(),
    };
    if let Err(error) = fill_in(&mut recheck, registration, unconfined, config, finding) {
        recheck.detail = Some(if scope.access.is_some() { Problem::from(error).detail } else { error.to_string() });
    }
    recheck
}

fn fill_in(
    recheck: &mut Recheck,
    registration: &Registration,
    unconfined: bool,
    config: &Config,
    finding: &Finding,
) -> Result<()> {
    let engine = engines::resolve(registration, unconfined)?;
    recheck.version = engine.version();
    let mut executor = engines::executor(&engine, config)?;
    let reproduction = reproduce(&mut executor, finding, &config.triage)?;
    (recheck.result, recheck.detail) = match (reproduction.same, reproduction.other) {
        (Some(_), _) => (Presence::Occurs, None),
        (None, Some(other)) => (Presence::FailsDifferently, Some(other.signature)),
        (None, None) if reproduction.obstacle.is_some() => (Presence::Unknown, reproduction.obstacle),
        (None, None) => (Presence::Absent, None),
    };
    recheck.attempts = reproduction.attempts;

    let experimental = engine.experimental_flags(&finding.flags);
    if recheck.result == Presence::Occurs && !experimental.is_empty() {
        let flags = experimental.iter().fold(finding.flags.clone(), |flags, flag| engine.without_flag(&flags, flag));
        if reproduce(&mut executor, &Finding { flags, ..finding.clone() }, &config.triage)?.same.is_none() {
            recheck.needs_experimental_flags = experimental;
        }
    }
    Ok(())
}
