//! Runs Pi once for each question, with Espalier's tools and the skills, and nothing else.

use std::io::{BufRead, BufReader, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Budget, Request, TICK};
use crate::files::write_new;
use crate::model::{after_reasoning, hide_key};
use crate::{Error, Result, kit};

const GUARD: &str = include_str!("../../kit/guard.ts");
/// The loop itself waits for an experiment and proposes what it measured.
const WITHHELD_TOOLS: &str = "mcp__espalier__edit_config,mcp__espalier__get_experiment";
const INSTALL: &str = "`npm install -g @earendil-works/pi-coding-agent@1.11.0` installs Pi on Node.js 22.19 or later";
/// For Pi to start and connect, before the model can be blamed for a silence.
const START_TIME: Duration = Duration::from_secs(120);

/// What `kit/guard.ts` holds Pi to.
#[derive(Serialize)]
struct Limits<'a> {
    campaign: &'a str,
    calls: u32,
    experiment_seconds: u64,
    skill_folders: &'a [PathBuf],
}

pub(super) struct Pi<'a> {
    request: &'a Request,
    /// Pi's agent folder and its working folder, so that none of the user's settings or extensions load.
    home: TempDir,
    skill_folders: Vec<PathBuf>,
}

/// What came of one question.
#[derive(Default)]
pub(super) struct Session {
    pub calls: u32,
    /// The last thing that the model said.
    pub text: String,
    pub experiment: Option<u32>,
    /// Why the last try to start one failed.
    pub refusal: Option<String>,
    /// The model server or Pi failed, or stalled.
    pub failure: Option<String>,
    /// The model answered at least once.
    pub answered: bool,
    /// Pi saw the question through.
    pub finished: bool,
}

/// Ends Pi, and whatever it started, when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

impl<'a> Pi<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        let home = TempDir::with_prefix("espalier-pi-").map_err(Error::at(&std::env::temp_dir()))?;
        let mut settings = kit::pi_settings(&request.model);
        // The loop tries again by itself. Pi's own patience only ends a Pi that has outlived it.
        settings["retry"] = json!({ "enabled": false });
        settings["httpIdleTimeoutMs"] = json!((request.patience + START_TIME).as_millis().min(i32::MAX as u128) as u64);
        let files = [
            ("settings.json", settings.to_string()),
            ("models.json", kit::model_settings(&request.model)?.to_string()),
            ("mcp.json", kit::mcp_settings(&kit::mcp_url(&request.server)?).to_string()),
            ("SYSTEM.md", kit::guide(&request.kit)),
            ("guard.ts", GUARD.to_owned()),
        ];
        let skills = kit::skill_files().map(|(name, text)| (format!("skills/{name}"), text));
        for (name, text) in files.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(skills) {
            write_new(&home.path().join(name), &text)?;
        }
        // Of two skills with one name, Pi takes the first.
        let folders = [request.kit.join(kit::SKILLS_FOLDER), home.path().join("skills")];
        let skill_folders = folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        Ok(Self { request, home, skill_folders })
    }

    /// With 0 `calls`, the model is given no tools.
    pub fn ask(&self, prompt: &str, calls: u32, budget: &Budget) -> Result<Session> {
        let cannot_run = |cause| Error::Usage(format!("cannot run {}: {cause}; {INSTALL}", self.request.pi.display()));
        let mut process = self.start(prompt, calls).map_err(cannot_run)?;
        let events = events(process.0.stdout.take().expect("it is piped"));
        let mut session = Session::default();
        let mut silence_ends = Instant::now() + START_TIME;
        while !budget.is_over() && !session.finished && session.calls <= calls {
            match events.recv_timeout(TICK) {
                Ok(event) => {
                    session.follow(&event);
                    // A tool has Pi's own limit, and the first event comes before Pi has connected.
                    let is_own_wait = matches!(event["type"].as_str(), Some("session" | "tool_execution_start"));
                    silence_ends = Instant::now() + if is_own_wait { START_TIME } else { self.request.patience };
                }
                Err(RecvTimeoutError::Timeout) if Instant::now() < silence_ends => {}
                Err(RecvTimeoutError::Timeout) => {
                    session.failure = Some(format!("the model was silent for {} s", self.request.patience.as_secs()));
                    break;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let said = fs::read_to_string(self.home.path().join("stderr")).unwrap_or_default();
                    session.failure = Some(format!("Pi ended early: {}\n{INSTALL}", said.trim()));
                    break;
                }
            }
        }
        Ok(Session { calls: session.calls.min(calls), failure: session.failure.as_deref().map(hide_key), ..session })
    }

    fn start(&self, prompt: &str, calls: u32) -> io::Result<Process> {
        let Request { pi, campaign, experiment_time, .. } = self.request;
        let home = self.home.path();
        let mut command = Command::new(if pi.components().count() > 1 { std::path::absolute(pi)? } else { pi.clone() });
        command.arg("--agent-dir").arg(home).args(["--mode", "json", "--offline", "--no-session", "--no-approve"]);
        command.args(["--no-context-files", "--no-prompt-templates", "--no-skills", "--no-extensions"]);
        if calls == 0 {
            command.arg("--no-tools");
        } else {
            command.args(["--no-builtin-tools", "--exclude-tools", WITHHELD_TOOLS]);
            command.args(["--extension", "builtin:mcp", "--extension", "./guard.ts"]);
            self.skill_folders.iter().for_each(|folder| _ = command.arg("--skill").arg(folder));
        }
        let (experiment_seconds, skill_folders) = (experiment_time.as_secs(), &*self.skill_folders);
        let limits = serde_json::to_string(&Limits { campaign, calls, experiment_seconds, skill_folders })?;

        // As an argument, a prompt could be taken for an option or a file's name.
        let mut input = tempfile::tempfile_in(home)?;
        input.write_all(prompt.as_bytes()).and_then(|()| input.rewind())?;
        command.stdin(input).stdout(Stdio::piped()).stderr(fs::File::create(home.join("stderr"))?);
        // The keys go to the two servers alone.
        for proxy in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        // In a group of its own, so that Ctrl-C reaches only the loop.
        command.env("ESPALIER_LIMITS", limits).current_dir(home).process_group(0).spawn().map(Process)
    }
}

fn events(stdout: impl io::Read + Send + 'static) -> Receiver<Value> {
    let (sender, receiver) = mpsc::channel();
    let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
    thread::spawn(move || {
        lines.filter_map(|line| serde_json::from_slice(&line).ok()).try_for_each(|it| sender.send(it))
    });
    receiver
}

impl Session {
    fn follow(&mut self, event: &Value) {
        let message = &event["message"];
        match event["type"].as_str().unwrap_or_default() {
            "tool_execution_start" => self.calls += 1,
            "tool_execution_end" if event["toolName"] == "mcp__espalier__start_experiment" => {
                let result = text_of(&event["result"]);
                match experiment_number(&result).filter(|_| event["isError"] == false) {
                    None => self.refusal = Some(result),
                    started => self.experiment = started,
                }
            }
            "message_end" if message["role"] == "assistant" => {
                self.failure = message["errorMessage"].as_str().map(|cause| format!("the model failed: {cause}"));
                self.answered |= self.failure.is_none();
                let text = text_of(message);
                if !after_reasoning(&text).is_empty() {
                    self.text = after_reasoning(&text).to_owned();
                }
            }
            "agent_settled" => self.finished = true,
            _ => {}
        }
    }
}

fn experiment_number(result: &str) -> Option<u32> {
    result.strip_prefix("Experiment ")?.split([' ', ':']).next()?.parse().ok()
}

fn text_of(message: &Value) -> String {
    message["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()).collect()
}
