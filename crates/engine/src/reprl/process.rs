//! One engine process, from its handshake to its end.

use std::collections::BTreeMap;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use espalier_sandbox::{Child, Command, Sandbox, SandboxError};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Signal;

use super::coverage_map::{Bitmap, CoverageMap};
use super::{COMMANDS, REPLIES, Streams};
use crate::breakpoints::Breakpoints;
use crate::{EdgeSet, Engine, EngineError, StartFailure};

const HELLO: [u8; 4] = *b"HELO";
/// The last eight bytes are for the script's length.
const EXECUTE: [u8; 12] = *b"exec\0\0\0\0\0\0\0\0";
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How often a running script's memory is looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// How long past its timeout a script may go on when a busy machine has kept it from running.
const STARVATION_ALLOWANCE: Duration = Duration::from_secs(5);

/// How a wait for the engine ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Word([u8; 4]),
    Closed,
    TimedOut,
    OutOfMemory,
}

pub(crate) enum Death {
    /// There is no status where the engine closed its pipe but had to be killed.
    InScript(Option<ExitStatus>),
    BeforeScript,
}

/// What a process is started with.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub engine: &'a Engine,
    pub flags: &'a [String],
    pub memory_limit: u64,
    pub sandbox: &'a Sandbox,
    pub streams: &'a Streams,
    pub breakpoints: Option<&'a Breakpoints>,
}

pub(crate) struct Process {
    control: Control,
    /// A stock engine has none.
    bitmap: Option<Bitmap>,
    pub edge_count: u32,
    pub runs: u32,
}

/// The child and its two control pipes.
struct Control {
    child: Child,
    commands: PipeWriter,
    /// The child's end of `commands`. Holding it spares us SIGPIPE, and shows what a dead child left unread.
    unread_commands: PipeReader,
    replies: PipeReader,
    memory_limit: u64,
}

impl Process {
    pub(crate) fn start(launch: Launch) -> Result<Self, EngineError> {
        let Launch { engine, streams, breakpoints, .. } = launch;
        engine.check_unchanged()?;
        let mut env = engine.profile().env.clone();
        engine.stacks().extend_env(&mut env);
        if let Some(breakpoints) = breakpoints {
            breakpoints.extend_env(&mut env);
            if engine.profile().stock.is_some() {
                let control = Control::start(launch, &env, &[])?;
                return Ok(Self { control, bitmap: None, edge_count: breakpoints.count(), runs: 0 });
            }
        }

        let (map, map_file) = CoverageMap::create().map_err(EngineError::SharedMemory)?;
        env.insert("SHM_ID".into(), format!("/{}", map_file.path().file_name().unwrap_or_default().display()));
        let control = Control::start(launch, &env, &[map_file.as_fd()])?;
        let edge_count = map.edge_count();
        if edge_count == 0 {
            return Err(engine.failure(StartFailure::NoCoverage, streams));
        }
        let bitmap = map.into_bitmap(edge_count, map_file.as_file()).map_err(EngineError::SharedMemory)?;
        let bitmap = bitmap.ok_or_else(|| engine.failure(StartFailure::TooManyEdges(edge_count), streams))?;
        Ok(Self { control, bitmap: Some(bitmap), edge_count, runs: 0 })
    }

    /// Runs the script of this length that the streams hold.
    pub(crate) fn execute(
        &mut self,
        length: usize,
        timeout: Duration,
        interrupt: &AtomicBool,
        breakpoints: Option<&Breakpoints>,
    ) -> io::Result<Reply> {
        let mut command = EXECUTE;
        command[4..].copy_from_slice(&(length as u64).to_ne_bytes());
        self.runs += 1;
        breakpoints.map(Breakpoints::reset).transpose()?;
        if let Some(bitmap) = &mut self.bitmap {
            bitmap.clear();
            if breakpoints.is_some() {
                // This shell has no harness of ours to arm them.
                self.control.child.signal(Signal::TRAP)?;
            }
        }
        self.control.ask(&command, timeout, interrupt, breakpoints)
    }

    /// Goes on waiting after [`Reply::TimedOut`].
    pub(crate) fn keep_waiting(&mut self, timeout: Duration) -> io::Result<Reply> {
        self.control.ask(&[], timeout, &AtomicBool::new(false), None)
    }

    /// Asks the harness of a stock engine to give up the script.
    pub(crate) fn interrupt(&self) -> io::Result<()> {
        self.control.child.signal(Signal::INT)
    }

    pub(crate) fn copy_edges_to(&self, edges: &mut EdgeSet, breakpoints: Option<&Breakpoints>) -> io::Result<()> {
        if let Some(bitmap) = &self.bitmap {
            bitmap.copy_to(edges);
        } else if let Some(breakpoints) = breakpoints {
            edges.clear();
            edges.extend(breakpoints.hits()?);
        }
        Ok(())
    }

    pub(crate) fn resident_bytes(&self) -> io::Result<u64> {
        Ok(self.control.child.usage()?.resident_bytes)
    }

    /// Finds out what happened, after [`Reply::Closed`].
    pub(crate) fn into_death(self) -> io::Result<Death> {
        let status = self.control.child.finish(STARVATION_ALLOWANCE)?;
        let unread = rustix::io::ioctl_fionread(&self.control.unread_commands)?;
        Ok(if unread < EXECUTE.len() as u64 { Death::InScript(status) } else { Death::BeforeScript })
    }
}

impl Control {
    fn start(launch: Launch, env: &BTreeMap<String, String>, shared_files: &[BorrowedFd]) -> Result<Self, EngineError> {
        let Launch { engine, flags, memory_limit, sandbox, streams, breakpoints } = launch;
        let (unread_commands, commands) = io::pipe()?;
        let (replies, child_replies) = io::pipe()?;
        let mut descriptors = vec![(COMMANDS, unread_commands.as_fd()), (REPLIES, child_replies.as_fd())];
        descriptors.extend(streams.descriptors());
        descriptors.extend(engine.stacks().descriptor());
        descriptors.extend(breakpoints.into_iter().flat_map(Breakpoints::descriptors));
        streams.load("")?;
        let command = Command {
            program: engine.path(),
            args: &engine.args(flags),
            env: &env.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect::<Vec<_>>(),
            descriptors: &descriptors,
            shared_files,
        };
        let child = sandbox.spawn(command).map_err(|error| match error {
            SandboxError::Io(cause) => EngineError::Shell { path: engine.path().into(), cause },
            unsupported => unsupported.into(),
        })?;
        drop(child_replies);

        let control = Self { child, commands, unread_commands, replies, memory_limit };
        control.shake_hands()?.map_err(|failure| engine.failure(failure, streams))
    }

    fn shake_hands(mut self) -> io::Result<Result<Self, StartFailure>> {
        Ok(match self.ask(&[], HANDSHAKE_TIMEOUT, &AtomicBool::new(false), None)? {
            Reply::Word(HELLO) => Ok(self.commands.write_all(&HELLO).map(|()| self)?),
            Reply::Word(_) | Reply::TimedOut => Err(StartFailure::NoHandshake),
            Reply::Closed => {
                Err(self.child.finish(STARVATION_ALLOWANCE)?.map_or(StartFailure::NoHandshake, StartFailure::Exited))
            }
            Reply::OutOfMemory => Err(StartFailure::OutOfMemory),
        })
    }

    /// Sends a command and waits for the answer. Time in which the engine only waits for a core does not
    /// count against it, so that a busy machine does not turn good scripts into hangs. Nor does the time
    /// that breakpoints take, or a script that reaches much new code could never finish.
    fn ask(
        &mut self,
        command: &[u8],
        timeout: Duration,
        interrupt: &AtomicBool,
        breakpoints: Option<&Breakpoints>,
    ) -> io::Result<Reply> {
        let (started, cpu_before) = (Instant::now(), self.child.cpu_time()?);
        self.commands.write_all(command)?;
        let mut remaining = timeout;
        loop {
            if let Some(reply) = self.receive(remaining.min(WATCH_INTERVAL))? {
                return Ok(reply);
            }
            let (usage, elapsed) = (self.child.usage()?, started.elapsed());
            if usage.resident_bytes > self.memory_limit {
                return Ok(Reply::OutOfMemory);
            }
            let spent =
                if usage.idle { elapsed } else { elapsed.min(self.child.cpu_time()?.saturating_sub(cpu_before)) };
            let spent = spent.min(breakpoints.map_or(Ok(spent), Breakpoints::script_time)?);
            let overdue = spent >= timeout || elapsed >= timeout.saturating_add(STARVATION_ALLOWANCE);
            if overdue || interrupt.load(Ordering::Relaxed) {
                // It may be idle because it has just answered.
                return Ok(self.receive(Duration::ZERO)?.unwrap_or(Reply::TimedOut));
            }
            remaining = (timeout - spent).max(Duration::from_millis(1));
        }
    }

    fn receive(&mut self, patience: Duration) -> io::Result<Option<Reply>> {
        let patience = Timespec::try_from(patience).ok();
        match poll(&mut [PollFd::new(&self.replies, PollFlags::IN)], patience.as_ref()) {
            Ok(0) | Err(Errno::INTR) => return Ok(None),
            result => result?,
        };
        // SpiderMonkey's differential mode sends eight more bytes in the same write.
        let mut reply = [0; 12];
        let length = self.replies.read(&mut reply)?;
        Ok(Some(reply[..length].first_chunk().map_or(Reply::Closed, |word| Reply::Word(*word))))
    }
}
