//! Processes die and links are cut, and the workspace still gets everything once.

use std::fs::File;
use std::os::fd::AsFd;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use rustix::thread::move_into_link_name_space;

use super::ledger::Ledger;
use super::{Nats, Process, count, executions, server, wait_for_worker, wait_until, worker};
use crate::planted::run;
use crate::project::{Project, SELF_TEST};

/// One import crashes the engine, and so do many variants of the other.
fn crash_prone() -> Project {
    let near = format!("var armed = 0; if (armed) {SELF_TEST}");
    let project = Project::with(&[("crash.js", SELF_TEST), ("near.js", &near)]);
    project.json("corpus import --no-run crash.js near.js");
    project.json("corpus search --text armed --set-share 10%");
    project
}

/// Stops a worker, and lets it deliver the rest with an engine that it may not fuzz.
fn drain(project: &Project, ledger: &Ledger, name: &str, process: Process, url: &str) {
    process.stop();
    let _idle = worker(project, name, &format!("{url} --engine node"));
    wait_until(|| ledger.enter_spool(project, name) == 0, || format!("the spool of {name} to empty"));
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// `ESPALIER_KILLS=200` makes it the long form.
#[test]
fn kills_lose_and_duplicate_nothing() {
    let (project, ledger) = (crash_prone(), Ledger::default());
    let mut nats = Nats::start(&project, "");
    let url = ledger.relay("127.0.0.1", &nats.address).to_string();
    let mut hub = server(&project, &nats.address);
    let mut workers = ["a", "b"].map(|name| (name, worker(&project, name, &url)));
    wait_until(|| count(&project, "SELECT count(*) FROM findings") > 0, || format!("a finding:\n{}", hub.said()));

    let (mut rng, mut victims) = (fastrand::Rng::with_seed(setting("ESPALIER_SEED", 1)), [0, 1, 2, 3]);
    for kill in 0..setting("ESPALIER_KILLS", 8) as usize {
        if kill % victims.len() == 0 {
            // So that the kills fall on work in progress, however slow the machine is.
            let before = executions(&project);
            wait_until(|| executions(&project) > before, || format!("progress:\n{}", hub.said()));
            rng.shuffle(&mut victims);
        }
        thread::sleep(Duration::from_millis(rng.u64(..1500)));
        match victims[kill % victims.len()] {
            2 => nats.restart(&project),
            3 => {
                hub.kill();
                hub = server(&project, &nats.address);
            }
            index => {
                let (name, process) = &mut workers[index];
                process.kill();
                ledger.enter_spool(&project, name);
                *process = worker(&project, name, &url);
            }
        }
    }

    hub.wait_for("Fuzzing");
    for (name, process) in workers {
        process.wait_for("fuzzing under");
        drain(&project, &ledger, name, process, &url);
    }
    hub.stop();
    ledger.audit(&project);
}

#[test]
#[ignore = "makes network namespaces, which takes root"]
fn a_partition_heals() {
    // Whatever this thread starts is in the namespace that it is in at the time.
    thread::spawn(|| {
        let (near, far) = (Namespace::new("near"), Namespace::new("far"));
        near.ip(&format!("link add wire type veth peer name wire netns {}", far.0));
        for (side, address) in [(&near, "192.0.2.1/24"), (&far, "192.0.2.2/24")] {
            side.ip(&format!("address add {address} dev wire"));
            side.ip("link set wire up");
            side.ip("link set lo up");
        }
        near.enter();
        let (project, ledger) = (crash_prone(), Ledger::default());
        let nats = Nats::start(&project, "");
        let (url, hub) = (ledger.relay("192.0.2.1", &nats.address).to_string(), server(&project, &nats.address));
        far.enter();
        let process = worker(&project, "a", &url);
        wait_until(|| count(&project, "SELECT count(*) FROM findings") > 0, || format!("a finding:\n{}", hub.said()));

        near.ip("link set wire down");
        let before = ledger.enter_spool(&project, "a");
        process.wait_for("disconnected");
        project.json("config set nodes.WithStatement.weight 0");
        wait_for_worker(&project, "a", |worker| worker["state"] == "silent");
        wait_until(|| ledger.enter_spool(&project, "a") > before + 4, || "finds on the worker's disk".into());

        near.ip("link set wire up");
        wait_for_worker(&project, "a", |worker| worker["state"] == "fuzzing" && worker["revision"] == 1);
        drain(&project, &ledger, "a", process, &url);
        hub.stop();
        ledger.audit(&project);
    })
    .join()
    .unwrap();
}

/// It is deleted when it is dropped.
struct Namespace(String);

impl Namespace {
    fn new(side: &str) -> Self {
        let name = format!("espalier-test-{}-{side}", std::process::id());
        run(Command::new("ip").args(["netns", "add", &name]));
        Self(name)
    }

    fn ip(&self, command: &str) {
        run(Command::new("ip").args(["-n", &self.0]).args(command.split(' ')));
    }

    fn enter(&self) {
        move_into_link_name_space(File::open(format!("/run/netns/{}", self.0)).unwrap().as_fd(), None).unwrap();
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = Command::new("ip").args(["netns", "delete", &self.0]).status();
    }
}
