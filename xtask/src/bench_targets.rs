//! How much more of a target a campaign reaches when it aims at it.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::median;
use crate::product::{Product, json_of, on_cores};

#[derive(clap::Args)]
pub struct Options {
    /// Each is aimed at alone
    #[arg(long = "target", required = true)]
    targets: Vec<String>,
    #[arg(long, default_value = "1m", value_parser = humantime::parse_duration)]
    time: Duration,
    #[arg(long, value_delimiter = ',', default_value = "1,2,3")]
    seeds: Vec<u64>,
    /// What `engine add NAME` takes
    #[arg(required = true, last = true)]
    engine: Vec<String>,
}

/// The campaigns run two at a time, each on a core of its own.
pub fn run(options: &Options) -> Result<()> {
    let (product, workspace) = (Product::build()?, TempDir::new()?);
    let command = |arguments: &[&str]| product.command(workspace.path(), arguments);
    json_of(command(&["engine", "add", "subject"]).args(&options.engine))?;
    // This fills the caches, for all campaigns alike.
    let every_target = options.targets.iter().flat_map(|target| ["--target", target]);
    json_of(command(&["fuzz", "--engine=subject", "--executions=1"]).args(every_target))?;

    let aims = || [None].into_iter().chain(options.targets.iter().map(Some));
    let plan: Vec<_> = options.seeds.iter().flat_map(|seed| aims().map(move |aim| (*seed, aim))).enumerate().collect();
    let fuzz = |&(number, (seed, aim)): &(usize, (u64, Option<&String>))| {
        let mut fuzz = command(&["fuzz", "--engine=subject", "--jobs=1", &format!("--campaign={number}")]);
        fuzz.args([format!("--seed={seed}"), format!("--time={}ms", options.time.as_millis())]);
        json_of(&mut on_cores(fuzz.args(aim.map(|target| format!("--target={target}"))), ["0", "1"][number % 2]))
            .map(drop)
    };
    std::thread::scope(|threads| {
        let odd = threads.spawn(|| plan.iter().skip(1).step_by(2).try_for_each(fuzz));
        plan.iter().step_by(2).try_for_each(fuzz).and(odd.join().ok().context("a campaign's thread panicked")?)
    })?;

    // For each seed: what the campaign without a target reached of each, and what those with one reached of theirs.
    let progress = |number: usize, aim: Option<&String>| -> Result<Value> {
        let campaign = format!("--campaign={number}");
        let shown = match aim {
            None => json_of(command(&["targets", "set", &campaign]).args(&options.targets))?,
            Some(_) => json_of(&mut command(&["targets", "show", &campaign]))?,
        };
        Ok(shown["targets"].clone())
    };
    let results = plan.iter().map(|&(number, (_, aim))| progress(number, aim)).collect::<Result<Vec<_>>>()?;
    let rounds: Vec<&[Value]> = results.chunks(options.targets.len() + 1).collect();
    for (index, target) in options.targets.iter().enumerate() {
        let reached = |of: &Value| of["reached"].as_f64().unwrap_or(f64::NAN);
        let named = |round: &[Value]| {
            let mut all = round[0].as_array().into_iter().flatten();
            all.find(|it| it["name"] == round[index + 1][0]["name"]).map_or(f64::NAN, reached)
        };
        let plain: Vec<f64> = rounds.iter().map(|round| named(round)).collect();
        let aimed: Vec<f64> = rounds.iter().map(|round| reached(&round[index + 1][0])).collect();
        let (edges, gain) = (&rounds[0][index + 1][0]["edges"], median(&aimed) / median(&plain));
        println!("{target}: {edges} edges, {plain:?} without aiming, {aimed:?} with it: {gain:.2} times");
    }
    Ok(())
}
