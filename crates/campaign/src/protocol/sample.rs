use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use espalier_engine::Outcome;
use espalier_generate::{Mutation, Plan};
use roaring::RoaringBitmap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Id;

/// A program and where it came from. Nothing but its plan ever changes: a smaller form is a new sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    /// Derived from the prelude and the source.
    pub id: Id,
    pub source: Arc<str>,
    /// Code that runs before the source, is never mutated, and is inherited by descendants. Many samples share one.
    pub prelude: Option<Arc<str>>,
    pub origin: Origin,
    pub parent: Option<Id>,
    pub mutations: Vec<Mutation>,
    /// What the generator was given to make it.
    pub seed: Option<u64>,
    /// The flags that the configuration added to the engine's own when the sample was found.
    pub flags: Vec<String>,
    /// How its variants are made: what it inherited, or what a user has put in the place of that.
    pub plan: Option<Arc<Plan>>,
}

impl Sample {
    /// A sample without a history. The source has no byte-order mark.
    pub fn new(origin: Origin, source: Arc<str>, prelude: Option<Arc<str>>) -> Self {
        let id = Id::of([prelude.as_deref().unwrap_or_default(), &source]);
        Self {
            id,
            source,
            prelude,
            origin,
            parent: None,
            mutations: Vec::new(),
            seed: None,
            flags: Vec::new(),
            plan: None,
        }
    }

    /// The standalone program: what the engine runs, and what an export writes.
    pub fn script(&self) -> Cow<'_, str> {
        script(self.prelude.as_deref(), &self.source)
    }
}

/// Joins a prelude and a source into one program.
pub fn script<'a>(prelude: Option<&str>, source: &'a str) -> Cow<'a, str> {
    let Some(prelude) = prelude else { return source.into() };
    // A hashbang and a directive count only at the top of the script.
    let source = if source.starts_with("#!") { source.trim_start_matches(|char| char != '\n') } else { source };
    let directive = if starts_strict(source) { "\"use strict\";\n" } else { "" };
    [directive, prelude, "\n;\n", source].concat().into()
}

/// Looks past comments and other directives.
fn starts_strict(mut source: &str) -> bool {
    const SKIPPED: [(&str, &str); 4] = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'")];
    loop {
        source = source.trim_start_matches(|char: char| char.is_whitespace() || char == ';');
        if source.starts_with("\"use strict\"") || source.starts_with("'use strict'") {
            return true;
        }
        match SKIPPED.iter().find_map(|(open, close)| source.strip_prefix(open)?.split_once(close)) {
            Some((_, rest)) => source = rest,
            None => return false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Generated,
    Mutated,
    Imported,
    Minimised,
}

/// How often a sample is picked as a parent, beside others that are as promising.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Off,
    Low,
    #[default]
    Normal,
    High,
}

/// What a sample did on one build of an engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub ending: Ending,
    pub cost: Duration,
    /// The edges that it was first to reach, or took over from the sample that it superseded.
    pub gained: RoaringBitmap,
}

/// How a run ended. Only a sample that ran to its end or threw gains edges and becomes a parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Ok,
    Threw,
    /// It ran out of time or memory.
    TimedOut,
    Crashed,
}

impl Ending {
    /// Whether the engine came to the end of the script, so that its edges count.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Ok | Self::Threw)
    }
}

impl From<&Outcome> for Ending {
    fn from(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Ok => Self::Ok,
            Outcome::Threw => Self::Threw,
            Outcome::TimedOut | Outcome::OutOfMemory => Self::TimedOut,
            Outcome::Crashed(_) => Self::Crashed,
        }
    }
}
