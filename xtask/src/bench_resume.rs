//! Times `espalier fuzz` on a very large corpus, from its start to its end after one execution.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use espalier_campaign::{Ending, Entry, Event, Measurement, Origin, Priority, Sample};
use espalier_engine::{Confinement, Engine, Executor, Limits, Registration};
use espalier_store::Store;

use crate::bench_steering::on_quickjs;
use crate::product::{Product, json_of};

const BATCH: u64 = 5000;
/// So many generated programs of about the wanted size take turns, each time with another last line.
const PROGRAMS: usize = 500;

#[derive(clap::Args)]
pub struct Options {
    /// It is filled if it does not exist, and kept; a million samples take about 3 GB
    #[arg(long, value_name = "DIR", default_value = "target/bench-resume")]
    workspace: PathBuf,
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    samples: u64,
    /// Of a sample on average; they lie within a quarter of it
    #[arg(long, value_name = "N", default_value_t = 1000)]
    bytes: usize,
    #[arg(long, value_name = "N", default_value_t = 3)]
    runs: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let espalier = Product::build()?;
    if !options.workspace.exists() {
        fill(options)?;
    }
    println!("The first run may also have to discover the engine, and to read the workspace from disk");
    for _ in 0..options.runs {
        let started = Instant::now();
        let fuzzed = json_of(&mut espalier.command(&options.workspace, ["fuzz", "--jobs", "1", "--executions", "1"]))?;
        let megabytes = fuzzed["peak_rss_bytes"].as_f64().context("there is no figure for the memory")? / 1e6;
        let (seconds, corpus, cpu) = (started.elapsed().as_secs_f64(), &fuzzed["corpus"], &fuzzed["cpu_seconds"]);
        println!("{corpus} samples: {seconds:.1} s, {cpu} s of CPU, {megabytes:.0} MB at the peak");
    }
    Ok(())
}

/// Stores samples as a campaign does. Each has a parent and a measurement with an edge, which costs the most to resume.
fn fill(options: &Options) -> Result<()> {
    let engine = Engine::new(&Registration::quickjs(), Confinement::default())?;
    let (edges, mut generator) = (Executor::new(&engine, Limits::default())?.edge_count(), on_quickjs()?.1);
    let programs = (0..).map(|seed| espalier_ast::print(&generator.generate(seed).tree));
    let fits = |program: &String| program.len().abs_diff(options.bytes) <= options.bytes / 4;
    let programs: Vec<_> = programs.filter(fits).take(PROGRAMS.min(options.samples as usize)).collect();
    println!("Storing samples of {} bytes on average", programs.concat().len() / programs.len().max(1));

    let store = Store::create(&options.workspace)?;
    let (mut run, mut parent) = (store.campaign("default").claim()?.run(engine.build_id())?, None);
    run.start(engine.name(), 1)?;
    for start in (0..options.samples).step_by(BATCH as usize) {
        let keep = |number: u64| {
            let source = format!("{}{number};\n", programs[number as usize % programs.len()]);
            let sample = Sample { parent, seed: Some(number), ..Sample::new(Origin::Mutated, source.into(), None) };
            parent = Some(sample.id);
            let gained = [1 + (number % u64::from(edges)) as u32].into();
            let measurement = Some(Measurement { ending: Ending::Ok, cost: Duration::from_millis(1), gained });
            Event::Kept {
                entry: Entry { sample, priority: Priority::Normal, share: 0.0, measurement }.into(),
                supersedes: None,
            }
        };
        run.record(&(start..options.samples.min(start + BATCH)).map(keep).collect::<Vec<_>>())?;
    }
    Ok(())
}
