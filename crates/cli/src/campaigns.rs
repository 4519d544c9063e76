//! Commands for a campaign as a whole: `campaign`, `targets` and `observe`.

use std::num::NonZeroU32;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand};
use espalier_service::api::Paging;
use espalier_service::campaigns::{self, Choices, notebook};
use espalier_service::engines::EngineChoice;
use espalier_service::observer::{self, ObserverRequest};
use espalier_service::{Scope, targets};

use crate::Handler;
use crate::arguments::{EngineArguments, OracleArguments};
use crate::coverage::TargetArgument;

/// How long `observe` waits for fresh steps, in seconds.
const OBSERVER_WAIT: u32 = 10;

#[derive(Subcommand)]
pub enum CampaignCommand {
    /// List the workspace's campaigns
    List,
    /// Show where the campaign stands
    Show,
    /// Show the yield of each mutator; with --json, also the figures over time
    Statistics,
    /// Make a campaign, without starting it
    Create {
        name: String,
        #[command(flatten)]
        choices: ChoiceArguments,
        /// Its first configuration
        #[arg(long, value_name = "NAME")]
        preset: Option<String>,
    },
    /// Choose the campaign's engine, jobs or oracles, from its next start
    Set(ChoiceArguments),
    /// Make a new campaign with this one's choices, configuration, targets, goal and samples
    Clone { name: String },
    /// Put the campaign away; it keeps all that it has
    Archive,
    /// Take the campaign out of the archive
    Restore,
    /// Show the research goal, or replace it
    Goal { text: Option<String> },
    /// Leave a note for all who work on the campaign
    Note { text: String },
    /// List the notes, newest first
    Notes {
        /// Pass over this many
        #[arg(long, value_name = "N")]
        offset: Option<u32>,
    },
}

#[derive(Args)]
pub struct ChoiceArguments {
    /// A registered engine
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Another engine, such as an ASan build, that runs each sample of the corpus once; '' for none
    #[arg(long, value_name = "NAME")]
    second_engine: Option<String>,
    /// How many engines run at once
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU32>,
    #[command(flatten)]
    oracles: OracleArguments,
}

impl From<ChoiceArguments> for Choices {
    fn from(ChoiceArguments { engine, second_engine, jobs, oracles }: ChoiceArguments) -> Self {
        Self { engine, second_engine, jobs, oracles: oracles.given() }
    }
}

#[derive(Subcommand)]
pub enum TargetsCommand {
    /// List the targets, with how much of each has been reached
    Show,
    /// Replace the targets
    Set(TargetArguments),
    /// Add to the targets
    Add(TargetArguments),
    /// Remove one target, by its name in the list
    Remove { name: String },
    /// Remove all targets
    Clear,
}

#[derive(Args)]
pub struct TargetArguments {
    /// function:GLOB, file:GLOB, file:PATH:FROM-TO or patch:FILE
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<TargetArgument>,
    #[command(flatten)]
    engine: EngineArguments,
}

impl TargetArguments {
    fn read(self) -> Result<(Vec<targets::Target>, EngineChoice)> {
        Ok((self.targets.into_iter().map(TargetArgument::read).collect::<Result<_>>()?, self.engine.into()))
    }
}

#[derive(Args)]
pub struct ObserveArguments {
    /// Only the variants of this sample
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// How many steps
    #[arg(long, value_name = "N", default_value_t = 5)]
    count: u32,
}

impl Handler {
    pub fn campaign(&self, command: CampaignCommand) -> Result<ExitCode> {
        let scope = &self.scope;
        match command {
            CampaignCommand::List => self.show(campaigns::list(scope)?),
            CampaignCommand::Show => self.show(campaigns::show(scope)?),
            CampaignCommand::Statistics => self.show(campaigns::statistics(scope)?),
            CampaignCommand::Create { name, choices, preset } => {
                let scope = Scope { campaign: name, ..scope.clone() };
                self.show(campaigns::create(&scope, &choices.into(), preset.as_deref())?)
            }
            CampaignCommand::Set(choices) => self.show(campaigns::choose(scope, &choices.into())?),
            CampaignCommand::Clone { name } => self.show(campaigns::clone(scope, &name)?),
            CampaignCommand::Archive => self.show(campaigns::set_archived(scope, true)?),
            CampaignCommand::Restore => self.show(campaigns::set_archived(scope, false)?),
            CampaignCommand::Goal { text: None } => self.show(notebook::goal(scope)?),
            CampaignCommand::Goal { text: Some(text) } => self.show(notebook::set_goal(scope, &text, None)?),
            CampaignCommand::Note { text } => self.show(notebook::add_note(scope, &owner(), &text)?),
            CampaignCommand::Notes { offset } => self.show(notebook::notes(scope, Paging { offset, limit: None })?),
        }
    }

    pub fn targets(&self, command: TargetsCommand) -> Result<ExitCode> {
        let scope = &self.scope;
        self.show(match command {
            TargetsCommand::Show => targets::show(scope)?,
            TargetsCommand::Set(arguments) => {
                let (targets, engine) = arguments.read()?;
                targets::set(scope, &targets, None, &engine)?
            }
            TargetsCommand::Add(arguments) => {
                let (targets, engine) = arguments.read()?;
                targets::add(scope, &targets, &engine)?
            }
            TargetsCommand::Remove { name } => targets::remove(scope, &name)?,
            TargetsCommand::Clear => targets::set(scope, &[], None, &EngineChoice::default())?,
        })
    }

    pub fn observe(&self, ObserveArguments { parent, count }: ObserveArguments) -> Result<ExitCode> {
        let request = ObserverRequest { parent, after: None, limit: Some(count), wait: Some(OBSERVER_WAIT) };
        self.show(observer::read(&self.scope, &request)?)
    }
}

/// Whom a change from the command line is by.
pub fn owner() -> String {
    std::env::var("USER").unwrap_or_else(|_| "owner".into())
}
