//! Runs the owner's command on each new finding. It only reads the workspace, so no campaign can wait for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use espalier_campaign::Id;
use espalier_store::{Store, StoredFinding};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::Result;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How many seconds a finding may wait for triage, which makes its reproducer small.
const TRIAGE_PATIENCE: u32 = 60;
const AT_ONCE: usize = 4;
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// How long the end of Espalier waits for commands. Those that have started then go on alone.
const GRACE: Duration = Duration::from_secs(2);
const GRACE_INTERVAL: Duration = Duration::from_millis(20);
const QUOTED_BYTES: u64 = 1000;

/// At work until it is dropped. Only the machine's owner may start one, as it names a program to run.
pub struct FindingCommand(Option<(Sender<()>, JoinHandle<()>)>);

impl FindingCommand {
    /// `command` is for `sh`. Without a campaign, it is for all of them. `notice` hears of failures.
    pub fn start(workspace: PathBuf, campaign: Option<String>, command: String, notice: fn(&str)) -> Self {
        let (alive, dropped) = mpsc::channel();
        let announcer = Announcer { workspace, campaign, command, notice, calls: Vec::new(), failure: None };
        Self(Some((alive, thread::spawn(move || announcer.work(&dropped)))))
    }
}

impl Drop for FindingCommand {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

struct Announcer {
    workspace: PathBuf,
    campaign: Option<String>,
    command: String,
    notice: fn(&str),
    calls: Vec<Call>,
    /// Why the last turn failed, which is not said twice in a row.
    failure: Option<String>,
}

/// The command, running for one finding.
struct Call {
    finding: Id,
    child: Child,
    output: File,
    started: Instant,
}

impl Announcer {
    fn work(mut self, dropped: &Receiver<()>) {
        while dropped.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            self.take_turn(TRIAGE_PATIENCE);
        }
        // No more triage is coming.
        let deadline = Instant::now() + GRACE;
        self.take_turn(0);
        while !self.calls.is_empty() && Instant::now() < deadline {
            thread::sleep(GRACE_INTERVAL);
            self.take_turn(0);
        }
    }

    fn take_turn(&mut self, patience: u32) {
        let notice = self.notice;
        self.calls.retain_mut(|call| {
            call.is_running().unwrap_or_else(|error| {
                notice(&format!("The command for finding {} failed: {error}", call.finding));
                false
            })
        });
        let failure =
            self.start_more(patience).err().map(|error| format!("Cannot run the command on findings: {error}"));
        failure.iter().filter(|_| failure != self.failure).for_each(|failure| notice(failure));
        self.failure = failure;
    }

    fn start_more(&mut self, patience: u32) -> Result<()> {
        // A campaign that has yet to start may not get as far as making a workspace.
        if !Store::exists(&self.workspace)? {
            return Ok(());
        }
        let store = Store::open(&self.workspace)?;
        while self.calls.len() < AT_ONCE
            && let Some((campaign, stored)) = store.take_unannounced(self.campaign.as_deref(), patience)?
        {
            match self.call(&campaign, &stored) {
                Ok(call) => self.calls.push(call),
                Err(error) => {
                    (self.notice)(&format!("Cannot start the command for finding {}: {error}", stored.finding.id))
                }
            }
        }
        Ok(())
    }

    /// Files stand in for pipes, so that a command may ignore its input, and may outlive this process.
    fn call(&self, campaign: &str, stored: &StoredFinding) -> io::Result<Call> {
        let (mut input, output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        writeln!(input, "{}", serde_json::to_string(stored)?)?;
        input.rewind()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &self.command]).stdin(input).stdout(output.try_clone()?).stderr(output.try_clone()?);
        shell.env("ESPALIER_WORKSPACE", std::path::absolute(&self.workspace)?).env("ESPALIER_CAMPAIGN", campaign);
        shell.env("ESPALIER_FINDING", stored.finding.id.to_string());
        Ok(Call { finding: stored.finding.id, child: shell.process_group(0).spawn()?, output, started: Instant::now() })
    }
}

impl Call {
    /// An error says how it failed.
    fn is_running(&mut self) -> io::Result<bool> {
        let cause = match self.child.try_wait()? {
            Some(status) if status.success() => return Ok(false),
            Some(status) => status.to_string(),
            None if self.started.elapsed() < TIME_LIMIT => return Ok(true),
            None => {
                kill_process_group(Pid::from_child(&self.child), Signal::KILL)?;
                self.child.wait()?;
                format!("it was still running after {TIME_LIMIT:?}")
            }
        };
        let mut tail = Vec::new();
        self.output.seek(SeekFrom::Start(self.output.metadata()?.len().saturating_sub(QUOTED_BYTES)))?;
        (&self.output).take(QUOTED_BYTES).read_to_end(&mut tail)?;
        Err(io::Error::other(format!("{cause}\n{}", String::from_utf8_lossy(&tail)).trim_end()))
    }
}
