//! The release build of Espalier, driven as a user would drive it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct Product {
    pub binary: PathBuf,
}

impl Product {
    /// `ESPALIER_BINARY` names one that is built already.
    pub fn build() -> Result<Self> {
        if let Some(binary) = std::env::var_os("ESPALIER_BINARY") {
            return Ok(Self { binary: std::path::absolute(binary)? });
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--package", "espalier-cli", "--message-format", "json-render-diagnostics"]);
        let messages = output_of(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()))?;
        let mut messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Value>().flatten();
        let binary = messages.find_map(|message| {
            (message["target"]["name"] == "espalier").then(|| message["executable"].as_str().map(PathBuf::from))?
        });
        Ok(Self { binary: binary.context("cargo built no `espalier`")? })
    }

    /// A command with `--json`, on a workspace.
    pub fn command(&self, workspace: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg("--json").arg("--workspace").arg(workspace).args(arguments);
        command
    }
}

/// The same command, held to the first so many cores.
pub fn pinned(command: &Command, cores: usize) -> Command {
    on_cores(command, &format!("0-{}", cores - 1))
}

/// The same command, held to a list of cores as `taskset` writes it.
pub fn on_cores(command: &Command, cores: &str) -> Command {
    let mut taskset = Command::new("taskset");
    taskset.args(["-c", cores]).arg(command.get_program()).args(command.get_args());
    taskset.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    taskset
}

pub fn json_of(command: &mut Command) -> Result<Value> {
    Ok(serde_json::from_slice(&output_of(command)?)?)
}

pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
