//! Benchmarks and conformance runs.

mod conformance;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Compare the parser, the printer and the early-error check with test262 and Babel
    Conformance(conformance::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Conformance(options) => conformance::run(&options),
    }
}
