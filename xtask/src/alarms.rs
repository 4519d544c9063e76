//! Puts many programs to the oracles, and counts their alarms and what they really compared.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use espalier_campaign::{Examiner, FindingKind, Verdict};
use espalier_engine::{Confinement, Engine, Executor, Limits, Registration, discover};
use espalier_generate::{Config, Generator, Model};

use crate::conformance::cases;

const TIMEOUT: Duration = Duration::from_millis(500);
const PROGRAMS_BETWEEN_REPORTS: usize = 1000;

#[derive(clap::Args)]
pub struct Options {
    /// A stock Node.js
    node: PathBuf,
    /// Examine the standalone files of this folder, and generate nothing
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// How many programs to generate
    #[arg(long, default_value_t = 100_000)]
    count: u64,
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The configuration to generate with
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Stop after this long
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Where each alarm's program and report are written
    #[arg(long, value_name = "DIR", default_value = "target/alarms")]
    out: PathBuf,
}

/// How many programs each statement is true of.
#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

pub fn run(options: &Options) -> Result<()> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(espalier_ast::STACK_SIZE);
        thread.spawn_scoped(scope, || count(options))?.join().ok().context("the examination panicked")?
    })
}

fn count(options: &Options) -> Result<()> {
    let engine = Engine::new(&Registration::stock("node", &options.node, Vec::new(), None)?, Confinement::default())?;
    let mut executor = Executor::new(&engine, Limits::default())?;
    let (mut examiner, mut tally, mut total) = (Examiner::default(), Tally::default(), 0);
    fs::create_dir_all(&options.out)?;

    let programs = programs(options, &mut executor)?;
    let started = Instant::now();
    for (name, source) in programs.take_while(|_| options.time.is_none_or(|time| started.elapsed() < time)) {
        for kind in [FindingKind::Bytecode, FindingKind::Jit] {
            let verdict = examiner.examine(kind, &mut executor, &source, TIMEOUT)?;
            tally.add(kind, &verdict);
            if let Some(finding) = verdict.finding {
                let path = options.out.join(format!("{}-{}-{name}", kind.name(), finding.kind.name()));
                fs::write(path.with_added_extension("js"), &source)?;
                fs::write(path.with_added_extension("txt"), format!("{}\n\n{}", finding.signature, finding.output))?;
            }
        }
        total += 1;
        if total % PROGRAMS_BETWEEN_REPORTS == 0 {
            eprintln!("{}", tally.show(total));
        }
    }
    println!("{}", tally.show(total));
    Ok(())
}

/// Each program's name and source.
fn programs(options: &Options, executor: &mut Executor) -> Result<Box<dyn Iterator<Item = (String, String)>>> {
    if let Some(folder) = &options.cases {
        return Ok(Box::new(cases::load(folder)?.into_iter().map(|case| (case.name.replace('/', "-"), case.source))));
    }
    let text = options.config.as_ref().map(fs::read_to_string).transpose()?;
    let config = Config::parse(&text.unwrap_or_default())?;
    let mut generator = Generator::new(Arc::new(Model::new(&config, &discover(executor)?)?));
    let seeds = options.seed..options.seed + options.count;
    Ok(Box::new(seeds.map(move |seed| (seed.to_string(), espalier_ast::print(&generator.generate(seed).tree)))))
}

impl Tally {
    fn add(&mut self, kind: FindingKind, verdict: &Verdict) {
        let mut count = |what: String| *self.0.entry(format!("{}: {what}", kind.name())).or_default() += 1;
        match &verdict.compared {
            Ok(_) => count("compared".into()),
            Err(obstacle) => count(format!("not compared, as {obstacle}")),
        }
        if kind == FindingKind::Jit {
            verdict.compared.iter().flatten().for_each(|tier| count(format!("compared in {tier}")));
        }
        if let Some(finding) = &verdict.finding {
            count(format!("ALARM {}", finding.signature));
        }
    }

    fn show(&self, total: usize) -> String {
        let row = |(what, &count)| format!("{count:>8} {:>5.1}%  {what}\n", 100.0 * count as f64 / total as f64);
        format!("{total:>8} programs\n{}", self.0.iter().map(row).collect::<String>())
    }
}
