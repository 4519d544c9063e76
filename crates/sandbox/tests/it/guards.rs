use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixListener;
use std::thread;

use espalier_sandbox::Confinement::{Confined, Unconfined};
use espalier_sandbox::{Command, Sandbox};
use rustix::process::Uid;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};
use tempfile::TempDir;

use crate::{Probe, succeeded};

/// Runs `test` as the present user and, for root, again as an ordinary one.
fn as_each_user(test: fn(&Probe)) {
    let probe = Probe::new();
    test(&probe);
    if rustix::process::geteuid().is_root() {
        let nobody = Uid::from_raw(65534);
        let as_nobody = move || {
            rustix::thread::set_thread_res_uid(nobody, nobody, nobody).unwrap();
            test(&probe);
            probe
        };
        thread::spawn(as_nobody).join().unwrap();
    }
}

#[test]
fn what_an_unconfined_child_can_do_a_confined_one_cannot() {
    as_each_user(|probe| {
        let folder = TempDir::new().unwrap();
        let path = |name| folder.path().join(name).display().to_string();
        fs::write(path("private"), "text").unwrap();
        fs::write(path("readable"), "text").unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _unix = UnixListener::bind(path("socket")).unwrap();
        let (_bystander, pid) = probe.holding(Unconfined, 0);

        let confined = probe.sandbox(Confined, &[path("readable").into()]);
        let unconfined = probe.sandbox(Unconfined, &[]);
        assert!(probe.works(&confined, "read", &path("readable")));
        for (action, target) in [
            ("read", path("private")),
            ("read", path("")),
            ("read", format!("/proc/{pid}/cmdline")),
            ("create", path("new")),
            ("mkdir", path("folder")),
            ("write", path("readable")),
            ("truncate", path("readable")),
            ("chmod", path("readable")),
            ("touch", path("readable")),
            ("remove", path("readable")),
            ("tcp", tcp.local_addr().unwrap().port().to_string()),
            ("udp", udp.local_addr().unwrap().port().to_string()),
            ("unix", path("socket")),
            ("signal", pid.clone()),
            ("limit", pid.clone()),
            ("trace", pid.clone()),
            ("fork", String::new()),
            ("outlive", String::new()),
        ] {
            assert!(!probe.works(&confined, action, &target), "confined: {action} {target}");
            assert!(probe.works(&unconfined, action, &target), "unconfined: {action} {target}");
        }
        // Many systems turn this off for everyone, so there is no counterpart.
        assert!(!probe.works(&confined, "io_uring", ""));
    });
}

#[test]
fn a_confined_child_has_what_an_engine_needs_and_no_more() {
    as_each_user(|probe| {
        let sandbox = probe.sandbox(Confined, &[]);
        for action in ["stack", "thread", "raise", "no-capabilities", "no-core", "own-group"] {
            assert!(probe.works(&sandbox, action, ""), "{action}");
        }
        assert!(probe.works(&sandbox, "environment", "A=b"));
    });
}

#[test]
fn a_shared_file_can_be_written_but_not_shortened() {
    as_each_user(|probe| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let sandbox = probe.sandbox(Confined, &[]);
        for (action, expected) in [("write", true), ("truncate", false), ("remove", false)] {
            let args = &[action.into(), file.path().display().to_string()];
            let command =
                Command { program: &probe.path, args, env: &[], descriptors: &[], shared_files: &[file.as_fd()] };
            assert_eq!(succeeded(sandbox.spawn(command).unwrap()), expected, "{action}");
        }
        assert!(!probe.works(&sandbox, "write", &file.path().display().to_string()), "it was shared with one child");
    });
}

#[test]
fn a_child_has_only_the_descriptors_that_it_is_given() {
    let probe = Probe::new();
    let sandbox = probe.sandbox(Confined, &[]);
    let inheritable = rustix::io::dup(File::open(&probe.path).unwrap()).unwrap();
    assert!(!probe.works(&sandbox, "descriptor", &inheritable.as_raw_fd().to_string()));
    assert!(!probe.works(&sandbox, "descriptor", "0"));
    assert!(succeeded(probe.spawn(&sandbox, ["descriptor", "100"], &[(100, inheritable.as_fd())])));
}

#[test]
fn a_kernel_that_cannot_confine_is_refused() {
    for missing in [libc::SYS_landlock_create_ruleset, libc::SYS_landlock_restrict_self, libc::SYS_seccomp] {
        let probe = Probe::new();
        let without_the_call = move || {
            let absent = SeccompAction::Errno(libc::ENOSYS as u32);
            let filter =
                SeccompFilter::new([(missing, vec![])].into(), SeccompAction::Allow, absent, TargetArch::x86_64);
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

            let command = Command { program: &probe.path, args: &[], env: &[], descriptors: &[], shared_files: &[] };
            let refusal = Sandbox::new(Confined, &[]).and_then(|sandbox| sandbox.spawn(command)).err().unwrap();
            assert!(refusal.to_string().contains("--unconfined"), "{refusal}");
            assert!(probe.works(&probe.sandbox(Unconfined, &[]), "own-group", ""));
        };
        thread::spawn(without_the_call).join().unwrap();
    }
}
