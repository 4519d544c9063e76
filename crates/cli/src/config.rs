//! `espalier config` and `espalier preset`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Subcommand};
use espalier_service::Source;
use espalier_service::config::fit::FitRequest;
use espalier_service::config::presets::{self, SaveRequest};
use espalier_service::config::{self, ChangeRequest, Edit, Version, fit};

use crate::arguments::{Arguments, EngineArguments};
use crate::{Handler, display};

#[derive(Subcommand)]
pub enum ConfigCommand {
    /// Print the configuration in force, and what is switched off
    Show(EngineArguments),
    /// Print the defaults, of everything or of some node kinds
    Defaults {
        /// A kind, a group such as Loop, or a pattern such as '*Expression'
        kinds: Option<String>,
    },
    /// Change settings, as in `set nodes.Loop.weight 5`
    Set {
        /// Dotted keys, each followed by a value in TOML; a string needs no quotes
        #[arg(required = true, num_args = 2.., value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
        settings: Vec<String>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Return settings to their defaults
    Unset {
        #[arg(required = true, value_name = "KEY")]
        keys: Vec<String>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Replace the whole configuration with a TOML or JSON file
    Apply {
        file: PathBuf,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Add a JavaScript file of your own idioms
    AddIdioms {
        file: PathBuf,
        /// What stands before the `/` in its idioms' names [default: the file's name]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Show the latest change, what a file or a revision would change, or how two differ
    Diff {
        /// The number of a revision, or a file
        #[arg(num_args = ..=2, value_name = "REVISION|FILE")]
        versions: Vec<PathBuf>,
    },
    /// List the revisions with their changes
    History,
    /// Take back the latest change; again, the one before
    Undo {
        /// Return to this revision instead; 0 is the default configuration
        #[arg(long, value_name = "REVISION")]
        to: Option<u32>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Print a configuration that generates programs shaped like these files
    Fit {
        #[arg(required = true, value_name = "SAMPLE")]
        samples: Vec<PathBuf>,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Print the JSON Schema by which editors complete a configuration
    Schema,
}

#[derive(Subcommand)]
pub enum PresetCommand {
    /// List the built-in presets and your own
    List,
    /// Print a preset's settings
    Show { name: String },
    /// Show what applying a preset would change
    Diff { name: String },
    /// Lay a preset over the campaign's configuration
    Apply {
        name: String,
        #[command(flatten)]
        engine: EngineArguments,
    },
    /// Save the campaign's configuration, or a file, as a preset of the workspace
    Save {
        name: String,
        /// What it aims at
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
        /// Who wrote it
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
        /// Save this file instead
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Overwrite your preset of this name
        #[arg(long)]
        replace: bool,
    },
    /// Delete one of your own presets
    Remove { name: String },
}

impl Handler {
    pub fn config(&self, command: ConfigCommand) -> Result<ExitCode> {
        let scope = &self.scope;
        match command {
            ConfigCommand::Show(engine) => self.show(config::show(scope, &engine.into())?),
            ConfigCommand::Defaults { kinds } => self.show(config::defaults(kinds.as_deref())?),
            ConfigCommand::Set { settings, engine } => match settings.as_chunks() {
                (pairs, []) => self.change(Edit::Set(pairs.iter().cloned().map(Into::into).collect()), engine),
                _ => Ok(crate::refuse(
                    &Arguments::command().error(ErrorKind::WrongNumberOfValues, "the last key has no value"),
                )),
            },
            ConfigCommand::Unset { keys, engine } => self.change(Edit::Unset(keys), engine),
            ConfigCommand::Apply { file, engine } => self.change(Edit::Apply(Source::read(&file)?), engine),
            ConfigCommand::AddIdioms { file, name, engine } => {
                let name = name.unwrap_or_else(|| file.file_stem().unwrap_or_default().display().to_string());
                self.change(Edit::Idioms { name, source: Source::read(&file)? }, engine)
            }
            ConfigCommand::Diff { versions } => {
                let (from, to) = match &versions[..] {
                    [] => (Version::Previous, Version::InForce),
                    [to] => (Version::InForce, version(to)?),
                    [from, .., to] => (version(from)?, version(to)?),
                };
                self.show(config::diff(scope, &from, &to)?)
            }
            ConfigCommand::History => self.show(config::history(scope)?),
            ConfigCommand::Undo { to, engine } => self.change(to.map_or(Edit::Undo, Edit::Restore), engine),
            ConfigCommand::Fit { samples, engine } => {
                let samples = samples.iter().map(|path| Source::read(path)).collect::<Result<_, _>>()?;
                let fitted = fit::fit(scope, &FitRequest { samples, engine: engine.into() })?;
                let report = display::fit_report(&fitted);
                self.show(fitted).inspect(|_| display::note(&report))
            }
            ConfigCommand::Schema => self.show(config::schema()),
        }
    }

    pub fn preset(&self, command: PresetCommand) -> Result<ExitCode> {
        let scope = &self.scope;
        match command {
            PresetCommand::List => self.show(presets::list(scope)?),
            PresetCommand::Show { name } => self.show(presets::show(scope, &name)?),
            PresetCommand::Diff { name } => self.show(presets::diff(scope, &name)?),
            PresetCommand::Apply { name, engine } => self.change(Edit::Preset(name), engine),
            PresetCommand::Save { name, description, author, from, replace } => {
                let from = from.as_deref().map(Source::read).transpose()?;
                self.show(presets::save(scope, &SaveRequest { name, description, author, from, replace, key: None })?)
            }
            PresetCommand::Remove { name } => self.show(presets::remove(scope, &name)?),
        }
    }

    fn change(&self, edit: Edit, engine: EngineArguments) -> Result<ExitCode> {
        self.show(config::change(&self.scope, &ChangeRequest { edit, base_revision: None, engine: engine.into() })?)
    }
}

fn version(word: &std::path::Path) -> Result<Version> {
    let number = word.to_str().and_then(|word| word.parse().ok());
    Ok(number.map_or_else(|| Source::read(word).map(Version::File), |number| Ok(Version::Revision(number)))?)
}
