//! Measures `espalier ts`: speed, hard branches, the coverage of its tests on real libraries, and the npm package.

mod libraries;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use libraries::{LIBRARIES, empty_project};
use serde_json::Value;

use crate::product::{Product, output_of, pinned};

const TEST_RUNS: usize = 3;
const HARD_TIME: Duration = Duration::from_secs(10);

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
    /// Only the parts whose name contains one of these: speed, hard, package, or a library
    #[arg(long, value_name = "TEXT", value_delimiter = ',', default_value = "")]
    only: Vec<String>,
    /// An `espalier` to measure, in place of a new release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

struct Bench {
    product: Product,
    repository: PathBuf,
    /// The npm package's `node_modules`, which has TypeScript, Vitest and istanbul.
    tools: PathBuf,
    folder: PathBuf,
    cores: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let bench = Bench::new(options)?;
    let is_wanted = |part: &str| options.only.iter().any(|text| part.contains(text));
    if is_wanted("speed") {
        bench.speed()?;
    }
    if let Some(file) = options.hard.as_ref().filter(|_| is_wanted("hard")) {
        let project = bench.folder.join("hard");
        empty_project(&project)?;
        fs::copy(file, project.join("src/hard.ts")).with_context(|| format!("cannot read {}", file.display()))?;
        bench.score("hard branches", &project, &["src"], HARD_TIME)?;
    }
    let mut shares = Vec::new();
    for library in LIBRARIES.iter().filter(|library| is_wanted(library.package)) {
        let project = bench.folder.join(library.package.replace(['@', '/'], "-").trim_start_matches('-'));
        library.install(&project)?;
        shares.push(bench.score(library.package, &project, library.parts, *options.time)?);
    }
    if let Some(lowest) = shares.iter().copied().reduce(f64::min) {
        let mean = shares.iter().sum::<f64>() / shares.len() as f64;
        println!("libraries: mean {mean:.1}% of branches, lowest {lowest:.1}%");
    }
    if is_wanted("package") {
        bench.package()?;
    }
    Ok(())
}

impl Bench {
    fn new(options: &Options) -> Result<Self> {
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
        let tools = repository.join("npm/node_modules");
        if !tools.exists() {
            output_of(Command::new("npm").arg("ci").current_dir(repository.join("npm")))?;
        }
        let product = match &options.binary {
            Some(binary) => Product { binary: std::path::absolute(binary)? },
            None => Product::build()?,
        };
        fs::create_dir_all(&options.folder)?;
        Ok(Self { product, repository, tools, folder: options.folder.canonicalize()?, cores: options.cores })
    }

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

    fn package(&self) -> Result<()> {
        let mut script = Command::new(self.repository.join(".ci/typescript"));
        ensure!(script.env("ESPALIER_BINARY", &self.product.binary).stdout(Stdio::null()).status()?.success());
        println!("npm package: passes the linter and the type check, installs, and runs the command and the API");
        Ok(())
    }

    /// Fuzzes, runs the tests shuffled, and gives the percentage of branches that istanbul saw them cover.
    fn score(&self, name: &str, project: &Path, parts: &[&str], time: Duration) -> Result<f64> {
        std::os::unix::fs::symlink(&self.tools, project.join("node_modules"))?;
        let (time, files) = (format!("{}ms", time.as_millis()), format!("/({})/", parts.join("|")));
        let started = Instant::now();
        let flags = ["--tests", "vitest", "--total-time", &time, "--maxTime", "1000000", "--files", &files];
        output_of(&mut self.fuzz(project, self.cores, &flags))?;
        let took = started.elapsed().as_secs_f64();

        let runs = (0..TEST_RUNS).map(|_| self.run_tests(project, parts)).collect::<Result<Vec<_>>>()?;
        let passes = runs.iter().filter(|&&passed| passed).count();
        let tests = &read_json(&project.join("tests.json"))?["numTotalTests"];
        let complaints = String::from_utf8(self.tool("tsc", project).output()?.stdout)?;
        let type_errors = complaints.lines().filter(|line| line.starts_with("test/")).count();
        let summary = read_json(&project.join("coverage/coverage-summary.json"))?;
        let branches = &summary["total"]["branches"];
        let share = branches["pct"].as_f64().context("istanbul saw no branches")?;
        println!("{name}: {share:.1}% of branches ({}/{}) in {took:.1} s", branches["covered"], branches["total"]);
        println!("    {tests} tests pass {passes} of {TEST_RUNS} times, and have {type_errors} type errors");
        Ok(share)
    }

    /// Whether they pass. It leaves `tests.json` and istanbul's reports in the project.
    fn run_tests(&self, project: &Path, parts: &[&str]) -> Result<bool> {
        let mut vitest = self.tool("vitest", project);
        vitest.args(["run", "--sequence.shuffle", "--reporter=json", "--outputFile=tests.json"]);
        let coverage = ["enabled", "provider=istanbul", "reporter=json-summary", "reporter=html", "reportOnFailure"];
        vitest.args(coverage.map(|setting| format!("--coverage.{setting}")));
        vitest.args(parts.iter().map(|part| format!("--coverage.include={part}/**")));
        Ok(vitest.output()?.status.success())
    }

    fn tool(&self, name: &str, project: &Path) -> Command {
        let mut command = Command::new(self.tools.join(".bin").join(name));
        command.current_dir(project);
        command
    }
}

fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?)?)
}
