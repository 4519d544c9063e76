//! `espalier ts`. Its flags are fast-fuzz's and a few more, and `docs/typescript.md` is its manual.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{ArgAction, Args, ValueEnum};
use espalier_typescript::{
    Event, Framework, FunctionCoverage, FunctionResults, Options, Progress, Remark, Replay, Selection, Summary,
};
use serde::Serialize;

use crate::arguments::duration;
use crate::display::format::{clock, count, percent, section, table};
use crate::display::{Output, Show, note};
use crate::interrupt;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Args)]
#[command(version)]
pub struct Arguments {
    action: Option<Action>,
    /// The project's folder
    #[arg(short, long, value_name = "PROJECT")]
    input: PathBuf,
    /// How many workers run at once [default: one for each core]
    #[arg(short = 'n', long, value_name = "N")]
    threads: Option<usize>,
    /// The most time for each function
    #[arg(short = 't', long = "maxTime", value_name = "MILLISECONDS", default_value_t = 10_000)]
    max_time: u64,
    /// About how long the whole run takes at most, as in 60s
    #[arg(long, value_name = "TIME", value_parser = duration)]
    total_time: Option<Duration>,
    /// Only functions and methods whose name matches
    #[arg(short, long, value_name = "REGEXP")]
    methods: Option<String>,
    /// Only classes whose name matches
    #[arg(short, long, value_name = "REGEXP")]
    classes: Option<String>,
    /// Only files whose absolute path, built or source, matches
    #[arg(short, long, value_name = "REGEXP")]
    files: Option<String>,
    /// The source folder, within the project [default: src, or else the project]
    #[arg(short, long, value_name = "DIR")]
    source: Option<PathBuf>,
    /// The folder of built files, within the project. It need not exist
    #[arg(short, long, value_name = "DIR", default_value = "dist")]
    dist: PathBuf,
    /// Write only the results, as JSON
    #[arg(short, long, num_args = 0..=1, default_value_t = false, default_missing_value = "true", action = ArgAction::Set)]
    quiet: bool,
    /// Replace fuzzInstances.json
    #[arg(short = 'F', long, num_args = 0..=1, default_value_t = false, default_missing_value = "true", action = ArgAction::Set)]
    force: bool,
    /// Write tests for vitest, jest, mocha or node
    #[arg(long, value_name = "RUNNER")]
    tests: Option<Framework>,
    /// The folder for the tests [default: PROJECT/test/fuzz]
    #[arg(long, value_name = "DIR", requires = "tests")]
    out: Option<PathBuf>,
    /// Where random choices start [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run the project's code with your own rights
    #[arg(long)]
    unconfined: bool,
    /// For the npm package: a line of JSON for each find, before the results
    #[arg(long, hide = true)]
    stream: bool,
    /// For the npm package: where to leave the compiled project
    #[arg(long, hide = true)]
    bundle: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Run the stored cases against the project as it is now, and fail if any differs
    Replay,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Results {
    results: Vec<FunctionResults>,
    #[serde(skip)]
    text: String,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let Arguments { action, quiet, stream, .. } = arguments;
    let options = arguments.into_options()?;
    let output = Output { json: json || quiet };
    let (started, next_line) = (Instant::now(), Mutex::new(Duration::ZERO));
    let report = |event| match event {
        Event::Found(found) if stream => drop(output.result(&Results { results: vec![found], text: String::new() })),
        Event::Note(text) if !quiet => note(&text),
        Event::Progress(Progress { reached, branches, calls }) if !quiet => {
            let mut next_line = next_line.lock().expect("no holder panics");
            if started.elapsed() >= *next_line {
                *next_line = started.elapsed() + PROGRESS_INTERVAL;
                note(&format!(
                    "[{}] {reached} of {branches} branches, {}",
                    clock(started.elapsed()),
                    count(calls, "call")
                ));
            }
        }
        _ => {}
    };
    if let Some(Action::Replay) = action {
        let replay = espalier_typescript::replay(&options, &report)?;
        output.result(&replay)?;
        return Ok(if replay.changed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let summary = espalier_typescript::fuzz(&options, interrupt::flag()?, &report)?;
    let text = describe(&summary);
    if json && !quiet {
        note(text.trim_end());
    }
    output.result(&Results { results: summary.results, text })?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn into_options(self) -> Result<Options> {
        let Self {
            input: root,
            source,
            dist,
            methods,
            classes,
            files,
            total_time,
            tests,
            force,
            seed,
            unconfined,
            bundle,
            ..
        } = self;
        let out = self.out.map_or(Ok("test/fuzz".into()), std::path::absolute)?;
        let workers = match self.threads {
            Some(count) => NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN),
            None => std::thread::available_parallelism()?,
        };
        let selection = Selection { root, source, dist, out, methods, classes, files };
        let time_for_each = Duration::from_millis(self.max_time);
        let typescript = std::env::var_os("ESPALIER_TYPESCRIPT").map(PathBuf::from);
        Ok(Options {
            selection,
            typescript,
            workers,
            time_for_each,
            total_time,
            tests,
            force,
            seed,
            unconfined,
            bundle,
        })
    }
}

fn describe(summary: &Summary) -> String {
    let share = |reached: usize, all: usize| {
        format!("{reached}/{all}  {}", percent(if all == 0 { 1.0 } else { reached as f64 / all as f64 }))
    };
    let rows = summary.coverage.iter().map(|FunctionCoverage { name, place, called, reached, branches }| {
        [
            name.clone(),
            place.clone(),
            if *called { share(*reached, *branches) } else { format!("0/{branches}  not called") },
        ]
    });
    let total = |part: fn(&FunctionCoverage) -> usize| summary.coverage.iter().map(part).sum();
    let last = ["All".into(), String::new(), share(total(|row| row.reached), total(|row| row.branches))];
    let cases = summary.results.iter().map(|function| function.results.len() as u64).sum();
    let written: String = summary.written.iter().map(|path| format!("{}\n", path.display())).collect();
    table([["Function", "Place", "Branches"].map(String::from)].into_iter().chain(rows).chain([last]))
        + &section("Skipped", &remarks(&summary.skipped))
        + &section("Likely bugs", &remarks(&summary.bugs))
        + &section("Stored cases that differ", &remarks(&summary.changed))
        + &section("Written", &written)
        + &format!("\n{}, {} new, from {}\n", count(cases, "case"), summary.new_cases, count(summary.calls, "call"))
}

fn remarks(remarks: &[Remark]) -> String {
    remarks.iter().map(|Remark { place, subject, text }| format!("{subject}  {place}\n    {text}\n")).collect()
}

impl Show for Results {
    fn show(&self) -> String {
        self.text.clone()
    }
}

impl Show for Replay {
    fn show(&self) -> String {
        format!(
            "{}{} the same, {} different\n",
            remarks(&self.changed),
            count(self.same as u64, "case"),
            self.changed.len()
        )
    }
}
