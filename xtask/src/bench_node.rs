//! A campaign on a stock Node.js, from nothing, beside a control that runs only `1 + 1`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::product::{Product, json_of, on_cores};

/// Parts of V8, each with the region that stands for it.
const PARTS: [(&str, &str); 4] = [
    ("Maglev", "function:v8::internal::maglev::MaglevGraphBuilder::*"),
    ("TurboFan", "function:v8::internal::compiler::BytecodeGraphBuilder::*"),
    ("the deoptimiser", "function:v8::internal::Deoptimizer::DoCompute*"),
    ("Liftoff", "function:v8::internal::wasm::LiftoffAssembler::*"),
];

const ONE_PLUS_ONE: &str = r#"
    [nodes]
    Program = { body = { ExpressionStatement = 1, count = [1, 1] }, directives = { count = [0, 0] }, interpreter = { none = 1 } }
    ExpressionStatement.expression = { BinaryExpression = 1 }
    BinaryExpression = { operator = { "+" = 1 }, left = { NumericLiteral = 1 }, right = { NumericLiteral = 1 } }
    NumericLiteral.value = { 1 = 1 }
"#;

#[derive(clap::Args)]
pub struct Options {
    node: PathBuf,
    #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
    time: Duration,
}

pub fn run(options: &Options) -> Result<()> {
    let (product, folder) = (Product::build()?, TempDir::new()?);
    let path = std::path::absolute(&options.node)?.parent().context("that is no program")?.join("").into_os_string();
    let command = |campaign: &str, arguments: &[&str]| {
        let mut command = product.command(&folder.path().join("workspace"), arguments);
        command.args(["--campaign", campaign, "--engine", "node"]).env("XDG_CACHE_HOME", folder.path().join("cache"));
        command.env("PATH", [path.clone(), "/usr/bin".into()].join(":".as_ref()));
        command
    };
    let fuzz =
        |campaign, limit: &[&str]| json_of(&mut on_cores(command(campaign, &["fuzz", "--jobs=1"]).args(limit), "0"));

    let started = Instant::now();
    fuzz("start", &["--executions=1"])?;
    println!("With empty caches, the first program has run after {:.1?}", started.elapsed());

    let fuzzed = fuzz("real", &["--time", &humantime::format_duration(options.time).to_string()])?;
    let figure = |name: &str| fuzzed[name].as_f64().unwrap_or(f64::NAN);
    println!("{:.0} executions a second: {fuzzed}", figure("executions") / figure("seconds"));

    let control = folder.path().join("control.toml");
    std::fs::write(&control, ONE_PLUS_ONE)?;
    fuzz("control", &["--config", &control.to_string_lossy(), "--executions", &fuzzed["executions"].to_string()])?;
    for (part, region) in PARTS {
        let reached = |campaign| -> Result<Value> {
            Ok(json_of(&mut command(campaign, &["targets", "set", region]))?["targets"][0]["reached"].take())
        };
        match reached("real") {
            Ok(blocks) => println!("{part}: {blocks} blocks, and {} in the control", reached("control")?),
            Err(error) => println!("{part}: {error}"),
        }
    }
    Ok(())
}
