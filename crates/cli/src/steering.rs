//! Commands that steer single samples: `plan`, `preview`, and `corpus search`, `set` and `related`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgGroup, Args, Subcommand, value_parser};
use espalier_service::preview::{self, PreviewRequest, Subject};
use espalier_service::related::{self, RelatedRequest, Relation};
use espalier_service::search::{self, Adjustment, Origin, Priority, Query, Selection};
use espalier_service::{Source, plans};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::Handler;
use crate::arguments::EngineArguments;
use crate::display::Programs;

#[derive(Subcommand)]
pub enum PlanCommand {
    /// Print a sample's plan, and the places that its rules hold for
    Show {
        /// The sample's id, or the first digits of it
        id: String,
    },
    /// Give a sample a plan from a TOML or JSON file; its later descendants inherit it
    Set { id: String, file: PathBuf },
    /// Return a sample to the default plan
    Clear { id: String },
    /// List the places in a sample that a plan can name
    Paths { id: String },
}

#[derive(Args)]
#[command(group(ArgGroup::new("subject").args(["sample", "sample_id"])))]
pub struct PreviewArguments {
    #[command(flatten)]
    engine: EngineArguments,
    /// A configuration in TOML or JSON [default: the campaign's]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Mutate this file, and do not generate from nothing
    #[arg(long, value_name = "FILE")]
    sample: Option<PathBuf>,
    /// Mutate this sample of the campaign, under its plan
    #[arg(long, value_name = "ID")]
    sample_id: Option<String>,
    /// A mutation plan for the sample
    #[arg(long, value_name = "FILE", requires = "subject")]
    plan: Option<PathBuf>,
    /// How many programs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=1_000_000))]
    count: u32,
    /// The same seed gives the same programs [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Args)]
pub struct SearchArguments {
    /// What a sample must contain, such as 'ForStatement CallExpression[callee.name="eval"]'
    selector: Option<String>,
    /// Text that its source must contain
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// generated, mutated, imported or minimised
    #[arg(long, value_parser = word::<Origin>)]
    origin: Option<Origin>,
    /// off, low, normal or high
    #[arg(long, value_parser = word::<Priority>)]
    priority: Option<Priority>,
    /// A tag that it must have
    #[arg(long)]
    tag: Option<String>,
    /// List at most this many
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with_all = ["count", "change"])]
    limit: usize,
    /// Only count the matches
    #[arg(long, conflicts_with = "change")]
    count: bool,
    #[command(flatten, next_help_heading = "Changes to every match")]
    change: MatchChanges,
}

#[derive(Args)]
#[group(id = "change")]
struct MatchChanges {
    /// off, low, normal or high
    #[arg(long, value_name = "PRIORITY", value_parser = word::<Priority>)]
    set_priority: Option<Priority>,
    /// The part of the time that they get between them, as in 25%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    set_share: Option<f64>,
    #[arg(long, value_name = "TAG")]
    add_tag: Vec<String>,
    #[arg(long, value_name = "TAG")]
    remove_tag: Vec<String>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("change").args(["priority", "share", "add_tag", "remove_tag"]).required(true).multiple(true)))]
pub struct SetArguments {
    /// Each sample's id, or the first digits of it
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// How often they are picked: off, low, normal or high
    #[arg(long, value_parser = word::<Priority>)]
    priority: Option<Priority>,
    /// The part of the time, as in 25%, in which their variants are followed for several generations
    #[arg(long, value_parser = share)]
    share: Option<f64>,
    #[arg(long, value_name = "TAG")]
    add_tag: Vec<String>,
    #[arg(long, value_name = "TAG")]
    remove_tag: Vec<String>,
}

#[derive(Args)]
pub struct RelatedArguments {
    /// A sample's id, or the first digits of it
    #[arg(required_unless_present = "finding")]
    id: Option<String>,
    /// Start from this finding instead
    #[arg(long, value_name = "ID", conflicts_with = "id")]
    finding: Option<String>,
    /// ancestor, pattern or coverage
    #[arg(long, value_parser = word::<Relation>, default_value = "pattern")]
    by: Relation,
    /// List at most this many of each [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
}

impl Handler {
    pub fn related(&self, RelatedArguments { id, finding, by, limit }: RelatedArguments) -> Result<ExitCode> {
        self.show(related::related(&self.scope, &RelatedRequest { sample: id, finding, by, limit })?)
    }

    pub fn plan(&self, command: PlanCommand) -> Result<ExitCode> {
        match command {
            PlanCommand::Show { id } => self.show(plans::show(&self.scope, &id)?),
            PlanCommand::Set { id, file } => self.show(plans::set(&self.scope, &id, Some(&Source::read(&file)?))?),
            PlanCommand::Clear { id } => self.show(plans::set(&self.scope, &id, None)?),
            PlanCommand::Paths { id } => self.show(plans::paths(&self.scope, &id)?),
        }
    }

    pub fn preview(&self, arguments: PreviewArguments) -> Result<ExitCode> {
        let PreviewArguments { engine, config, sample, sample_id, plan, count, seed } = arguments;
        let read = |path: Option<PathBuf>| path.as_deref().map(Source::read).transpose();
        let sample = read(sample)?.map(Subject::File).or(sample_id.map(Subject::Stored));
        let (config, plan, count) = (read(config)?, read(plan)?, count as usize);
        let request = PreviewRequest { engine: engine.into(), config, sample, plan, count, seed };
        self.show(Programs(preview::preview(&self.scope, &request)?))
    }

    pub fn search(&self, arguments: SearchArguments) -> Result<ExitCode> {
        let SearchArguments { selector, text, origin, priority, tag, limit, count, change } = arguments;
        let query = Query { selector, text, origin, priority, tag };
        let MatchChanges { set_priority: priority, set_share: share, add_tag, remove_tag } = change;
        let adjustment = Adjustment { priority, share, add_tags: add_tag, remove_tags: remove_tag };
        if adjustment != Adjustment::default() {
            self.show(search::adjust(&self.scope, &Selection::Matches(query), &adjustment)?)
        } else if count {
            self.show(search::count(&self.scope, &query)?)
        } else {
            self.show(search::search(&self.scope, &query, limit)?)
        }
    }

    pub fn set(&self, SetArguments { ids, priority, share, add_tag, remove_tag }: SetArguments) -> Result<ExitCode> {
        let adjustment = Adjustment { priority, share, add_tags: add_tag, remove_tags: remove_tag };
        self.show(search::adjust(&self.scope, &Selection::Ids(ids), &adjustment)?)
    }
}

/// A plain enum, by its name in JSON.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    T::deserialize(text.into_deserializer())
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.strip_suffix('%').map_or(text.parse(), |percent| percent.parse().map(|part: f64| part / 100.0));
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected 0% to 100%, or a number from 0 to 1")
}
