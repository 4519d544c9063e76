use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{self, Stdio};
use std::time::Duration;
use std::{env, thread};

use espalier_sandbox::Confinement::Confined;
use espalier_sandbox::{Command, Sandbox};

use crate::Probe;

#[test]
fn dropping_a_child_ends_it() {
    let (child, pid) = Probe::new().holding(Confined, 0);
    drop(child);
    assert!(!Path::new("/proc").join(pid).exists());
}

#[test]
fn a_child_outlives_the_thread_and_the_sandbox_that_started_it() {
    let (child, _) = thread::spawn(|| Probe::new().holding(Confined, 0)).join().unwrap();
    assert_eq!(child.finish(Duration::from_millis(100)).unwrap(), None);
}

#[test]
fn usage_follows_the_child() {
    let probe = Probe::new();
    let [small, large] = [0, 64].map(|megabytes| probe.holding(Confined, megabytes).0);
    assert!(small.usage().unwrap().resident_bytes < 16 << 20);
    assert!((60 << 20..80 << 20).contains(&large.usage().unwrap().resident_bytes));
    assert!(large.cpu_time().unwrap() > Duration::ZERO);
}

/// The test runs itself again as the parent that is to be killed.
#[test]
fn a_child_dies_when_its_parent_is_killed() {
    const PROBE: &str = "ESPALIER_TEST_PROBE";
    if let Some(program) = env::var_os(PROBE) {
        let (args, stderr) = (&["hold".into()], io::stderr());
        let descriptors = &[(1, stderr.as_fd())];
        let command = Command { program: program.as_ref(), args, env: &[], descriptors, shared_files: &[] };
        let _child = Sandbox::new(Confined, &[program.clone().into()]).unwrap().spawn(command).unwrap();
        io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let probe = Probe::new();
    let mut parent = process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "lifetime::a_child_dies_when_its_parent_is_killed"])
        .env(PROBE, &probe.path)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(parent.stderr.take().unwrap());
    let mut ready = String::new();
    output.read_line(&mut ready).unwrap();
    ready.trim().parse::<u32>().expect("the child has started");
    parent.kill().unwrap();
    parent.wait().unwrap();

    // The pipe ends only when the child, which holds it too, is gone.
    let (ended, end) = std::sync::mpsc::channel();
    thread::spawn(move || ended.send(output.read(&mut [0]).unwrap()));
    assert_eq!(end.recv_timeout(crate::PATIENCE), Ok(0));
}
