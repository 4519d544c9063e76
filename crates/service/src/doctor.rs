//! What is wrong with this machine, the workspace or an engine, and how to mend it.

use std::path::{self, Path};

use espalier_engine::{Check, Registration, check_health};
use espalier_sandbox::{Confinement, Sandbox};
use rustix::fs::{Access, access, statvfs};
use serde::Serialize;

use crate::engines::{self, EngineChoice};
use crate::{Result, Scope};

const ENOUGH_MEGABYTES: u64 = 100;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub healthy: bool,
    pub machine: Vec<Check>,
    pub engines: Vec<EngineDiagnosis>,
}

#[derive(Debug, Serialize)]
pub struct EngineDiagnosis {
    pub name: String,
    pub checks: Vec<Check>,
}

/// Looks at the engine that is named, or else at the built-in one and all that were added.
pub fn doctor(scope: &Scope, choice: &EngineChoice) -> Result<Diagnosis> {
    let store = scope.open();
    let registrations = match (&store, &choice.name) {
        (Ok(store), Some(name)) => vec![engines::find(store, name)?],
        // Whatever `node` is on `PATH` is no fault of a machine on which nobody fuzzes it.
        (Ok(store), None) => [Registration::quickjs()].into_iter().chain(store.engines()?).collect(),
        (Err(_), _) => vec![Registration::quickjs()],
    };
    let workspace = store.map(|_| scope.workspace.display().to_string()).map_err(|error| error.to_string());
    let machine = vec![
        check("workspace", workspace),
        check("disk", disk(&scope.workspace)),
        check("cores", Ok(format!("{}, and `fuzz` runs a job on each", crate::cores()))),
        check("confinement", confinement(choice.unconfined)),
    ];
    let diagnose = |registration: Registration| EngineDiagnosis {
        checks: match engines::resolve(&registration, choice.unconfined) {
            Ok(engine) => check_health(&engine),
            Err(error) => vec![check("shell", Err(format!("{error}; add the engine again, or remove it")))],
        },
        name: registration.name,
    };
    let engines: Vec<_> = registrations.into_iter().map(diagnose).collect();
    let healthy = engines.iter().flat_map(|engine| &engine.checks).chain(&machine).all(|check| check.passed);
    Ok(Diagnosis { healthy, machine, engines })
}

fn check(name: &'static str, verdict: Result<String, String>) -> Check {
    Check { name, passed: verdict.is_ok(), detail: verdict.unwrap_or_else(|advice| advice) }
}

/// A workspace that does not exist yet is judged by the folder that would hold it.
fn disk(workspace: &Path) -> Result<String, String> {
    let workspace = path::absolute(workspace).map_err(|error| error.to_string())?;
    let folder = workspace.ancestors().find(|folder| folder.exists()).unwrap_or(&workspace);
    let space = access(folder, Access::WRITE_OK).and_then(|()| statvfs(folder)).map_err(|error| {
        format!("cannot write to {}: {error}; choose another folder with --workspace", folder.display())
    })?;
    match space.f_bavail.saturating_mul(space.f_frsize) / 1_000_000 {
        free @ ENOUGH_MEGABYTES.. => Ok(format!("{free} MB free")),
        free => Err(format!("only {free} MB free; make room, or choose another folder with --workspace")),
    }
}

fn confinement(unconfined: bool) -> Result<String, String> {
    if unconfined {
        return Ok("off, so engines run with your own rights".into());
    }
    let sandbox = Sandbox::new(Confinement::Confined, &[]).map_err(|error| error.to_string());
    sandbox.map(|_| "engines cannot reach your files, the network or other processes".into())
}
