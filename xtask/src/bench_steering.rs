//! Times what a researcher waits for while steering: the generator, a preview and a search.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use espalier_ast::print;
use espalier_campaign::{Origin, Sample};
use espalier_engine::{Confinement, Engine, Executor, Limits, Registration, discover};
use espalier_generate::{Config, Generator, Model, Program};
use espalier_store::{Import, Store};

use crate::product::{Product, json_of};

const PARENTS: u64 = 200;
const BATCH: usize = 2000;
const RUNS: usize = 5;

/// From those that most samples meet to those that none does.
const SEARCHES: [&[&str]; 9] = [
    &["CallExpression > MemberExpression.callee"],
    &["CallExpression > MemberExpression.callee", "--count"],
    &["Loop", "--count"],
    &["ClassDeclaration > FunctionExpression.superClass"],
    &[r#"ForStatement CallExpression[callee.name="eval"]"#],
    &[r#"ForStatement CallExpression[callee.name="eval"]"#, "--count"],
    &[r#"Identifier[name="nowhere"]"#],
    &["--text", "nowhere"],
    &["--origin", "mutated"],
];

#[derive(clap::Args)]
pub struct Options {
    /// How many generated samples are searched; 100,000 take about 1 GB in the temporary folder
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    samples: usize,
    /// How long programs are generated, and then mutated
    #[arg(long, default_value = "3s", value_parser = humantime::parse_duration)]
    time: Duration,
}

pub fn run(options: &Options) -> Result<()> {
    let espalier = Product::build()?;
    let (mut executor, mut generator) = on_quickjs()?;

    println!("On one core, printing included:");
    rate("generated", options.time, |seed| Some(print(&generator.generate(seed).tree)));
    let mut parents = Vec::new();
    for seed in 0..PARENTS {
        let mut parent = Program::new(generator.generate(seed).tree.compact());
        parent.observations = espalier_campaign::observe(&mut executor, None, &parent.tree)?;
        parents.push(parent);
    }
    let parent = |index: u64| &parents[(index % PARENTS) as usize];
    rate("mutated", options.time, |seed| Some(print(&generator.mutate(parent(seed), parent(seed / 7), seed)?.tree)));

    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("sample.js"), print(&parents[0].tree))?;
    println!("The whole process, as the median of {RUNS} runs after a first one:");
    time(&espalier, folder.path(), &["preview", "--count", "20"])?;
    time(&espalier, folder.path(), &["preview", "--count", "20", "--sample", "sample.js"])?;
    fill(&folder.path().join("workspace"), &mut generator, options.samples)?;
    SEARCHES.iter().try_for_each(|search| time(&espalier, folder.path(), &[&["corpus", "search"], *search].concat()))
}

pub fn on_quickjs() -> Result<(Executor, Generator)> {
    let engine = Engine::new(&Registration::quickjs(), Confinement::default())?;
    let mut executor = Executor::new(&engine, Limits::default())?;
    let generator = Generator::new(Arc::new(Model::new(&Config::default(), &discover(&mut executor)?)?));
    Ok((executor, generator))
}

/// Only the seeds that give a program count.
fn rate(what: &str, time: Duration, mut make: impl FnMut(u64) -> Option<String>) {
    let (started, mut programs, mut bytes) = (Instant::now(), 0, 0);
    for source in (0..).take_while(|_| started.elapsed() < time).filter_map(&mut make) {
        (programs, bytes) = (programs + 1, bytes + black_box(source).len());
    }
    let rate = programs as f64 / started.elapsed().as_secs_f64();
    println!("{rate:>9.0} programs {what} a second, of {} bytes on average", bytes / programs.max(1));
}

/// Imports generated programs into the campaign `default`.
pub fn fill(workspace: &Path, generator: &mut Generator, samples: usize) -> Result<()> {
    let store = Store::create(workspace)?;
    let mut stored = 0;
    for start in (0..samples).step_by(BATCH) {
        let import = |seed| {
            let source = print(&generator.generate(seed as u64).tree);
            Import { sample: Sample::new(Origin::Imported, source.into(), None), path: format!("{seed}.js") }
        };
        let batch: Vec<_> = (start..samples.min(start + BATCH)).map(import).collect();
        stored += store.campaign("default").import(&batch)?.into_iter().filter(|&is_new| is_new).count();
    }
    println!("With {stored} samples:");
    Ok(())
}

/// The first run fills the cache of the engine's description, and the kernel's of the workspace.
fn time(espalier: &Product, folder: &Path, arguments: &[&str]) -> Result<()> {
    let mut command = espalier.command(&folder.join("workspace"), arguments);
    command.current_dir(folder).env("XDG_CACHE_HOME", folder);
    let result = json_of(&mut command)?;
    let run = |_| {
        let started = Instant::now();
        json_of(&mut command).map(|_| started.elapsed())
    };
    let mut times = (0..RUNS).map(run).collect::<Result<Vec<_>>>()?;
    times.sort();
    let listed = result.get("samples").unwrap_or(&result).as_array().map(|list| list.len() as u64);
    let results = listed.or(result["matches"].as_u64()).context("the result has no count")?;
    println!("{:>6.0} ms {} ({results} results)", times[RUNS / 2].as_secs_f64() * 1000.0, arguments.join(" "));
    Ok(())
}
