//! The `coverage` command. `docs/coverage.md` is its manual.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use espalier_service::Source;
use espalier_service::coverage::{self, CoverageRequest, DiffRequest, Grouping, Region, Subject, Target};

use crate::Handler;
use crate::arguments::{EngineArguments, duration};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct CoverageArguments {
    #[command(subcommand)]
    command: Option<CoverageCommand>,
    /// What a row is [default: the best that the build allows]
    #[arg(long)]
    by: Option<By>,
    #[command(flatten)]
    table: TableArguments,
}

#[derive(Subcommand)]
enum CoverageCommand {
    /// List the largest functions of which nothing has been reached
    Unreached(TableArguments),
    /// Print the campaign's coverage as an lcov trace file
    Lcov {
        /// Give files the paths that they have in this folder
        #[arg(long, value_name = "DIR")]
        source: Option<PathBuf>,
        #[command(flatten)]
        code: CodeArguments,
    },
    /// Print the engine's source, with what has been reached on each line
    Source {
        /// function:GLOB, file:GLOB or file:PATH:FROM-TO
        region: Region,
        /// The folder that holds the engine's source, unless that is the built-in engine
        #[arg(long, value_name = "DIR")]
        source: Option<PathBuf>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Show what each of two programs reaches and the other does not
    Diff {
        /// A file, or the first digits of a sample's id
        first: String,
        /// The same
        second: String,
        /// End each script after this long
        #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
        timeout: Duration,
        #[command(flatten)]
        code: CodeArguments,
    },
    /// List the samples that reach a function, a file or some lines
    Samples {
        /// function:GLOB, file:GLOB or file:PATH:FROM-TO
        region: Region,
        #[command(flatten)]
        engine: EngineArguments,
    },
}

#[derive(Args)]
struct TableArguments {
    /// The most rows to show
    #[arg(long, value_name = "N", default_value_t = 30)]
    limit: usize,
    #[command(flatten)]
    code: CodeArguments,
}

#[derive(Args)]
struct CodeArguments {
    /// Only this code: function:GLOB, file:GLOB or file:PATH:FROM-TO
    #[arg(long = "in", value_name = "REGION")]
    within: Option<Region>,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Folder,
    File,
    Namespace,
    Function,
}

#[derive(Clone)]
pub enum TargetArgument {
    Region(Region),
    Patch(PathBuf),
}

impl FromStr for TargetArgument {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix("patch:").map_or_else(|| text.parse().map(Self::Region), |path| Ok(Self::Patch(path.into())))
    }
}

impl TargetArgument {
    pub fn read(self) -> Result<Target> {
        Ok(match self {
            Self::Region(region) => Target::Region(region),
            Self::Patch(path) => Target::Patch(Source::read(&path)?),
        })
    }
}

impl Handler {
    pub fn coverage(&self, CoverageArguments { command, by, table }: CoverageArguments) -> Result<ExitCode> {
        let scope = &self.scope;
        let about = |region, engine| CodeArguments { within: Some(region), engine }.into();
        match command {
            None => self.show(coverage::summary(scope, &table.code.into(), by.map(Grouping::from), table.limit)?),
            Some(CoverageCommand::Unreached(TableArguments { limit, code })) => {
                self.show(coverage::unreached(scope, &code.into(), limit)?)
            }
            Some(CoverageCommand::Lcov { source, code }) => {
                self.show(coverage::lcov(scope, &code.into(), source.as_deref())?)
            }
            Some(CoverageCommand::Source { region, source, engine }) => {
                self.show(coverage::annotate(scope, &about(region, engine), source.as_slice())?)
            }
            Some(CoverageCommand::Diff { first, second, timeout, code }) => {
                let subjects = [subject(first)?, subject(second)?];
                self.show(coverage::diff(scope, &DiffRequest { subjects, coverage: code.into(), timeout })?)
            }
            Some(CoverageCommand::Samples { region, engine }) => {
                self.show(coverage::reaching(scope, &about(region, engine), Duration::MAX)?.samples)
            }
        }
    }
}

fn subject(name: String) -> Result<Subject> {
    let path = Path::new(&name);
    let is_id = !path.exists() && name.chars().all(|digit| digit.is_ascii_hexdigit());
    Ok(if is_id { Subject::Sample(name) } else { Subject::File(Source::read(path)?) })
}

impl From<CodeArguments> for CoverageRequest {
    fn from(CodeArguments { within, engine }: CodeArguments) -> Self {
        Self { engine: engine.into(), within }
    }
}

impl From<By> for Grouping {
    fn from(by: By) -> Self {
        match by {
            By::Folder => Self::Folder,
            By::File => Self::File,
            By::Namespace => Self::Namespace,
            By::Function => Self::Function,
        }
    }
}
