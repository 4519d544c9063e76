use std::io;
use std::path::{Path, PathBuf};

use espalier_ast::{ParseError, SelectorError};
use espalier_campaign::{Attempt, Id};
use espalier_engine::{Detail, DiscoveryError, Engine, EngineError};
use espalier_generate::ConfigError;

use crate::Scope;
use crate::source::ReadError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is complete in itself, and may quote untrusted text.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Read { name: String, cause: ReadError },
    #[error("{name}:{cause}")]
    Syntax { name: String, cause: ParseError },
    #[error("cannot use {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("there is no engine `{name}`, only {}; `espalier engine add` registers one", known.join(", "))]
    UnknownEngine { name: String, known: Vec<String> },
    #[error("there is no `node` on PATH; install Node.js, or name it with `espalier engine add node --stock PATH`")]
    NoNode,
    #[error("`{0}` is built in, so it cannot be replaced or removed")]
    BuiltIn(String),
    #[error("{what} is made of letters, digits, `.`, `_` and `-`, which `{name}` is not")]
    Name { what: &'static str, name: String },
    #[error("the {check} check failed, so the engine was not added: {detail}")]
    UnfitEngine { check: &'static str, detail: String },
    #[error("no {what} has an id that begins with `{prefix}`")]
    NoMatch { what: &'static str, prefix: String },
    #[error("more than one {what} has an id that begins with `{prefix}`")]
    ManyMatches { what: &'static str, prefix: String },
    #[error("{0} cannot be listed under itself, or under a finding that is listed under it")]
    MergeIntoItself(Id),
    #[error("{0} is a finding of its own; split takes the id of one that `findings list` shows indented")]
    NothingToSplit(Id),
    #[error("the finding did not occur on `{engine}` in {attempts} attempts; the last: {outcome}")]
    NotShown { engine: String, attempts: usize, outcome: String },
    #[error("campaign `{}` has no samples", .0.campaign)]
    NoSamples(Scope),
    #[error("{0} is not empty; export to a new or empty folder")]
    FolderInUse(PathBuf),
    #[error("found no .js, .mjs or .cjs file to import")]
    NothingToImport,
    #[error("campaign `{campaign}` has no coverage on this build of `{engine}`; `espalier fuzz` measures its samples")]
    NotMeasured { campaign: String, engine: String },
    #[error("{0}. Files and lines take an engine built with -g1 or more, and uncompressed debug sections")]
    NoLines(Detail),
    #[error("{0}")]
    NoCode(String),
    #[error("no block begins on those lines of {file}; the nearest begins on line {nearest}")]
    NoBlockAt { file: String, nearest: u32 },
    #[error("cannot find {0}; name the folder that holds the engine's source with --source")]
    NoSource(String),
    #[error("{file} has no line {line}, so the engine was not built from it")]
    OtherSource { file: PathBuf, line: u32 },
    #[error("no mutation applies to this sample: its plan and the configuration leave nothing in it that may change")]
    Immutable,
    #[error("{name}: {cause}")]
    Settings { name: String, cause: ConfigError },
    #[error("there is no revision {number}; the latest is {latest}")]
    NoRevision { number: u32, latest: u32 },
    #[error("there is no change to undo")]
    NothingToUndo,
    #[error("{0}")]
    Preset(String),
    #[error("selector, {0}")]
    Selector(#[from] SelectorError),
    #[error("a share is from 0 to 100% of the time")]
    Share,
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Forbidden(String),
    /// The request was made for a state that no longer holds.
    #[error("{0}")]
    Conflict(String),
    #[error(transparent)]
    Campaign(#[from] espalier_campaign::Error),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Discovery(#[from] DiscoveryError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Fleet(#[from] espalier_fleet::Error),
    #[error(transparent)]
    Store(#[from] espalier_store::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn not_shown(engine: &Engine, attempts: &[Attempt]) -> Self {
        let outcome = attempts.last().map(|attempt| attempt.outcome.clone()).unwrap_or_default();
        Self::NotShown { engine: engine.name().into(), attempts: attempts.len(), outcome }
    }

    /// The one thing that an abbreviated id stands for.
    pub(crate) fn only_match<T>(mut matches: Vec<T>, what: &'static str, prefix: &str) -> Result<T> {
        match matches.pop() {
            Some(only) if matches.is_empty() => Ok(only),
            Some(_) => Err(Self::ManyMatches { what, prefix: prefix.to_owned() }),
            None => Err(Self::NoMatch { what, prefix: prefix.to_owned() }),
        }
    }
}
