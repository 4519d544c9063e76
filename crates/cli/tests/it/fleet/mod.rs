//! A campaign on many machines, with real processes and a real `nats-server`.

mod faults;
mod ledger;
mod merging;
mod security;
mod steering;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::project::Project;

/// It only ends a test that would otherwise wait for ever.
const PATIENCE: Duration = Duration::from_secs(240);

/// It writes to a log, and is killed when it is dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn start(project: &Project, name: &str, command: &mut Command) -> Self {
        let log = project.path(&format!("{name}.log"));
        let child = command.stdout(Stdio::null()).stderr(File::create(&log).unwrap()).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")), log }
    }

    fn said(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        wait_until(|| self.said().contains(text), || format!("`{text}` in:\n{}", self.said()));
    }

    /// It must have been running.
    fn kill(&mut self) {
        assert!(self.child.try_wait().unwrap().is_none(), "it has ended by itself:\n{}", self.said());
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }

    fn stop(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success(), "{}", self.said());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Nats {
    process: Process,
    pub address: String,
}

impl Nats {
    /// On a free port. Its limit on messages is so low that many travel in pieces.
    pub fn start(project: &Project, settings: &str) -> Self {
        project.write("nats.conf", format!("max_payload: 8192\njetstream {{ store_dir: nats }}\n{settings}"));
        Self::listen(project, "-1")
    }

    fn restart(&mut self, project: &Project) {
        self.process.kill();
        *self = Self::listen(project, self.address.rsplit(':').next().unwrap());
    }

    fn listen(project: &Project, port: &str) -> Self {
        // Debian puts it where only root's PATH looks.
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut command = Command::new("nats-server");
        command
            .args(["-c", "nats.conf", "-a", "127.0.0.1", "-p", port])
            .current_dir(project.path(""))
            .env("PATH", path);
        let process = Process::start(project, "nats", &mut command);
        process.wait_for("Server is ready");
        let said = process.said();
        let address = said.lines().find_map(|line| line.split_once("client connections on ")).unwrap().1.to_owned();
        Self { process, address }
    }
}

/// The server's side, with all the work left to workers.
fn server(project: &Project, url: &str) -> Process {
    Process::start(project, "server", &mut project.command(&format!("fuzz --jobs 0 --nats {url}")))
}

/// With a workspace of its own, which has its name.
pub fn worker(project: &Project, name: &str, options: &str) -> Process {
    let command = format!("worker --workspace {name} --name {name} --jobs 1 --nats {options}");
    Process::start(project, name, &mut project.command(&command))
}

/// Returns what the server says of the worker, once that is as wanted.
#[track_caller]
fn wait_for_worker(project: &Project, name: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    let mut found = None;
    let is_there = || {
        let listed = project.command("workers --json").output().unwrap().stdout;
        let workers: Vec<Value> = serde_json::from_slice(&listed).unwrap_or_default();
        found = workers.into_iter().find(|worker| worker["name"] == name && wanted(worker));
        found.is_some()
    };
    wait_until(is_there, || format!("{name} among {}", project.json("workers")));
    found.unwrap()
}

fn database(project: &Project) -> Connection {
    Connection::open(project.path(".espalier/workspace.sqlite")).unwrap()
}

/// The one number that a query gives.
fn count(project: &Project, sql: &str) -> u64 {
    database(project).query_row(sql, [], |row| row.get::<_, Option<i64>>(0)).unwrap().unwrap_or(0) as u64
}

fn executions(project: &Project) -> u64 {
    count(project, "SELECT figures ->> 'executions' FROM campaigns")
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool, awaited: impl Fn() -> String) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {}", awaited());
        std::thread::sleep(Duration::from_millis(200));
    }
}
