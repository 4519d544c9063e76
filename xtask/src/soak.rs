//! Fuzzes engines side by side for a long time, and shows what each `espalier fuzz` holds meanwhile and leaves behind.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};

use crate::product::{Product, json_of};

#[derive(clap::Args)]
pub struct Options {
    /// Each gets a campaign of its name, with one job
    #[arg(long = "engine", value_name = "NAME", default_values = ["quickjs", "node"])]
    engines: Vec<String>,
    /// One in which the engines are registered [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    #[arg(long, default_value = "1h", value_parser = humantime::parse_duration)]
    time: Duration,
    /// How many rows each engine gets
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    rows: u32,
}

/// It is killed if the soak fails.
struct Fuzzer(Child);

impl Drop for Fuzzer {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (espalier, scratch) = (Product::build()?, tempfile::tempdir()?);
    let workspace = options.workspace.as_deref().unwrap_or(scratch.path());
    // A process that outlives its parent becomes a child of this one, and so can be counted.
    set_child_subreaper(Some(getpid()))?;
    let mut fuzzers = Vec::new();
    for engine in &options.engines {
        let mut fuzz = espalier.command(workspace, ["fuzz", "--jobs", "1", "--campaign", engine, "--engine", engine]);
        fuzzers.push((engine, Fuzzer(fuzz.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)));
    }

    println!("engine     seconds  executions  samples  own MB  threads  children  descriptors  shared objects");
    for row in 1..=options.rows {
        sleep(options.time / options.rows);
        for (engine, Fuzzer(child)) in &mut fuzzers {
            ensure!(child.try_wait()?.is_none(), "`espalier fuzz --engine {engine}` has ended by itself");
            // A campaign is listed only once its engine has been discovered.
            let campaigns = json_of(&mut espalier.command(workspace, ["campaign", "list"]))?;
            let status = campaigns.as_array().into_iter().flatten().find(|it| it["name"] == **engine);
            let figure = |name| status.and_then(|it| it["figures"][name].as_u64()).unwrap_or(0);
            let [executions, samples] = ["executions", "corpus"].map(figure);
            let (pid, seconds) = (child.id(), (options.time * row / options.rows).as_secs());
            let (threads, descriptors) = (entries(pid, "task")?, entries(pid, "fd")?);
            let (megabytes, children, shared) = (own_megabytes(pid)?, children(pid)?, shared_objects(pid)?);
            println!(
                "{engine:<10} {seconds:>7} {executions:>11} {samples:>8} {megabytes:>7} {threads:>8} {children:>9} \
                 {descriptors:>12} {shared:>15}"
            );
        }
    }

    for (engine, Fuzzer(child)) in &mut fuzzers {
        kill_process(Pid::from_child(child), Signal::TERM)?;
        ensure!(child.wait()?.success(), "`espalier fuzz --engine {engine}` did not end cleanly");
    }
    let (processes, shared) = (children(std::process::id())?, named_objects()?);
    println!("Left behind: {processes} processes and {shared} shared-memory objects");
    ensure!(processes + shared == 0, "something has leaked");
    Ok(())
}

fn entries(pid: u32, folder: &str) -> Result<usize> {
    Ok(fs::read_dir(format!("/proc/{pid}/{folder}"))?.count())
}

/// Resident, and not a mapped file.
fn own_megabytes(pid: u32) -> Result<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let kilobytes = status.split_once("RssAnon:").and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(kilobytes.context("the process has no memory")?.parse::<u64>()? >> 10)
}

/// Zombies count too.
fn children(pid: u32) -> Result<usize> {
    let statuses = fs::read_dir("/proc")?.flatten().filter_map(|it| fs::read_to_string(it.path().join("status")).ok());
    let parent = format!("\nPPid:\t{pid}\n");
    Ok(statuses.filter(|status| status.contains(&parent)).count())
}

/// The shared-memory objects that a process has mapped.
fn shared_objects(pid: u32) -> Result<usize> {
    let maps = fs::read_to_string(format!("/proc/{pid}/maps"))?;
    Ok(maps.lines().filter(|line| line.contains(" /dev/shm/") || line.contains(" /memfd:")).count())
}

/// Of any Espalier on this machine. A coverage map has a name only while its engine starts.
fn named_objects() -> Result<usize> {
    let names = fs::read_dir("/dev/shm")?.flatten().map(|entry| entry.file_name());
    Ok(names.filter(|name| name.to_string_lossy().starts_with("espalier-")).count())
}
