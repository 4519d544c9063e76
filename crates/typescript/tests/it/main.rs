//! Fuzzes small projects, and runs the written tests under the real runners from `npm/node_modules`.

mod runs;
mod written;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use espalier_typescript::{Framework, Options, Selection, Summary};
use tempfile::TempDir;

const TSCONFIG: &str = "\u{feff}{\r\n  // As editors save it.\r\n  \"compilerOptions\": { \"strict\": true, \"target\": \"es2022\", \
    \"module\": \"preserve\", \"noEmit\": true, \"skipLibCheck\": true, \"experimentalDecorators\": true,\r\n    \
    \"types\": [\"node\", \"mocha\"], \"paths\": { \"@/*\": [\"./src/*\"] }, },\r\n}\r\n";

struct Project {
    root: PathBuf,
    _scratch: TempDir,
}

fn tools() -> PathBuf {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../npm/node_modules");
    tools.canonicalize().expect("run `npm ci` in npm/ first")
}

impl Project {
    fn new(fixture: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("my prøject");
        fs::create_dir_all(root.join("src")).unwrap();
        std::os::unix::fs::symlink(tools(), root.join("node_modules")).unwrap();
        for entry in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/fixtures").join(fixture)).unwrap()
        {
            let entry = entry.unwrap();
            let text = fs::read_to_string(entry.path()).unwrap().replace('\n', "\r\n");
            fs::write(root.join("src").join(entry.file_name()), format!("\u{feff}{text}")).unwrap();
        }
        let project = Self { root, _scratch: scratch };
        project.write("tsconfig.json", TSCONFIG);
        project.write("package.json", "{}");
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    fn options(&self, tests: Option<Framework>) -> Options {
        let (root, dist, out) = (self.root.clone(), "dist".into(), "test".into());
        Options {
            selection: Selection { root, source: None, dist, out, methods: None, classes: None, files: None },
            typescript: Some(tools().join("typescript")),
            workers: NonZeroUsize::MIN,
            time_for_each: Duration::from_secs(20),
            total_time: None,
            tests,
            force: false,
            seed: Some(1),
            unconfined: false,
            bundle: None,
        }
    }

    fn run(&self, tool: &str, arguments: &[&str]) {
        let output =
            Command::new(tools().join(".bin").join(tool)).args(arguments).current_dir(&self.root).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{tool} failed:\n{said}");
    }
}

fn fuzz(options: &Options) -> Summary {
    espalier_typescript::fuzz(options, &AtomicBool::new(false), &|_| ()).unwrap()
}
