//! The `experiment` command. `docs/experiments.md` is its manual.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args, Subcommand};
use espalier_service::Source;
use espalier_service::api::Paging;
use espalier_service::config::Edit;
use espalier_service::experiments::{self, ExperimentRequest};

use crate::arguments::duration;
use crate::campaigns::owner;
use crate::display::format::clock;
use crate::display::note;
use crate::{Handler, interrupt};

#[derive(Subcommand)]
pub enum ExperimentCommand {
    /// Run the configuration in force beside another, from the campaign's corpus
    Run(RunArguments),
    /// List the experiments, newest first
    List {
        /// Pass over this many
        #[arg(long, value_name = "N")]
        offset: Option<u32>,
    },
    /// Show one experiment
    Show { number: u32 },
}

#[derive(Args)]
#[command(group(ArgGroup::new("candidate").args(["config", "preset", "set"]).required(true)))]
pub struct RunArguments {
    /// The candidate is this file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The candidate is this preset, laid over the configuration in force
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The candidate is the configuration in force with this setting; it can be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Compare with this file [default: the configuration in force]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How long both run
    #[arg(long, value_parser = duration, default_value = "1m")]
    time: Duration,
    /// How many engines each of the two runs [default: 1]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU32>,
    /// Where the random choices of both start [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// What it is to find out
    #[arg(long, value_name = "TEXT")]
    question: Option<String>,
    /// Run the engine with your own rights, without the sandbox
    #[arg(long)]
    unconfined: bool,
}

impl Handler {
    pub fn experiment(&self, command: ExperimentCommand) -> Result<ExitCode> {
        match command {
            ExperimentCommand::Run(arguments) => self.run_experiment(arguments),
            ExperimentCommand::List { offset } => {
                self.show(experiments::list(&self.scope, Paging { offset, limit: None })?)
            }
            ExperimentCommand::Show { number } => self.show(experiments::show(&self.scope, number)?),
        }
    }

    fn run_experiment(&self, arguments: RunArguments) -> Result<ExitCode> {
        let RunArguments { config, preset, set, baseline, time, jobs, seed, question, unconfined } = arguments;
        let file = |path: Option<PathBuf>| path.map(|path| Source::read(&path).map(Edit::Apply)).transpose();
        let request = ExperimentRequest {
            question: question.unwrap_or_default(),
            baseline: file(baseline)?,
            candidate: file(config)?.or(preset.map(Edit::Preset)).unwrap_or(Edit::Set(set)),
            seconds: time.as_secs() as u32,
            jobs,
            seed,
        };
        note(&format!("Running both configurations for {}; Ctrl-C ends them early", clock(time)));
        self.show(experiments::run(&self.scope, &request, &owner(), unconfined, interrupt::flag()?)?)
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
