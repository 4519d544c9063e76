//! Real children try things on files, listeners and processes that the tests set up.

mod guards;
mod lifetime;

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process;
use std::time::Duration;

use espalier_sandbox::{Child, Command, Confinement, Sandbox};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(30);

/// `probe.c`, compiled into a folder that any user can enter.
struct Probe {
    path: PathBuf,
    _folder: TempDir,
}

impl Probe {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("probe");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/probe.c");
        assert!(process::Command::new("cc").args([source, "-pthread", "-o"]).arg(&path).status().unwrap().success());
        for path in [folder.path(), &path] {
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
        Self { path, _folder: folder }
    }

    fn sandbox(&self, confinement: Confinement, readable: &[PathBuf]) -> Sandbox {
        Sandbox::new(confinement, &[readable, std::slice::from_ref(&self.path)].concat()).unwrap()
    }

    fn spawn(&self, sandbox: &Sandbox, args: [&str; 2], descriptors: &[(RawFd, BorrowedFd)]) -> Child {
        let args = &args.map(String::from);
        sandbox
            .spawn(Command { program: &self.path, args, env: &[("A", "b")], descriptors, shared_files: &[] })
            .unwrap()
    }

    fn works(&self, sandbox: &Sandbox, action: &str, target: &str) -> bool {
        succeeded(self.spawn(sandbox, [action, target], &[]))
    }

    /// A child that has filled this much memory and now waits, and its process id.
    fn holding(&self, confinement: Confinement, megabytes: u32) -> (Child, String) {
        let (reader, writer) = io::pipe().unwrap();
        let child =
            self.spawn(&self.sandbox(confinement, &[]), ["hold", &megabytes.to_string()], &[(1, writer.as_fd())]);
        drop(writer);
        (child, BufReader::new(reader).lines().next().unwrap().unwrap())
    }
}

fn succeeded(child: Child) -> bool {
    child.finish(PATIENCE).unwrap().expect("the probe ends").code().expect("the probe knows the action") == 0
}
