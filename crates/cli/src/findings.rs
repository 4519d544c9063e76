//! `espalier findings`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use espalier_service::engines::EngineChoice;
use espalier_service::findings::{self, BisectRequest, FindingRequest, Presence, RecheckRequest, Status};

use crate::Handler;

/// The exit statuses that `git bisect run` knows.
const GOOD: u8 = 0;
const BAD: u8 = 1;
const SKIP: u8 = 125;
pub const ABORT: u8 = 128;

#[derive(Subcommand)]
pub enum FindingsCommand {
    /// List the findings
    List,
    /// Show one finding with its reproducers
    Show(Which),
    /// Say where a finding stands
    Status {
        #[command(flatten)]
        which: Which,
        status: StatusName,
    },
    /// Add a note to a finding
    Note {
        #[command(flatten)]
        which: Which,
        #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
        text: String,
    },
    /// List other findings under the first, because they have one cause
    Merge {
        #[command(flatten)]
        into: Which,
        #[arg(required = true, value_name = "OTHER")]
        others: Vec<String>,
    },
    /// Make a further reproducer, or a finding that was merged, a finding of its own
    Split(Which),
    /// Reproduce and reduce a finding now, without a campaign
    Reduce(OnEngine),
    /// Say in which builds a finding occurs
    Recheck(RecheckArguments),
    /// Write a finding as Markdown for a bug tracker
    Report(OnEngine),
}

#[derive(Args)]
pub struct Which {
    /// The finding's id, or the first digits of it
    id: String,
}

#[derive(Args)]
pub struct OnEngine {
    #[command(flatten)]
    which: Which,
    /// The engine [default: the finding's own]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Run the engine with your own rights, without the sandbox
    #[arg(long)]
    unconfined: bool,
}

#[derive(Args)]
pub struct RecheckArguments {
    #[command(flatten)]
    which: Which,
    /// Check this engine; may be repeated [default: all]. With --bisect, take its profile and arguments
    #[arg(long, value_name = "NAME")]
    engine: Vec<String>,
    /// Check only this executable, and answer `git bisect run`: 1 if it occurs, 0 if not, 125 if that cannot be told
    #[arg(long, value_name = "PATH")]
    bisect: Option<PathBuf>,
    /// Swap 0 and 1, to find the commit that fixed it
    #[arg(long, requires = "bisect")]
    find_fix: bool,
    /// Count a failure with another signature as this finding, and do not skip the commit
    #[arg(long, requires = "bisect")]
    any_signature: bool,
    /// Run engines with your own rights, without the sandbox
    #[arg(long)]
    unconfined: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StatusName {
    New,
    Confirmed,
    Reported,
    Fixed,
    Ignored,
}

impl Handler {
    pub fn findings(&self, command: FindingsCommand) -> Result<ExitCode> {
        let scope = &self.scope;
        match command {
            FindingsCommand::List => self.show(findings::list(scope)?),
            FindingsCommand::Show(which) => self.show(findings::show(scope, &which.id)?),
            FindingsCommand::Status { which, status } => {
                self.show_row(findings::set_status(scope, &which.id, status.into())?)
            }
            FindingsCommand::Note { which, text } => self.show_row(findings::add_note(scope, &which.id, &text)?),
            FindingsCommand::Merge { into, others } => self.show_row(findings::merge(scope, &into.id, &others)?),
            FindingsCommand::Split(which) => self.show_row(findings::split(scope, &which.id)?),
            FindingsCommand::Reduce(arguments) => self.show(findings::reduce(scope, &arguments.into())?),
            FindingsCommand::Recheck(arguments) => self.recheck(arguments),
            FindingsCommand::Report(arguments) => self.show(findings::report(scope, &arguments.into())?),
        }
    }

    fn show_row(&self, finding: findings::Listed) -> Result<ExitCode> {
        self.show(crate::display::Row(finding))
    }

    fn recheck(&self, arguments: RecheckArguments) -> Result<ExitCode> {
        let RecheckArguments { which: Which { id }, engine: mut engines, bisect, find_fix, any_signature, unconfined } =
            arguments;
        let Some(shell) = bisect else {
            return self.show(findings::recheck(&self.scope, &RecheckRequest { id, engines, unconfined })?);
        };
        anyhow::ensure!(engines.len() <= 1, "--bisect takes at most one --engine");
        let recheck = findings::bisect(&self.scope, &BisectRequest { id, shell, like: engines.pop(), unconfined })?;
        let occurs = match recheck.result {
            Presence::Occurs => Some(true),
            Presence::FailsDifferently => any_signature.then_some(true),
            Presence::Absent => Some(false),
            Presence::Unknown => None,
        };
        self.show(vec![recheck])?;
        Ok(occurs.map_or(SKIP, |occurs| if occurs == find_fix { GOOD } else { BAD }).into())
    }
}

/// Whether `git bisect run` is asking. It would take the usual status of a failure for a verdict on the commit.
pub fn is_bisecting() -> bool {
    std::env::args_os().any(|argument| argument == "--bisect" || argument.as_encoded_bytes().starts_with(b"--bisect="))
}

impl From<OnEngine> for FindingRequest {
    fn from(OnEngine { which, engine, unconfined }: OnEngine) -> Self {
        Self { id: which.id, engine: EngineChoice { name: engine, unconfined } }
    }
}

impl From<StatusName> for Status {
    fn from(name: StatusName) -> Self {
        match name {
            StatusName::New => Self::New,
            StatusName::Confirmed => Self::Confirmed,
            StatusName::Reported => Self::Reported,
            StatusName::Fixed => Self::Fixed,
            StatusName::Ignored => Self::Ignored,
        }
    }
}
