//! Runs scripts one after another, and replaces the engine's process when it must.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use espalier_sandbox::Sandbox;

use crate::breakpoints::Breakpoints;
use crate::crash::{History, reported_fault};
use crate::reprl::{Death, Launch, MAX_SCRIPT_BYTES, Process, Reply, Streams};
use crate::{EdgeSet, Engine, EngineError, Outcome, StartFailure};

/// How long an engine that has begun to report a fault may take to finish: stack traces are slow.
const REPORT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a harness may take to give up a script. Starting a process would take longer.
const INTERRUPT_TIMEOUT: Duration = Duration::from_millis(50);
/// Its status when it has, as in `serve.js`.
const INTERRUPTED: Reply = Reply::Word([0, 2, 0, 0]);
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
    history: History,
    sandbox: Sandbox,
    streams: Streams,
    /// A stock engine always has them, and any other only for a trace.
    breakpoints: Option<Breakpoints>,
    edges: EdgeSet,
    edge_count: u32,
}

/// What one script did. Its output is read only when asked for, and is untrusted text.
pub struct Execution<'a> {
    pub outcome: Outcome,
    /// By the clock, without the time to start a process or to handle breakpoints.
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

    /// Whether the script printed more, or wrote more to standard output, than can be read.
    pub fn is_cut_off(&self) -> bool {
        self.streams.printed.is_full() || self.streams.stdout.is_full()
    }

    /// Up to 1 MiB.
    pub fn stderr(&self) -> String {
        self.streams.stderr.text()
    }
}

impl Executor {
    /// Starts the engine, so a shell that does not work is refused here.
    pub fn new(engine: &Engine, limits: Limits) -> Result<Self, EngineError> {
        Self::launch(engine, limits, &[], engine.profile().stock.is_some())
    }

    /// Another executor like this one, with other flags, for runs whose coverage is of no interest.
    pub fn sibling(&self, flags: &[String]) -> Result<Self, EngineError> {
        let mut sibling = Self::launch(&self.engine, self.limits, flags, self.engine.profile().stock.is_some())?;
        sibling.set_interrupt(self.interrupt.clone());
        sibling.mute_all().map(|()| sibling)
    }

    /// Another executor like this one, which also records the order of edges.
    pub(crate) fn with_breakpoints(&self) -> Result<Self, EngineError> {
        Self::launch(&self.engine, self.limits, &self.flags, true)
    }

    fn launch(engine: &Engine, limits: Limits, flags: &[String], breakpoints: bool) -> Result<Self, EngineError> {
        let mut executor = Self {
            engine: engine.clone(),
            limits,
            flags: flags.to_vec(),
            breakpoints: if breakpoints { Some(Breakpoints::new(engine.code()?.clone())?) } else { None },
            interrupt: Arc::default(),
            process: None,
            history: History::default(),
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

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// False when the next script will start a process, which is when new flags cost nothing.
    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// Ends the process, so that the next script runs in a fresh one.
    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Says that these edges need not be reported any more.
    ///
    /// On a stock engine each reported edge costs a trap, so a script runs at full speed only once the common ones
    /// are muted. Any other engine goes on reporting them.
    pub fn mute(&mut self, edges: impl IntoIterator<Item = u32>) -> Result<(), EngineError> {
        Ok(self.breakpoints.as_mut().map_or(Ok(()), |breakpoints| breakpoints.set_muted(edges, true))?)
    }

    /// For work that needs no coverage, or only that of a few edges.
    pub fn mute_all(&mut self) -> Result<(), EngineError> {
        Ok(self.breakpoints.as_ref().map_or(Ok(()), Breakpoints::mute_all)?)
    }

    /// These edges are reported from now on, even those that a stock engine's harness keeps running too.
    pub fn unmute(&mut self, edges: impl IntoIterator<Item = u32>) -> Result<(), EngineError> {
        Ok(self.breakpoints.as_mut().map_or(Ok(()), |breakpoints| breakpoints.set_muted(edges, false))?)
    }

    /// An error is about the engine or the machine. Whatever the script does is an [`Outcome`].
    pub fn run(&mut self, source: &str, timeout: Duration) -> Result<Execution<'_>, EngineError> {
        let stock = self.engine.profile().stock.as_ref();
        let interruptible = stock.is_some_and(|stock| stock.interruptible);
        let script = if stock.is_some() { Cow::Owned(ascii_json(source)) } else { Cow::Borrowed(source) };
        if script.len() > MAX_SCRIPT_BYTES {
            return Err(EngineError::ScriptTooLarge(script.len()));
        }
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start()?,
        };
        if process.runs == 0 {
            self.history.take();
        }
        self.streams.load(&script)?;
        let (started, breakpoints) = (Instant::now(), self.breakpoints.as_ref());
        let mut reply = process.execute(script.len(), timeout, &self.interrupt, breakpoints)?;
        let duration = started.elapsed().saturating_sub(breakpoints.map_or(Ok(Duration::ZERO), Breakpoints::overhead)?);
        if reply == Reply::TimedOut && reported_fault(&self.streams.stderr.tail(), self.engine.profile()).is_some() {
            reply = process.keep_waiting(REPORT_TIMEOUT)?;
        } else if interruptible && reply == Reply::TimedOut {
            process.interrupt()?;
            reply = process.keep_waiting(INTERRUPT_TIMEOUT)?;
        } else if interruptible && reply == INTERRUPTED {
            // That was meant for the last script, which ended by itself just in time.
            return self.run(source, timeout);
        }
        process.copy_edges_to(&mut self.edges, breakpoints)?;

        let mut outcome = match reply {
            Reply::Word(status) => {
                self.process = self.is_reusable(&process)?.then_some(process);
                match status {
                    [0, 0, 0, 0] => Outcome::Ok,
                    _ if interruptible && reply == INTERRUPTED => Outcome::TimedOut,
                    _ => Outcome::Threw,
                }
            }
            Reply::TimedOut => Outcome::TimedOut,
            Reply::OutOfMemory => Outcome::OutOfMemory,
            Reply::Closed => match (process.runs, process.into_death()?) {
                (_, Death::InScript(status)) => Outcome::of_exit(status, &self.streams.stderr.tail(), &self.engine),
                (1, Death::BeforeScript) => return Err(self.failure(StartFailure::CannotRun("exited".into()))),
                // This script is not to blame, and has yet to run.
                (_, Death::BeforeScript) => return self.run(source, timeout),
            },
        };
        match &mut outcome {
            Outcome::Crashed(crash) => crash.earlier = self.history.take(),
            _ => self.history.push(source),
        }
        Ok(Execution { outcome, duration, edges: &self.edges, streams: &self.streams })
    }

    pub(crate) fn failure(&self, failure: StartFailure) -> EngineError {
        self.engine.failure(failure, &self.streams)
    }

    /// The edges that the last script hit breakpoints on, in order.
    pub(crate) fn hits(&self) -> Result<Vec<u32>, EngineError> {
        Ok(self.breakpoints.as_ref().map_or(Ok(Vec::new()), |breakpoints| breakpoints.hits().map(Vec::from_iter))?)
    }

    fn memory_limit(&self) -> u64 {
        self.limits.memory_mb.saturating_mul(1 << 20)
    }

    fn start(&self) -> Result<Process, EngineError> {
        let Self { engine, flags, sandbox, streams, breakpoints, .. } = self;
        let (memory_limit, breakpoints) = (self.memory_limit(), breakpoints.as_ref());
        Process::start(Launch { engine, flags, memory_limit, sandbox, streams, breakpoints })
    }

    /// A process that has grown to half the limit goes, so that a later script is not blamed for it.
    fn is_reusable(&self, process: &Process) -> Result<bool, EngineError> {
        let bloated = process.runs.is_multiple_of(RUNS_BETWEEN_MEMORY_CHECKS)
            && process.resident_bytes()? > self.memory_limit() / 2;
        Ok(!bloated && process.runs < self.limits.runs_per_process)
    }
}

/// A JSON string that no shell's idea of an encoding can change, and that has no NUL.
fn ascii_json(source: &str) -> String {
    let json = serde_json::Value::from(source).to_string();
    if json.is_ascii() {
        return json;
    }
    let escape = |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escape).collect()
}
