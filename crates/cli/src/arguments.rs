//! The command line. `docs/commands.md` is its manual.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use espalier_service::coverage::Region;
use espalier_service::engines::EngineChoice;
use espalier_service::fuzz::FindingKind;

use crate::agent::{AgentCommand, SkillCommand};
use crate::campaigns::{CampaignCommand, ObserveArguments, TargetsCommand};
use crate::config::{ConfigCommand, PresetCommand};
use crate::coverage::{CoverageArguments, TargetArgument};
use crate::experiments::ExperimentCommand;
use crate::findings::FindingsCommand;
use crate::fleet::{NatsArguments, WorkerArguments};
use crate::keeping::{DistillArguments, OnFindingArguments};
use crate::keys::{ActivityArguments, KeyCommand};
use crate::proposals::ProposalCommand;
use crate::serve::ServeArguments;
use crate::steering::{PlanCommand, PreviewArguments, RelatedArguments, SearchArguments, SetArguments};

/// A fuzzer for JavaScript engines, steered along the syntax tree
#[derive(Parser)]
#[command(name = "espalier", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Options of every command")]
    pub global: Global,
}

#[derive(Args)]
pub struct Global {
    /// The folder that holds engines, campaigns, samples and findings
    #[arg(long, global = true, value_name = "DIR", default_value = ".espalier")]
    pub workspace: PathBuf,
    /// The campaign within the workspace
    #[arg(long, global = true, value_name = "NAME", default_value = "default")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub campaign: String,
    /// Write one JSON value to standard output
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start or resume a campaign
    #[command(mut_group("server", |group| group.requires("serve")))]
    Fuzz {
        #[command(flatten)]
        engine: EngineArguments,
        /// Put this configuration in force, as a new revision
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// Stop after this long, as in 90s, 10m or 2h [default: at Ctrl-C]
        #[arg(long, value_parser = duration)]
        time: Option<Duration>,
        /// Stop after this many scripts have run
        #[arg(long, value_name = "N")]
        executions: Option<u64>,
        /// How many engines run at once; 0 leaves all to workers [default: the campaign's, or one for each core]
        #[arg(long, value_name = "N", requires_if("0", "nats"))]
        jobs: Option<usize>,
        /// Where random choices start [default: a random one]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        oracles: OracleArguments,
        /// The share of the time that the bytecode and JIT oracles may take together [default: 0.5]
        #[arg(long, value_name = "SHARE", requires = "oracle", value_parser = share)]
        oracle_share: Option<f64>,
        /// Make this code the campaign's target: function:GLOB, file:GLOB, file:PATH:FROM-TO or patch:FILE
        #[arg(long = "target", value_name = "TARGET")]
        targets: Vec<TargetArgument>,
        /// Also run each sample of the corpus on this engine, such as an ASan build; '' for none [default: the campaign's]
        #[arg(long, value_name = "NAME")]
        second_engine: Option<String>,
        #[command(flatten)]
        on_finding: OnFindingArguments,
        /// Serve the panel and the REST API meanwhile
        #[arg(long)]
        serve: bool,
        #[command(flatten, next_help_heading = "With --serve")]
        server: ServeArguments,
        #[command(flatten)]
        nats: NatsArguments,
    },
    /// List, create, clone and archive campaigns, and keep their goals and notes
    #[command(subcommand)]
    Campaign(CampaignCommand),
    /// Aim a campaign at parts of the engine's code
    #[command(subcommand)]
    Targets(TargetsCommand),
    /// Compare two configurations side by side
    #[command(subcommand)]
    Experiment(ExperimentCommand),
    /// Show what a running campaign picks, changes and runs
    Observe(ObserveArguments),
    /// Show and change what a campaign generates
    #[command(subcommand)]
    Config(ConfigCommand),
    /// Review, apply and save named configurations
    #[command(subcommand)]
    Preset(PresetCommand),
    /// Say how one sample and its descendants are mutated
    #[command(subcommand)]
    Plan(PlanCommand),
    /// Register, list and remove engines
    #[command(subcommand)]
    Engine(EngineCommand),
    /// Import, export, search and steer samples
    #[command(subcommand)]
    Corpus(CorpusCommand),
    /// Look at, recheck and report what a campaign has found
    #[command(subcommand)]
    Findings(FindingsCommand),
    /// See which of the engine's code a campaign has reached
    Coverage(CoverageArguments),
    /// Run one file, outside the campaign
    Run {
        file: PathBuf,
        #[command(flatten)]
        engine: EngineArguments,
        /// End the script after this long
        #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
        timeout: Duration,
        #[command(flatten)]
        oracles: OracleArguments,
        /// List the engine's functions in the order first reached, and what would be new to the campaign
        #[arg(long)]
        coverage: bool,
        /// List the blocks of this code in that order: function:GLOB, file:GLOB or file:PATH:FROM-TO
        #[arg(long = "in", value_name = "REGION")]
        within: Option<Region>,
        /// Add the program to the corpus
        #[arg(long)]
        add: bool,
        /// Flags for the engine
        #[arg(last = true, value_name = "FLAG")]
        flags: Vec<String>,
    },
    /// Print the smallest program with the same finding as a file
    Reduce {
        file: PathBuf,
        #[command(flatten)]
        oracles: OracleArguments,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Print programs as a campaign would generate or mutate them
    Preview(PreviewArguments),
    /// Print a file's syntax tree, as Babel's JSON
    Ast {
        #[command(flatten)]
        syntax: SyntaxArguments,
        /// List each node's path instead, as a plan names it
        #[arg(long)]
        paths: bool,
    },
    /// Print a file as Espalier writes it
    Print(SyntaxArguments),
    /// Serve the panel and the REST API, and run the campaigns that are started there
    Serve {
        #[command(flatten)]
        server: ServeArguments,
        #[command(flatten)]
        on_finding: OnFindingArguments,
        /// How many engines each campaign runs here; 0 leaves all to workers [default: the campaign's choice]
        #[arg(long, value_name = "N", requires_if("0", "nats"))]
        jobs: Option<u32>,
        #[command(flatten)]
        nats: NatsArguments,
    },
    /// Fuzz for a `serve` or `fuzz` on another machine
    #[command(mut_arg("engine", |engine| engine.help("The engine [default: whichever is the campaign's build]")))]
    Worker(WorkerArguments),
    /// List a campaign's workers
    Workers,
    /// Copy the workspace into a new file, also while it is being fuzzed
    Backup { file: PathBuf },
    /// Issue, list and revoke keys to the server
    #[command(subcommand)]
    Key(KeyCommand),
    /// Review the changes that agents have proposed
    #[command(subcommand)]
    Proposal(ProposalCommand),
    /// Serve MCP on standard input and output, for the server at ESPALIER_URL with the key in ESPALIER_KEY
    Mcp,
    /// List the changes with who made them, newest first
    Activity(ActivityArguments),
    /// Print the OpenAPI document of the REST API
    Openapi,
    /// Set up an agent, and have it research a campaign
    #[command(subcommand)]
    Agent(AgentCommand),
    /// Make a skill for an agent
    #[command(subcommand)]
    Skill(SkillCommand),
    /// Fuzz a TypeScript project into unit tests
    Ts(Box<crate::typescript::Arguments>),
    /// Check this machine, the workspace and the engines
    Doctor {
        /// Check only this engine
        #[arg(long, value_name = "NAME")]
        engine: Option<String>,
        /// Check engines without the sandbox
        #[arg(long)]
        unconfined: bool,
    },
}

#[derive(Subcommand)]
pub enum EngineCommand {
    /// Check and register a shell that was built for Fuzzilli, or a stock binary
    #[command(group = clap::ArgGroup::new("shell").required(true))]
    Add {
        name: String,
        /// A shell that was built for Fuzzilli
        #[arg(long, value_name = "PATH", group = "shell")]
        reprl: Option<PathBuf>,
        /// A `node`, `jsc` or SpiderMonkey `js` as it is distributed
        #[arg(long, value_name = "PATH", group = "shell")]
        stock: Option<PathBuf>,
        /// generic, quickjs, d8, spidermonkey, jsc, or a TOML file [default: generic, or a stock binary's own]
        #[arg(long)]
        profile: Option<String>,
        /// Check the shell without the sandbox
        #[arg(long)]
        unconfined: bool,
        /// Arguments for the shell
        #[arg(last = true, value_name = "ARG")]
        args: Vec<String>,
    },
    /// List the engines
    List,
    /// Forget an engine; campaigns keep their samples and findings
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum CorpusCommand {
    /// Add JavaScript files, folders and test suites
    Import {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The folder from which includes and loads may be read [default: the suite around each PATH, or its folder]
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
        /// Do not run the files now; the next `fuzz` will
        #[arg(long, conflicts_with = "engine")]
        no_run: bool,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Write each sample as a standalone file, into a new or empty folder
    Export {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Drop the samples that the coverage does not need, except those that a user has added or steered
    Distill(DistillArguments),
    /// List the samples
    List,
    /// Find samples by structure, text, origin, priority and tag, and change all matches
    Search(SearchArguments),
    /// Give samples a priority, tags or a share of the time
    Set(SetArguments),
    /// Find the samples and findings that are like one of either
    Related(RelatedArguments),
    /// Show a sample's ancestors as a sequence of diffs
    Lineage {
        /// Its id, or the first digits of it
        id: String,
    },
    /// Show one sample and where it came from
    Show {
        /// Its id, or the first digits of it
        id: String,
    },
}

#[derive(Args)]
pub struct EngineArguments {
    /// The engine [default: the campaign's last, or else quickjs]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Run the engine with your own rights, without the sandbox
    #[arg(long)]
    unconfined: bool,
}

impl From<EngineArguments> for EngineChoice {
    fn from(EngineArguments { engine, unconfined }: EngineArguments) -> Self {
        Self { name: engine, unconfined }
    }
}

#[derive(Args)]
pub struct OracleArguments {
    /// Also look for this kind of fault; it can be repeated
    #[arg(long, value_name = "ORACLE")]
    oracle: Vec<Oracle>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Oracle {
    /// The engine dies (always on)
    Crash,
    /// A function compiles to different bytecode eagerly and lazily
    Bytecode,
    /// A program computes different values in different tiers
    Jit,
}

impl OracleArguments {
    pub fn given(&self) -> Option<Vec<FindingKind>> {
        (!self.oracle.is_empty()).then(|| self.kinds())
    }

    pub fn kinds(&self) -> Vec<FindingKind> {
        let kind = |oracle: &Oracle| match oracle {
            Oracle::Crash => FindingKind::Crash,
            Oracle::Bytecode => FindingKind::Bytecode,
            Oracle::Jit => FindingKind::Jit,
        };
        self.oracle.iter().map(kind).collect()
    }
}

#[derive(Args)]
pub struct SyntaxArguments {
    pub file: PathBuf,
    /// The grammar [default: script, and module if that fails]
    #[arg(long)]
    pub source_type: Option<Grammar>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Grammar {
    Script,
    Module,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&share| 0.0 < share && share < 1.0).ok_or("it must be a number above 0 and below 1")
}

pub fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time > Duration::from_secs(u32::MAX.into()) => Err("that is more than a century".into()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}
