//! A scratch folder in which to run `espalier` as a user would.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const SELF_TEST: &str = "fuzzilli('FUZZILLI_CRASH', 0);";

pub struct Project(TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// As a linker does, it makes a new file.
    pub fn install(&self, name: &str, executable: &[u8]) {
        let _ = fs::remove_file(self.path(name));
        self.write(name, executable);
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// The lines of a file that another process writes, once there are so many.
    pub fn await_lines(&self, name: &str, count: usize) -> Vec<String> {
        eventually(|| {
            let text = fs::read_to_string(self.path(name)).ok().filter(|text| text.matches('\n').count() >= count)?;
            Some(text.lines().map(String::from).collect())
        })
    }

    /// The arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_espalier"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    /// Standard output of a command that must succeed.
    pub fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.expect(0, arguments).stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("--json {arguments}"))).unwrap()
    }

    pub fn list(&self, arguments: &str) -> Vec<Value> {
        serde_json::from_value(self.json(arguments)).unwrap()
    }

    /// The command must exit with this status, and say this both on standard error and in JSON.
    pub fn refuses(&self, status: i32, arguments: &str, message: &str) {
        let output = self.expect(status, &format!("--json {arguments}"));
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        for said in [json["error"].as_str().unwrap(), &String::from_utf8_lossy(&output.stderr)] {
            assert!(said.contains(message), "`{arguments}` said: {said}");
        }
    }

    pub fn expect(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "`{arguments}`: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The text of each exported sample, sorted.
    pub fn exported(&self) -> Vec<String> {
        let folder = TempDir::new_in(&self.0).unwrap();
        self.json(&format!("corpus export {}", folder.path().file_name().unwrap().display()));
        let files = fs::read_dir(&folder).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
        let mut scripts: Vec<_> = files.collect();
        scripts.sort();
        scripts
    }
}

/// Asks until there is an answer. The limit only ends a test that would otherwise wait for ever.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(started.elapsed() < Duration::from_secs(150), "it did not happen");
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// A running campaign. It is killed if a test fails meanwhile.
pub struct Fuzzer {
    child: Child,
    stderr: Lines<BufReader<ChildStderr>>,
}

impl Fuzzer {
    pub fn start(project: &Project) -> Self {
        Self::with(project, &[])
    }

    /// The time limit only ends a test that would otherwise wait for ever.
    pub fn with(project: &Project, arguments: &[&str]) -> Self {
        let mut command = project.command("fuzz --json --jobs 1 --time 3m");
        command.args(arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut fuzzer = Self { child, stderr };
        fuzzer.wait_for(|line| line.starts_with("Fuzzing"));
        fuzzer
    }

    pub fn wait_for(&mut self, wanted: impl Fn(&str) -> bool) -> String {
        self.stderr.by_ref().map(Result::unwrap).find(|line| wanted(line)).expect("the campaign says it before it ends")
    }

    /// Returns the summary, if the campaign lived to give one.
    pub fn end_with(mut self, signal: Signal) -> Option<Value> {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        let summary = serde_json::from_reader(self.child.stdout.take().unwrap()).ok();
        assert_eq!(self.child.wait().unwrap().success(), summary.is_some());
        summary
    }
}

impl Drop for Fuzzer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
