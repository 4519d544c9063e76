//! Runs scripts one after another, and replaces the engine's process when it must.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use espalier_sandbox::Sandbox;

use crate::outcome::reported_fault;
use crate::reprl::{Death, MAX_SCRIPT_BYTES, Process, Reply, Streams};
use crate::{EdgeSet, Engine, EngineError, Outcome, StartFailure};

/// How long an engine that has begun to report a fault may take to finish: stack traces are slow.
const REPORT_TIMEOUT: Duration = Duration::from_secs(5);
/// Scripts that end quickly are never watched, so what they leak is looked at this often.
const RUNS_BETWEEN_MEMORY_CHECKS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Resident memory of the engine's process.
    pub memory_mb: u64,
    /// How many scripts one process runs before it is replaced.
    pub runs_per_process: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_mb: 2048, runs_per_process: 1000 }
    }
}

/// Owns at most one engine process. It may move between threads.
pub struct Executor {
    engine: Engine,
    limits: Limits,
    flags: Vec<String>,
    interrupt: Arc<AtomicBool>,
    process: Option<Process>,
    sandbox: Sandbox,
    streams: Streams,
    edges: EdgeSet,
    edge_count: u32,
}

/// What one script did. Its output is read only when asked for, and is untrusted text.
pub struct Execution<'a> {
    pub outcome: Outcome,
    /// By the clock, without the time to start a process.
    pub duration: Duration,
    /// May be incomplete unless the outcome is `Ok` or `Threw`.
    pub edges: &'a EdgeSet,
    streams: &'a Streams,
}

impl Execution<'_> {
    /// What the script wrote through the profile's `print`, up to 16 MiB.
    pub fn printed(&self) -> String {
        self.streams.printed.text()
    }

    /// Up to 1 MiB.
    pub fn stdout(&self) -> String {
        self.streams.stdout.text()
    }

    /// Up to 1 MiB.
    pub fn stderr(&self) -> String {
        self.streams.stderr.text()
    }
}

impl Executor {
    /// Starts the engine, so a shell that does not work is refused here.
    pub fn new(engine: &Engine, limits: Limits) -> Result<Self, EngineError> {
        let mut executor = Self {
            engine: engine.clone(),
            limits,
            flags: Vec::new(),
            interrupt: Arc::default(),
            process: None,
            sandbox: engine.sandbox()?,
            streams: Streams::new()?,
            edges: EdgeSet::default(),
            edge_count: 0,
        };
        let process = executor.start()?;
        executor.edge_count = process.edge_count;
        executor.process = Some(process);
        Ok(executor)
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// How many edges the engine has. They are numbered from 1.
    pub fn edge_count(&self) -> u32 {
        self.edge_count
    }

    /// The flags that are passed after the profile's and the registration's.
    pub fn flags(&self) -> &[String] {
        &self.flags
    }

    /// The next script runs with these flags: in a new process, if they differ from the present ones.
    pub fn set_flags(&mut self, flags: &[String]) {
        if self.flags != flags {
            self.flags = flags.to_vec();
            self.stop();
        }
    }

    /// While `interrupt` is true, a script that does not end at once is cut short as [`Outcome::TimedOut`].
    pub fn set_interrupt(&mut self, interrupt: Arc<AtomicBool>) {
        self.interrupt = interrupt;
    }

    /// False when the next script will start a process, which is when new flags cost nothing.
    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// Ends the process, so that the next script runs in a fresh one.
    pub fn stop(&mut self) {
        self.process = None;
    }

    /// An error is about the engine or the machine. Whatever the script does is an [`Outcome`].
    pub fn run(&mut self, source: &str, timeout: Duration) -> Result<Execution<'_>, EngineError> {
        if source.len() > MAX_SCRIPT_BYTES {
            return Err(EngineError::ScriptTooLarge(source.len()));
        }
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start()?,
        };
        self.streams.load(source)?;
        let started = Instant::now();
        let mut reply = process.execute(source.len(), timeout, &self.interrupt)?;
        let duration = started.elapsed();
        if reply == Reply::TimedOut && reported_fault(&self.streams.stderr.tail(), self.engine.profile()).is_some() {
            reply = process.keep_waiting(REPORT_TIMEOUT)?;
        }
        process.copy_edges_to(&mut self.edges);

        let outcome = match reply {
            Reply::Word(status) => {
                self.process = self.is_reusable(&process)?.then_some(process);
                if status == [0; 4] { Outcome::Ok } else { Outcome::Threw }
            }
            Reply::TimedOut => Outcome::TimedOut,
            Reply::OutOfMemory => Outcome::OutOfMemory,
            Reply::Closed => match (process.runs, process.into_death()?) {
                (_, Death::InScript(status)) => {
                    Outcome::of_exit(status, self.streams.stderr.tail(), self.engine.profile())
                }
                (1, Death::BeforeScript) => return Err(self.failure(StartFailure::CannotRun("exited".into()))),
                // This script is not to blame, and has yet to run.
                (_, Death::BeforeScript) => return self.run(source, timeout),
            },
        };
        Ok(Execution { outcome, duration, edges: &self.edges, streams: &self.streams })
    }

    pub(crate) fn failure(&self, failure: StartFailure) -> EngineError {
        EngineError::Start { engine: self.engine.name().into(), failure, stderr: self.streams.stderr.tail() }
    }

    fn memory_limit(&self) -> u64 {
        self.limits.memory_mb.saturating_mul(1 << 20)
    }

    fn start(&self) -> Result<Process, EngineError> {
        Process::start(&self.engine, &self.flags, self.memory_limit(), &self.sandbox, &self.streams)
    }

    /// A process that has grown to half the limit goes, so that a later script is not blamed for it.
    fn is_reusable(&self, process: &Process) -> Result<bool, EngineError> {
        let bloated = process.runs.is_multiple_of(RUNS_BETWEEN_MEMORY_CHECKS)
            && process.resident_bytes()? > self.memory_limit() / 2;
        Ok(!bloated && process.runs < self.limits.runs_per_process)
    }
}
