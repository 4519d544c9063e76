//! `espalier agent` and `espalier skill`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand};
use espalier_agent::{Model, kit, research, skill};
use espalier_service::api::Paging;
use espalier_service::api::operations::research::journal;
use espalier_service::skill::{Material, generate};
use espalier_service::{Source, import};

use crate::arguments::{EngineArguments, duration};
use crate::display::{self, Show, WrittenSkill};
use crate::{Handler, interrupt};

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Write instructions, skills and Pi's settings into a folder; nothing is overwritten
    Init {
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
        #[command(flatten)]
        server: ServerArguments,
        #[command(flatten)]
        model: ModelArguments,
    },
    /// Have Pi work on a campaign in rounds: observe, propose, experiment, keep or undo. Its key is ESPALIER_KEY
    Run {
        /// What to work towards [default: the campaign's goal, or else the journal's last]
        #[arg(long, value_name = "TEXT")]
        goal: Option<String>,
        /// Stop after this long
        #[arg(long, value_parser = duration, default_value = "1h")]
        time: Duration,
        /// Stop after the model has called this many tools
        #[arg(long, value_name = "N", default_value = "300")]
        calls: u32,
        /// Stop after this many rounds
        #[arg(long, value_name = "N")]
        rounds: Option<u32>,
        /// How long each experiment runs
        #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5m")]
        experiment_time: Duration,
        /// How long the model may be silent before the step is tried again
        #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5m")]
        patience: Duration,
        /// The folder whose instructions, skills and model are used
        #[arg(long, value_name = "DIR", default_value = ".")]
        kit: PathBuf,
        /// Pi's program
        #[arg(long, value_name = "PATH", default_value = "pi")]
        pi: PathBuf,
        #[command(flatten)]
        server: ServerArguments,
        #[command(flatten)]
        model: ModelArguments,
    },
    /// Print the latest entries of the research loop's journal
    Journal {
        #[arg(long, value_name = "N", default_value = "50")]
        limit: u32,
    },
}

#[derive(Subcommand)]
pub enum SkillCommand {
    /// Turn commits, documents and samples into a skill with targets, selectors and a preset
    Generate {
        /// Lower-case letters, digits and hyphens
        name: String,
        /// What the skill is about, and when an agent should use it
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
        /// The git repository that has the commits
        #[arg(long, value_name = "DIR", default_value = ".", requires = "commits")]
        repo: PathBuf,
        /// Commits, or ranges such as v1..v2
        #[arg(long = "commit", value_name = "REV", num_args = 1..)]
        commits: Vec<String>,
        /// Take only the changes to these files and folders of the repository
        #[arg(long = "path", value_name = "PATH", num_args = 1.., requires = "commits")]
        paths: Vec<PathBuf>,
        /// Files that `git log -p`, `git format-patch` or `git diff` wrote
        #[arg(long = "patch", value_name = "FILE", num_args = 1..)]
        patches: Vec<PathBuf>,
        /// Documents, as text
        #[arg(long = "doc", value_name = "FILE", num_args = 1..)]
        documents: Vec<PathBuf>,
        /// JavaScript files, or folders of them
        #[arg(long = "sample", value_name = "PATH", num_args = 1..)]
        samples: Vec<PathBuf>,
        /// The folder of skills in which its own is made
        #[arg(long, value_name = "DIR", default_value = kit::SKILLS_FOLDER)]
        out: PathBuf,
        #[command(flatten)]
        engine: EngineArguments,
        #[command(flatten)]
        model: ModelArguments,
    },
}

#[derive(Args)]
pub struct ServerArguments {
    /// Where `espalier serve` listens [default: ESPALIER_URL, or else its usual address]
    #[arg(long)]
    url: Option<String>,
}

impl ServerArguments {
    fn url(self) -> String {
        self.url.or(std::env::var("ESPALIER_URL").ok()).unwrap_or(format!("http://{}", crate::serve::DEFAULT_ADDRESS))
    }
}

#[derive(Args)]
pub struct ModelArguments {
    /// An OpenAI-compatible server, such as http://127.0.0.1:8000/v1. Its key, if any, is ESPALIER_MODEL_KEY
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// The model's name there [default: its only one]
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,
    /// The length of the model's context [default: what vLLM lists, or else 32768]
    #[arg(long, value_name = "N", requires = "model_url", value_parser = clap::value_parser!(u64).range(2048..))]
    context_tokens: Option<u64>,
}

impl ModelArguments {
    fn find(self) -> Result<Option<Model>> {
        Ok(self.model_url.map(|url| Model::new(&url, self.model, self.context_tokens)).transpose()?)
    }
}

impl Handler {
    pub fn agent(&self, command: AgentCommand) -> Result<ExitCode> {
        match command {
            AgentCommand::Init { folder, server, model } => {
                self.show(kit::init(&folder, &server.url(), model.find()?.as_ref())?)
            }
            AgentCommand::Run { goal, time, calls, rounds, experiment_time, patience, kit, pi, server, model } => {
                let (server, campaign) = (server.url(), self.scope.campaign.clone());
                let model = model.find()?.map_or_else(|| kit::model(&kit), Ok)?;
                let request = research::Request {
                    server,
                    campaign,
                    goal,
                    time,
                    calls,
                    rounds,
                    experiment_time,
                    patience,
                    kit,
                    pi,
                    model,
                };
                self.show(research::run(&request, interrupt::flag()?, &|entry| display::note(entry.show().trim_end()))?)
            }
            AgentCommand::Journal { limit } => {
                self.show(journal(&self.scope, Paging { offset: None, limit: Some(limit) })?.items)
            }
        }
    }

    pub fn skill(&self, command: SkillCommand) -> Result<ExitCode> {
        let SkillCommand::Generate {
            name,
            description,
            repo,
            commits,
            paths,
            patches,
            documents,
            samples,
            out,
            engine,
            model,
        } = command;
        let read = |paths: &[PathBuf]| paths.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>();
        let logs = commits.iter().map(|revision| skill::commits(&repo, revision, &paths));
        let patches = [logs.collect::<Result<_, _>>()?, read(&patches)?].concat();
        let (documents, samples) = (read(&documents)?, import::read_plain(&samples)?);
        let material = Material { name, description, patches, documents, samples };

        let mut skill = generate(&self.scope, &material, &engine.into())?;
        let folder = skill::vacant_folder(&out, &skill.name)?;
        if let Some(model) = model.find()? {
            skill::explain(&mut skill, &model)?;
        }
        skill::write(&skill, &folder)?;
        self.show(WrittenSkill { folder, skill })
    }
}
