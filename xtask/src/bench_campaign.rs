//! The headline benchmark: campaigns from nothing on one core, scored by a referee that replays their corpora.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::product::{Product, json_of, pinned};

#[derive(clap::Args)]
pub struct Options {
    /// The referee's `score` program
    #[arg(long)]
    score: PathBuf,
    /// When to score each campaign. It stops there, and resumes for the next
    #[arg(long, value_delimiter = ',', default_value = "1m,2m,10m")]
    at: Vec<humantime::Duration>,
    #[arg(long, value_delimiter = ',', default_value = "1,2,3")]
    seeds: Vec<u64>,
    /// How long one job and two jobs each run, to compare their executions; 0s leaves that out
    #[arg(long, default_value = "30s")]
    scaling: humantime::Duration,
    /// A folder of JavaScript, to time its import
    #[arg(long)]
    import: Option<PathBuf>,
    #[arg(long, default_value = "generic")]
    profile: String,
    /// A shell built for Fuzzilli, and its arguments. Repeat the profile's flags here, for the referee
    #[arg(required = true, last = true)]
    shell: Vec<String>,
}

/// A figure's name, and how to read it from what a stretch of a campaign left.
type Figure = (&'static str, fn(&Stretch) -> Option<f64>);

const FIGURES: [Figure; 10] = [
    ("edges, by the referee", |stretch| stretch.score["edges"].as_f64()),
    ("executions a second", |stretch| Some(stretch.field("executions")? / stretch.field("seconds")?)),
    ("new samples that parse, %", |stretch| Some(100.0 - 100.0 * stretch.field("syntax_error_share")?)),
    ("new samples without an exception, %", |stretch| Some(100.0 * stretch.field("valid_share")?)),
    ("new samples that time out, %", |stretch| Some(100.0 * stretch.field("timeout_share")?)),
    ("median size, bytes", |stretch| stretch.field("median_size")),
    ("own share of the CPU, %", |stretch| {
        let own = stretch.field("cpu_seconds")?;
        Some(100.0 * own / (own + stretch.field("engine_cpu_seconds")?))
    }),
    ("peak memory, MB", |stretch| Some(stretch.field("peak_rss_bytes")? / 1e6)),
    ("findings", |stretch| stretch.field("findings")),
    ("lines of the shortest reproducer", |stretch| {
        let reproducers = stretch.findings.as_array()?.iter().filter_map(|finding| finding["reproducer"].as_str());
        reproducers.map(|source| source.lines().count()).min().map(|lines| lines as f64)
    }),
];

struct Stretch {
    summary: Value,
    score: Value,
    findings: Value,
}

impl Stretch {
    fn field(&self, name: &str) -> Option<f64> {
        self.summary[name].as_f64()
    }
}

struct Bench<'a> {
    options: &'a Options,
    product: Product,
}

pub fn run(options: &Options) -> Result<()> {
    let bench = Bench { options, product: Product::build()? };
    let floor = json_of(&mut pinned(Command::new(&options.score).arg("--floor").args(&options.shell), 1))?;
    println!("This machine's floor: {floor}");
    let campaigns = options.seeds.iter().map(|seed| bench.campaign(*seed)).collect::<Result<Vec<_>>>()?;
    for (index, time) in options.at.iter().enumerate() {
        println!("\nAt {time}: the median, and each seed");
        for (name, read) in FIGURES {
            let each: Vec<f64> =
                campaigns.iter().map(|stretches| read(&stretches[index]).unwrap_or(f64::NAN)).collect();
            println!("  {name:38}{:10.2}  {each:.2?}", crate::median(&each));
        }
    }
    if !options.scaling.is_zero() {
        let (one, two) = (bench.executions(1)?, bench.executions(2)?);
        println!("\nTwo jobs give {:.2} times the executions of one ({two} and {one})", two / one);
    }
    options.import.iter().try_for_each(|folder| bench.import(folder))
}

impl Bench<'_> {
    fn workspace(&self) -> Result<TempDir> {
        let folder = TempDir::new()?;
        let (shell, arguments) = self.options.shell.split_first().context("no shell is named")?;
        let add = ["engine", "add", "referee", "--profile", &self.options.profile, "--reprl", shell, "--"];
        json_of(self.command(&folder, &add).args(arguments))?;
        Ok(folder)
    }

    /// Each folder has a cache of its own, so that every campaign pays for discovering the engine.
    fn command(&self, folder: &TempDir, arguments: &[&str]) -> Command {
        let mut command = self.product.command(&folder.path().join("workspace"), arguments);
        command.env("XDG_CACHE_HOME", folder.path().join("cache"));
        command
    }

    fn fuzz(&self, folder: &TempDir, jobs: usize, seed: u64, time: Duration) -> Result<Value> {
        let settings = [format!("--jobs={jobs}"), format!("--seed={seed}"), format!("--time={}ms", time.as_millis())];
        json_of(&mut pinned(self.command(folder, &["fuzz", "--engine", "referee"]).args(settings), jobs))
    }

    fn campaign(&self, seed: u64) -> Result<Vec<Stretch>> {
        let (folder, mut spent) = (self.workspace()?, Duration::ZERO);
        let stretch = |until: &humantime::Duration| {
            let summary = self.fuzz(&folder, 1, seed, until.saturating_sub(std::mem::replace(&mut spent, **until)))?;
            let corpus = TempDir::new()?;
            json_of(self.command(&folder, &["corpus", "export"]).arg(corpus.path()))?;
            let score = json_of(Command::new(&self.options.score).arg(corpus.path()).args(&self.options.shell))?;
            let findings = json_of(&mut self.command(&folder, &["findings", "list"]))?;
            let signatures: Vec<&Value> =
                findings.as_array().into_iter().flatten().map(|found| &found["signature"]).collect();
            eprintln!("seed {seed} at {until}: {score} {}", serde_json::to_string(&signatures)?);
            Ok(Stretch { summary, score, findings })
        };
        self.options.at.iter().map(stretch).collect()
    }

    fn executions(&self, jobs: usize) -> Result<f64> {
        self.fuzz(&self.workspace()?, jobs, 1, *self.options.scaling)?["executions"].as_f64().context("no executions")
    }

    fn import(&self, sources: &Path) -> Result<()> {
        let is_script = |entry: &walkdir::DirEntry| entry.path().extension().is_some_and(|extension| extension == "js");
        let files = walkdir::WalkDir::new(sources).into_iter().flatten().filter(is_script).count();
        let (folder, start) = (self.workspace()?, Instant::now());
        json_of(&mut pinned(self.command(&folder, &["corpus", "import"]).arg(sources), 1))?;
        println!("Import, on one core: {:.0} of {files} files a second", files as f64 / start.elapsed().as_secs_f64());
        Ok(())
    }
}
