//! Shells from outside: how they are started, replaced and refused.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use espalier_engine::{Confinement, Engine, EngineError, Executor, Limits, Outcome, Registration, check_health};

use crate::puppet::Puppet;
use crate::{PATIENCE, engine, executor};

fn printed(executor: &mut Executor, order: &str) -> String {
    executor.run(order, PATIENCE).unwrap().printed()
}

fn refusal(registration: &Registration) -> String {
    let executor =
        Engine::new(registration, Confinement::Confined).and_then(|it| Executor::new(&it, Limits::default()));
    executor.and_then(|mut executor| executor.calibrate_timeout()).unwrap_err().to_string()
}

#[test]
fn a_defective_shell_is_refused_with_the_cause() {
    let puppet = Puppet::new();
    for (defect, expected) in [
        ("--exit", "ended before the REPRL handshake (exit status: 2)"),
        ("--exit", "`-- --reprl`"),
        ("--exit", "Its standard error:\n  usage: \u{fffd}[31mpuppet --reprl"),
        ("--rude", "did not answer the REPRL handshake"),
        ("--no-edges", "gives no coverage"),
        ("--no-hits", "gives no coverage"),
        ("--too-many-edges", "more than the coverage map holds"),
        ("--leave", "cannot run a trivial script"),
    ] {
        let message = refusal(&puppet.registration(&[defect], "generic"));
        assert!(message.contains(expected), "{defect}: {message}");
    }
}

#[test]
fn what_is_not_a_program_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let create = |name, mode, text| {
        fs::write(folder.path().join(name), text).unwrap();
        fs::set_permissions(folder.path().join(name), Permissions::from_mode(mode)).unwrap();
    };
    create("plain", 0o644, "text");
    create("text", 0o755, "text");
    create("script", 0o755, "#!/bin/sh\necho not a shell >&2");
    for (name, expected) in [
        ("missing", "missing: No such file"),
        ("", "not an executable file"),
        ("plain", "not an executable file"),
        ("text", "Exec format error"),
        ("script", "not a shell"),
    ] {
        let message = refusal(&Registration::reprl("x", &folder.path().join(name), Vec::new(), "generic").unwrap());
        assert!(message.contains(expected), "{name}: {message}");
    }
}

#[test]
fn the_health_check_names_what_is_wrong() {
    let puppet = Puppet::new();
    let failed = |args| {
        let checks = check_health(&engine(&puppet.registration(args, "generic")));
        checks.into_iter().filter(|check| !check.passed).map(|check| check.name).collect::<Vec<_>>()
    };
    assert_eq!(failed(&["--exit"]), ["handshake"]);
    assert_eq!(failed(&[]), ["coverage", "exceptions", "output", "crashes"]);
}

#[test]
fn edges_keep_their_numbers() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    for edge in [2, 31, 32, 63, 64, 200] {
        let execution = executor.run(&format!("edge {edge}"), PATIENCE).unwrap();
        assert_eq!(execution.edges.iter().collect::<Vec<_>>(), [1, edge]);
    }
}

#[test]
fn a_process_is_replaced_when_it_is_old_or_stopped() {
    let puppet = Puppet::new();
    let limits = Limits { runs_per_process: 3, ..Limits::default() };
    let mut executor = Executor::new(&engine(&puppet.generic()), limits).unwrap();
    assert_eq!([(); 4].map(|()| printed(&mut executor, "runs")), ["1", "2", "3", "1"]);
    executor.stop();
    assert_eq!(printed(&mut executor, "runs"), "1");
}

#[test]
fn a_leaking_process_is_replaced_before_a_script_is_blamed() {
    let puppet = Puppet::new();
    let limits = Limits { memory_mb: 80, ..Limits::default() };
    let mut executor = Executor::new(&engine(&puppet.generic()), limits).unwrap();
    for _ in 0..100 {
        assert_eq!(executor.run("leak", PATIENCE).unwrap().outcome, Outcome::Ok);
    }
    assert!(printed(&mut executor, "runs").parse::<u32>().unwrap() < 50);
}

#[test]
fn a_death_between_scripts_is_not_charged_to_the_next() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    assert_eq!(executor.run("abort-afterwards", PATIENCE).unwrap().outcome, Outcome::Ok);
    assert_eq!(printed(&mut executor, "runs"), "1");
}

#[test]
fn a_blocked_shell_times_out() {
    let puppet = Puppet::new();
    assert_eq!(executor(&puppet.generic()).run("block", Duration::from_millis(20)).unwrap().outcome, Outcome::TimedOut);
}

#[test]
fn flags_follow_those_of_the_profile_and_the_registration() {
    let puppet = Puppet::new();
    assert_eq!(printed(&mut executor(&puppet.registration(&["--reprl"], "quickjs")), "args"), "--reprl ");
    let mut executor = executor(&puppet.registration(&["--own"], "quickjs"));
    executor.set_flags(&["--drawn".into()]);
    assert_eq!(printed(&mut executor, "args"), "--reprl --own --drawn ");
    executor.set_flags(&["--drawn".into()]);
    assert!(executor.is_running());
}

#[test]
fn a_shell_reads_its_own_files_but_not_their_neighbours() {
    let puppet = Puppet::new();
    let cases = [("snapshot_blob.bin", "yes"), ("libv8.so.1", "yes"), ("named.js", "yes"), ("diary.txt", "no")];
    let path = |name| puppet.folder.path().join(name).display().to_string();
    for (name, _) in cases {
        fs::write(path(name), "").unwrap();
    }
    let registration = puppet.registration(&[&format!("--load={}", path("named.js"))], "generic");
    let mut confined = executor(&registration);
    for (name, expected) in cases {
        assert_eq!(printed(&mut confined, &format!("read {}", path(name))), expected, "{name}");
    }
    let unconfined = Engine::new(&registration, Confinement::Unconfined).unwrap();
    let mut unconfined = Executor::new(&unconfined, Limits::default()).unwrap();
    assert_eq!(printed(&mut unconfined, &format!("read {}", path("diary.txt"))), "yes");
}

#[test]
fn the_coverage_map_has_no_name_once_the_shell_runs() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    let name = printed(&mut executor, "map");
    assert!(name.starts_with("/espalier-") && !Path::new(&format!("/dev/shm{name}")).exists());
}

#[test]
fn a_rebuild_is_noticed() {
    let puppet = Puppet::new();
    let build_id = |args, profile| engine(&puppet.registration(args, profile)).build_id().to_owned();
    let original = build_id(&[], "generic");
    assert_eq!(build_id(&[], "generic"), original);
    assert_ne!(build_id(&["--flag"], "generic"), original);
    assert_ne!(build_id(&[], "d8"), original);

    let mut executor = executor(&puppet.generic());
    executor.stop();
    puppet.compile(&["-O1"]);
    assert_ne!(build_id(&[], "generic"), original);
    assert!(matches!(executor.run("", PATIENCE), Err(EngineError::Rebuilt(_))));
}

#[test]
fn a_copy_in_another_folder_is_the_same_build() {
    let build_id = |blob: &str| {
        let folder = tempfile::tempdir().unwrap();
        let [shell, file] = ["shell", "blob"].map(|name| folder.path().join(name));
        fs::copy("/bin/true", &shell).unwrap();
        fs::write(&file, blob).unwrap();
        let registration = Registration::reprl("copy", &shell, vec![format!("--blob={}", file.display())], "generic");
        engine(&registration.unwrap()).build_id().to_owned()
    };
    assert_eq!(build_id("same"), build_id("same"));
    assert_ne!(build_id("same"), build_id("other"));
}
