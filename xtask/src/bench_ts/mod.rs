//! Measures `espalier ts`: hard branches, speed, and the coverage of its tests on real libraries.

mod libraries;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use libraries::{LIBRARIES, empty_project};
use serde_json::Value;

use crate::product::{Product, json_of, pinned};

const TEST_RUNS: usize = 3;

/// Its last branch cannot be reached, so the search goes on for all of its time.
const SMALL_FUNCTION: &str = r#"
export function grade(name: string, age: number, member: boolean): string {
  if (name.length === 0) return "anonymous";
  if (age < 0) return "unborn";
  if (age < 18) return member ? "junior" : "minor";
  return age * age < 0 ? "imaginary" : "adult";
}"#;

#[derive(clap::Args)]
pub struct Options {
    /// A file whose every branch can be reached
    #[arg(long, value_name = "FILE")]
    hard: Option<PathBuf>,
    /// Where the projects and their tests are left
    #[arg(long, value_name = "DIR", default_value = "target/bench-ts")]
    folder: PathBuf,
    /// For each library
    #[arg(long, default_value = "60s")]
    time: humantime::Duration,
    #[arg(long, default_value_t = 2)]
    cores: usize,
    /// Only the libraries whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
}

struct Bench {
    product: Product,
    /// The npm package's `node_modules`, which has TypeScript, Vitest and istanbul.
    tools: PathBuf,
    folder: PathBuf,
    cores: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../npm");
    let tools = package.join("node_modules");
    ensure!(tools.exists() || Command::new("npm").arg("ci").current_dir(&package).status()?.success(), "npm ci failed");
    fs::create_dir_all(&options.folder)?;
    let bench =
        Bench { product: Product::build()?, tools, folder: options.folder.canonicalize()?, cores: options.cores };

    bench.speed()?;
    if let Some(file) = &options.hard {
        let project = bench.folder.join("hard");
        empty_project(&project)?;
        fs::copy(file, project.join("src/hard.ts"))?;
        bench.score("hard branches", &project, &[], Duration::from_secs(10))?;
    }
    let mut shares = Vec::new();
    for library in LIBRARIES.iter().filter(|library| library.package.contains(&options.only)) {
        let project = bench.folder.join(library.package.replace(['@', '/'], "-").trim_start_matches('-'));
        library.install(&project)?;
        shares.push(bench.score(library.package, &project, library.parts, *options.time)?);
    }
    if let Some(lowest) = shares.iter().copied().reduce(f64::min) {
        println!(
            "libraries: mean {:.1}% of branches, lowest {lowest:.1}%",
            shares.iter().sum::<f64>() / shares.len() as f64
        );
    }
    Ok(())
}

impl Bench {
    fn fuzz(&self, project: &Path, cores: usize, flags: &[&str]) -> Command {
        let mut command = self.product.command(project, ["ts", "--quiet", "--input"]);
        pinned(command.arg(project).args(flags).env("ESPALIER_TYPESCRIPT", self.tools.join("typescript")), cores)
    }

    fn speed(&self) -> Result<()> {
        let project = self.folder.join("small");
        empty_project(&project)?;
        fs::write(project.join("src/small.ts"), SMALL_FUNCTION)?;
        let started = Instant::now();
        let mut child = self.fuzz(&project, 1, &["--stream"]).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().expect("it was piped")).lines();
        lines.next().context("there was no result")??;
        let first = started.elapsed().as_secs_f64();
        let results: Value = serde_json::from_str(&lines.last().context("there were no final results")??)?;
        ensure!(child.wait()?.success(), "espalier failed: {results}");
        let speed = results[0]["avgSpeed"].as_f64().context("there is no speed")? * 1000.0;
        println!("small function, one core: {speed:.0} calls/s, first result after {first:.2} s");
        Ok(())
    }

    /// Fuzzes, runs the tests shuffled, and gives the percentage of branches that istanbul saw them cover.
    fn score(&self, name: &str, project: &Path, parts: &[&str], time: Duration) -> Result<f64> {
        std::os::unix::fs::symlink(&self.tools, project.join("node_modules"))?;
        let (time, files) = (format!("{}ms", time.as_millis()), format!("/src/({})", parts.join("|")));
        let started = Instant::now();
        let flags = ["--tests", "vitest", "--total-time", &time, "--maxTime", "1000000", "--files", &files];
        json_of(&mut self.fuzz(project, self.cores, &flags))?;
        let took = started.elapsed().as_secs_f64();

        let tool = |name: &str| {
            let mut command = Command::new(self.tools.join(".bin").join(name));
            command.current_dir(project);
            command
        };
        let parts = if parts.is_empty() { &["."] } else { parts };
        let (mut passes, mut tests) = (0, 0);
        for _ in 0..TEST_RUNS {
            let mut vitest = tool("vitest");
            vitest.args([
                "run",
                "--sequence.shuffle",
                "--reporter=json",
                "--outputFile=tests.json",
                "--coverage.enabled",
            ]);
            vitest.args([
                "--coverage.provider=istanbul",
                "--coverage.reporter=json-summary",
                "--coverage.reportOnFailure",
            ]);
            vitest.args(parts.iter().map(|part| format!("--coverage.include=src/{part}/**").replace("/./", "/")));
            passes += usize::from(vitest.output()?.status.success());
            tests = read_json(&project.join("tests.json"))?["numTotalTests"].as_u64().unwrap_or(0);
        }
        let complaints = String::from_utf8(tool("tsc").output()?.stdout)?;
        let type_errors = complaints.lines().filter(|line| line.starts_with("test/")).count();
        let summary = read_json(&project.join("coverage/coverage-summary.json"))?;
        let branches = &summary["total"]["branches"];
        let share = branches["pct"].as_f64().context("istanbul saw no branches")?;
        println!(
            "{name}: {share:.1}% of branches ({}/{}) in {took:.1} s; {tests} tests pass {passes} of {TEST_RUNS} times, with {type_errors} type errors",
            branches["covered"], branches["total"]
        );
        Ok(share)
    }
}

fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?)?)
}
