//! Benchmarks and conformance runs.

mod alarms;
mod bench_campaign;
mod bench_fleet;
mod bench_node;
mod bench_resume;
mod bench_server;
mod bench_steering;
mod bench_targets;
mod bench_ts;
mod conformance;
mod product;
mod soak;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Count the alarms of the bytecode and JIT oracles, and the programs that they really compare
    Alarms(alarms::Options),
    /// Fuzz a referee's engine from nothing, and score the corpus
    BenchCampaign(bench_campaign::Options),
    /// Time the resuming of a campaign with a million samples, and take its memory
    BenchResume(bench_resume::Options),
    /// Fuzz two engines for an hour, and watch for leaks
    Soak(soak::Options),
    /// Compare two workers with one, time a change of configuration, and replay a worker's traffic many times over
    BenchFleet(bench_fleet::Options),
    /// Fuzz a stock Node.js from nothing, and say which compilers that reaches
    BenchNode(bench_node::Options),
    /// Compare campaigns that aim at a target with those that do not
    BenchTargets(bench_targets::Options),
    /// Time the REST API on a large corpus while a campaign runs, and the cost of an open observer
    BenchServer(bench_server::Options),
    /// Fuzz TypeScript libraries, and score the written tests
    BenchTs(bench_ts::Options),
    /// Compare the parser, the printer and the early-error check with test262 and Babel
    Conformance(conformance::Options),
    /// Time generation, mutation, a preview and searches of a large corpus
    BenchSteering(bench_steering::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Alarms(options) => alarms::run(&options),
        Task::BenchCampaign(options) => bench_campaign::run(&options),
        Task::BenchResume(options) => bench_resume::run(&options),
        Task::Soak(options) => soak::run(&options),
        Task::BenchFleet(options) => bench_fleet::run(&options),
        Task::BenchNode(options) => bench_node::run(&options),
        Task::BenchTargets(options) => bench_targets::run(&options),
        Task::BenchServer(options) => bench_server::run(&options),
        Task::BenchTs(options) => bench_ts::run(&options),
        Task::Conformance(options) => conformance::run(&options),
        Task::BenchSteering(options) => bench_steering::run(&options),
    }
}

fn median(figures: &[f64]) -> f64 {
    let mut sorted = figures.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
