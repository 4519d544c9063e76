//! Measures a campaign on workers. It needs `nats-server` and two idle cores.

mod replay;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use espalier_campaign::{WorkerState, WorkerStatus};
use espalier_store::Store;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::product::{Product, json_of, on_cores};

const CAMPAIGN: &str = "default";
/// A worker's speed is that of its last three seconds.
const SETTLING: Duration = Duration::from_secs(4);
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Options {
    /// How long the campaign runs before anything is measured
    #[arg(long, default_value = "20s", value_parser = humantime::parse_duration)]
    warm_up: Duration,
    /// How long each measurement takes
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// How often one worker and two are compared; 0 leaves out that and the change of configuration
    #[arg(long, value_name = "N", default_value_t = 2)]
    rounds: u32,
    /// How many workers are simulated; it can be repeated
    #[arg(long, value_name = "N", default_values_t = [500])]
    workers: Vec<usize>,
}

pub fn run(options: &Options) -> Result<()> {
    let rig = Rig::new()?;
    let workspace = rig.path("server");
    let (server, first) = (rig.server(&workspace, "0-1")?, rig.worker("first", "0")?);
    await_workers(&workspace, |workers| workers.len() == 1)?;
    sleep(options.warm_up);
    if options.rounds > 0 {
        compare(&rig, &workspace, options)?;
    }
    // The replays start from the campaign as it was when the recording began.
    drop(server);
    let before = rig.copy(&workspace, "before")?;
    let server = rig.server(&workspace, "0-1")?;
    let recording = replay::record(&rig, options.time)?;
    drop((first, server));
    replay::run(&rig, &before, &recording, &options.workers)
}

/// The server and the broker share the two cores with the workers.
fn compare(rig: &Rig, workspace: &Path, options: &Options) -> Result<()> {
    let speed = |count: usize| {
        await_workers(workspace, |workers| workers.len() == count)?;
        sleep(SETTLING);
        let readings = (0..options.time.as_secs().max(1)).map(|_| {
            sleep(Duration::from_secs(1));
            Ok(fuzzing(workspace)?.iter().map(|worker| worker.speed).sum())
        });
        let readings = readings.collect::<Result<Vec<f64>>>()?;
        anyhow::Ok(readings.iter().sum::<f64>() / readings.len() as f64)
    };
    // A campaign slows down as its samples grow, so one worker is measured before two and after.
    let (mut before, mut revision) = (speed(1)?, 0);
    for _ in 0..options.rounds {
        let second = rig.worker("second", "1")?;
        let (two, mut delays) = (speed(2)?, Vec::new());
        for weight in ["1.01", "1.02", "1.03"] {
            json_of(&mut rig.espalier.command(workspace, ["config", "set", "nodes.WithStatement.weight", weight]))?;
            let changed = Instant::now();
            revision += 1;
            await_workers(workspace, |workers| workers.iter().all(|worker| worker.revision == Some(revision)))?;
            delays.push(changed.elapsed());
        }
        drop(second);
        let after = speed(1)?;
        let ratio = 2.0 * two / (before + after);
        println!(
            "Two workers make {ratio:.2} times the executions of one ({before:.0}, {two:.0}, {after:.0} a second)"
        );
        println!("Both have a change of configuration in force, and the server knows it, after {delays:.2?}");
        before = after;
    }
    Ok(())
}

fn fuzzing(workspace: &Path) -> Result<Vec<WorkerStatus>> {
    let workers = Store::open(workspace)?.campaign(CAMPAIGN).workers()?.into_iter().map(|worker| worker.status);
    Ok(workers.filter(|worker| worker.state == WorkerState::Fuzzing).collect())
}

fn await_workers(workspace: &Path, wanted: impl Fn(&[WorkerStatus]) -> bool) -> Result<()> {
    let started = Instant::now();
    while !wanted(&fuzzing(workspace)?) {
        ensure!(started.elapsed() < PATIENCE, "the workers are still {:?}", fuzzing(workspace)?);
        sleep(Duration::from_millis(50));
    }
    Ok(())
}

struct Rig {
    espalier: Product,
    url: String,
    _broker: Process,
    folder: TempDir,
}

impl Rig {
    fn new() -> Result<Self> {
        let (espalier, folder) = (Product::build()?, TempDir::new()?);
        let mut nats = Command::new("nats-server");
        nats.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(folder.path()).stderr(Stdio::piped());
        let mut broker = Process(nats.spawn().context("cannot start nats-server")?);
        let mut log = BufReader::new(broker.0.stderr.take().context("it has no log")?).lines().map_while(Result::ok);
        let url = log.find_map(|line| Some(line.split_once("client connections on ")?.1.to_owned()));
        thread::spawn(move || log.for_each(drop));
        Ok(Self { espalier, url: url.context("nats-server does not listen")?, _broker: broker, folder })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Of a workspace that is not in use.
    fn copy(&self, workspace: &Path, name: &str) -> Result<PathBuf> {
        ensure!(Command::new("cp").arg("-r").arg(workspace).arg(self.path(name)).status()?.success(), "cannot copy");
        Ok(self.path(name))
    }

    fn server(&self, workspace: &Path, cores: &str) -> Result<Process> {
        self.start(workspace, &["fuzz", "--jobs", "0"], cores)
    }

    fn worker(&self, name: &str, core: &str) -> Result<Process> {
        self.start(&self.path(name), &["worker", "--jobs", "1", "--name", name], core)
    }

    fn start(&self, workspace: &Path, arguments: &[&str], cores: &str) -> Result<Process> {
        let mut command = on_cores(self.espalier.command(workspace, arguments).args(["--nats", &self.url]), cores);
        Ok(Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?))
    }
}

/// Dropping it asks it to end, and waits for that.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}
