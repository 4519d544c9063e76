//! A confined Node.js process that runs cases, and is started anew when one kills it.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use espalier_sandbox::{Child, Command, Confinement, Sandbox};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::value::{Call, Value};

/// A feature is a probe, shifted by this much, and a rough count of its hits.
pub const COUNT_BITS: u32 = 3;

const MOST_MEMORY: u64 = 1 << 30;
const MOST_ANSWER_BYTES: usize = 256 << 20;
/// In processor time, so that a busy machine does not look like a hang.
const BATCH_LIMIT: Duration = Duration::from_millis(500);
const CASE_LIMIT: Duration = Duration::from_secs(1);
const LOAD_LIMIT: Duration = Duration::from_secs(10);
/// How long a runner may sleep without answering.
const IDLE_LIMIT: Duration = Duration::from_secs(2);
const WATCH_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
const REPLAY_CHUNK: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Instrumented,
    Plain,
    /// Plain, in another time zone and locale, and loaded on another day.
    Abroad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Returned,
    Threw,
    /// It threw a `TypeError` or its like that the engine made.
    Crashed,
    Hung,
    Exited,
    Unsettled,
    /// It reached for files, the network, programs or the environment.
    Escaped,
    /// Its arguments could not be made, or it left an unhandled error behind.
    Invalid,
}

/// Two values that were compared.
pub type Hint = (Value, Value);

/// What instrumented code saw of a case.
#[derive(Debug, Deserialize)]
pub struct Trace {
    pub ending: Ending,
    /// The ending, or the `typeof` of the result.
    pub outcome: String,
    pub grade: u8,
    pub features: Vec<u32>,
    /// The probes that the call itself hit, after its receiver and arguments were made.
    pub direct: Vec<usize>,
    pub nearer: Vec<(usize, f64)>,
    pub hints: Vec<Hint>,
    pub value: Value,
}

/// All that a test may assert about a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    pub value: Value,
    pub awaited: bool,
    pub iterated: Option<Iterated>,
    /// The iterator was stopped before its end.
    pub endless: bool,
    pub before: State,
    pub after: State,
    /// It used the clock, timers or randomness.
    pub r#virtual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Iterated {
    Sync,
    Async,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub receiver: Value,
    pub args: Vec<Value>,
}

#[derive(Deserialize)]
pub struct Recorded {
    pub outcome: Outcome,
    pub stack: String,
}

#[derive(Deserialize)]
pub struct Batch {
    pub ran: usize,
    pub finds: Vec<(usize, Trace)>,
    /// Some call took very long.
    pub slow: bool,
}

#[derive(Deserialize)]
pub struct Loaded {
    pub probes: Vec<usize>,
    pub error: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "lowercase")]
enum Request<'a> {
    Load { file: &'a str },
    Search { calls: &'a [Call], loose: bool },
    Trace { calls: &'a [Call], fresh: bool },
    Record { calls: &'a [Call], fresh: bool },
}

/// Starts runners for one project.
pub struct Launcher {
    sandbox: Sandbox,
    node: PathBuf,
    scripts: PathBuf,
    /// Loaded at each start, so that loading does not count against a case.
    pub preload: Vec<String>,
}

pub struct Runner<'a> {
    launcher: &'a Launcher,
    flavor: Flavor,
    process: Option<Process>,
}

struct Process {
    child: Child,
    requests: PipeWriter,
    answers: PipeReader,
    buffer: Vec<u8>,
}

impl Trace {
    pub fn probes(&self) -> impl Iterator<Item = usize> {
        self.features.iter().map(|&feature| (feature >> COUNT_BITS) as usize)
    }

    /// For a case that did not let the runner answer.
    pub fn killed() -> Self {
        let (features, direct, nearer, hints) = Default::default();
        Self {
            ending: Ending::Hung,
            outcome: "killed".into(),
            grade: 0,
            features,
            direct,
            nearer,
            hints,
            value: Value::Null,
        }
    }
}

impl Launcher {
    pub fn new(node: PathBuf, scripts: &Path, mut readable: Vec<PathBuf>, confinement: Confinement) -> Result<Self> {
        // A Node.js outside the system's folders may keep its libraries beside its `bin`.
        readable.extend(node.parent().and_then(Path::parent).map(|prefix| prefix.join("lib")));
        readable.extend([node.clone(), scripts.into(), "/usr/share/nodejs".into()]);
        readable.retain(|path| path.exists());
        Ok(Self { sandbox: Sandbox::new(confinement, &readable)?, node, scripts: scripts.into(), preload: Vec::new() })
    }

    pub fn bundle_path(&self, flavor: Flavor) -> PathBuf {
        self.scripts.join(if flavor == Flavor::Instrumented { "instrumented.json" } else { "plain.json" })
    }

    pub fn runner(&self, flavor: Flavor) -> Runner<'_> {
        Runner { launcher: self, flavor, process: None }
    }

    fn start(&self, flavor: Flavor) -> Result<Process> {
        let ((their_requests, requests), (answers, their_answers)) = (io::pipe()?, io::pipe()?);
        let nothing = File::options().read(true).write(true).open("/dev/null")?;
        let [script, bundle] =
            [self.scripts.join("runner/main.js"), self.bundle_path(flavor)].map(|path| path.display().to_string());
        let (place, zone, locale) = match flavor {
            Flavor::Abroad => ("abroad", "Pacific/Chatham", "de_DE.UTF-8"),
            _ => ("home", "UTC", "en_US.UTF-8"),
        };
        let null = nothing.as_fd();
        let child = self.sandbox.spawn(Command {
            program: &self.node,
            args: &["--max-old-space-size=768".into(), "--stack-trace-limit=6".into(), script, bundle, place.into()],
            env: &[("OPENSSL_CONF", "/dev/null"), ("NODE_ENV", "test"), ("TZ", zone), ("LANG", locale)],
            descriptors: &[(0, null), (1, null), (2, null), (3, their_requests.as_fd()), (4, their_answers.as_fd())],
            shared_files: &[],
        })?;
        drop((their_requests, their_answers));
        let mut process = Process { child, requests, answers, buffer: Vec::new() };
        let ready = process.ask::<Vec<Trace>>(&Request::Trace { calls: &[], fresh: false }, LOAD_LIMIT)?;
        ready
            .with_context(|| format!("{} does not start when it is confined. Try --unconfined", self.node.display()))?;
        for file in &self.preload {
            process
                .ask::<Loaded>(&Request::Load { file }, LOAD_LIMIT)?
                .with_context(|| format!("{file} no longer loads"))?;
        }
        Ok(process)
    }
}

/// Each method gives `None` for work that killed the process, or ran out of time or memory.
impl Runner<'_> {
    pub fn load(&mut self, file: &str) -> Result<Option<Loaded>> {
        self.ask(&Request::Load { file }, LOAD_LIMIT)
    }

    pub fn search(&mut self, calls: &[Call], loose: bool) -> Result<Option<Batch>> {
        self.ask(&Request::Search { calls, loose }, BATCH_LIMIT)
    }

    /// Starts the process if it is not running, so that the time is not counted against a function.
    pub fn warm_up(&mut self) -> Result<()> {
        if self.process.is_none() {
            self.process = Some(self.launcher.start(self.flavor)?);
        }
        Ok(())
    }

    /// Traces calls on the modules as they are, and does not look for the one that kills.
    pub fn attempt(&mut self, calls: &[Call]) -> Result<Option<Vec<Trace>>> {
        self.ask(&Request::Trace { calls, fresh: false }, BATCH_LIMIT)
    }

    /// With `fresh`, each case gets newly loaded modules.
    pub fn trace(&mut self, calls: &[Call], fresh: bool) -> Result<Vec<Option<Trace>>> {
        self.replay(calls, |calls| Request::Trace { calls, fresh })
    }

    pub fn record(&mut self, calls: &[Call], fresh: bool) -> Result<Vec<Option<Recorded>>> {
        self.replay(calls, |calls| Request::Record { calls, fresh })
    }

    fn replay<'c, T: DeserializeOwned>(
        &mut self,
        calls: &'c [Call],
        request: impl Fn(&'c [Call]) -> Request<'c>,
    ) -> Result<Vec<Option<T>>> {
        let mut answers = Vec::new();
        for chunk in calls.chunks(REPLAY_CHUNK) {
            match self.ask::<Vec<T>>(&request(chunk), CASE_LIMIT)? {
                Some(all) if all.len() == chunk.len() => answers.extend(all.into_iter().map(Some)),
                _ if chunk.len() == 1 => answers.push(None),
                _ => {
                    for single in chunk.chunks(1) {
                        answers.push(self.ask::<Vec<T>>(&request(single), CASE_LIMIT)?.and_then(|mut one| one.pop()));
                    }
                }
            }
        }
        Ok(answers)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request, limit: Duration) -> Result<Option<T>> {
        let mut process = self.process.take().map_or_else(|| self.launcher.start(self.flavor), Ok)?;
        let answer = process.ask(request, limit)?;
        self.process = answer.is_some().then_some(process);
        Ok(answer)
    }
}

impl Process {
    fn ask<T: DeserializeOwned>(&mut self, request: &Request, limit: Duration) -> Result<Option<T>> {
        self.buffer.clear();
        serde_json::to_writer(&mut self.buffer, request)?;
        self.buffer.push(b'\n');
        let Ok(started) = self.child.cpu_time() else { return Ok(None) };
        if self.requests.write_all(&self.buffer).is_err() {
            return Ok(None);
        }
        self.buffer.clear();
        let mut chunk = [0; 1 << 16];
        while self.buffer.last() != Some(&b'\n') {
            if !self.wait(started + limit)? {
                return Ok(None);
            }
            let length = self.answers.read(&mut chunk)?;
            if length == 0 || self.buffer.len() > MOST_ANSWER_BYTES {
                return Ok(None);
            }
            self.buffer.extend(&chunk[..length]);
        }
        // The code under test shares the runner's built-ins, and may have broken them.
        Ok(serde_json::from_slice::<Result<T, String>>(&self.buffer).ok().and_then(Result::ok))
    }

    /// Whether there is something to read before the process has used too much.
    fn wait(&self, cpu_deadline: Duration) -> Result<bool> {
        let mut busy_at = Instant::now();
        loop {
            match poll(&mut [PollFd::new(&self.answers, PollFlags::IN)], Some(&WATCH_INTERVAL)) {
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                Ok(_) => return Ok(true),
                Err(error) => return Err(anyhow!(error)),
            }
            let (Ok(usage), Ok(time)) = (self.child.usage(), self.child.cpu_time()) else { return Ok(false) };
            if !usage.idle {
                busy_at = Instant::now();
            }
            if time > cpu_deadline || usage.resident_bytes > MOST_MEMORY || busy_at.elapsed() > IDLE_LIMIT {
                return Ok(false);
            }
        }
    }
}
