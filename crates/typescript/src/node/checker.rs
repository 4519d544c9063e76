//! TypeScript's compiler, in a process that stays for the whole run.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Selection;
use crate::catalog::Catalog;

pub struct Checker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

#[derive(Serialize)]
pub struct TextFile {
    pub path: String,
    pub text: String,
}

/// A test file that is not on disk. Only `text`, which follows `fixed`, may change.
#[derive(Serialize)]
pub struct Draft {
    pub path: PathBuf,
    pub fixed: String,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Mended {
    pub text: String,
    /// Its calls keep to the declared types.
    pub typed: bool,
}

impl Checker {
    pub fn start(node: &Path, scripts: &Path, typescript: &Path) -> Result<Self> {
        let mut command = Command::new(node);
        // In its own group it outlives Ctrl-C, after which tests are still written.
        command.arg(scripts.join("checker/main.js")).arg(typescript).env_remove("NODE_OPTIONS").process_group(0);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context("cannot start Node.js")?;
        let answers = BufReader::new(process.stdout.take().expect("it was piped"));
        Ok(Self { process, answers })
    }

    pub fn describe(&mut self, selection: &Selection) -> Result<Catalog> {
        let mut request = serde_json::to_value(selection).context("the project's path is not UTF-8")?;
        request["operation"] = "describe".into();
        self.ask(&request)
    }

    /// Each file as CommonJS.
    pub fn transpile(&mut self, files: &[TextFile]) -> Result<Vec<String>> {
        self.ask(&json!({ "operation": "transpile", "files": files }))
    }

    /// Adds what the project's compiler needs in order to accept each text.
    pub fn mend(&mut self, files: &[Draft]) -> Result<Vec<Mended>> {
        let files = serde_json::to_value(files).context("the tests' path is not UTF-8")?;
        self.ask(&json!({ "operation": "mend", "files": files }))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &serde_json::Value) -> Result<T> {
        const ENDED: &str = "TypeScript's checker ended early";
        self.process
            .stdin
            .as_mut()
            .expect("it was piped")
            .write_all(format!("{request}\n").as_bytes())
            .context(ENDED)?;
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, ENDED);
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(|message| anyhow!(message))
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
