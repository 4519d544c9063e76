//! Parsing, previewing and running programs. None of it changes a campaign.

use std::time::Duration;

use espalier_campaign::FindingKind;
use espalier_engine::Profile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Context, Operation, at_most};
use crate::config::{self, Edit};
use crate::coverage::Region;
use crate::engines::{self, EngineChoice, Registration};
use crate::playground::{self, Ran, ReduceRequest, Reduced, RunRequest};
use crate::preview::{self, Preview, PreviewRequest, Subject};
use crate::syntax::{self, Ast, Printed, SourceType, SyntaxRequest};
use crate::{Error, Result, Source};

const DEFAULT_PREVIEWS: u32 = 5;
const MAX_PREVIEWS: u32 = 200;
const DEFAULT_TIMEOUT_MS: u32 = 5_000;
const MAX_TIMEOUT_MS: u32 = 10_000;
const MAX_FLAGS: usize = 100;
const MAX_REDUCED_BYTES: usize = 64 << 10;

/// Lists the engines that the machine's owner has registered.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListEngines {}

impl Operation for ListEngines {
    type Output = Vec<EngineSummary>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let summarise = |Registration { name, profile, .. }| {
            let profile = Profile::load(&profile)?;
            let oracles = [
                Some(FindingKind::Crash),
                profile.oracles.bytecode.as_ref().map(|_| FindingKind::Bytecode),
                profile.oracles.jit.as_ref().map(|_| FindingKind::Jit),
            ];
            let listed = profile.listed_flags().into_iter().map(String::from);
            let flags = listed.filter(|flag| !profile.flags.contains(flag)).collect();
            Ok(EngineSummary { name, flags, oracles: oracles.into_iter().flatten().collect() })
        };
        engines::list(&context.scope)?.into_iter().map(summarise).collect()
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct EngineSummary {
    pub name: String,
    /// What a request may add to the flags that it always has.
    pub flags: Vec<String>,
    /// Those that its profile describes.
    pub oracles: Vec<FindingKind>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProgramText {
    #[serde(deserialize_with = "crate::source::deserialize_text")]
    pub source: String,
    /// Without one, a script is tried and then a module.
    pub source_type: Option<SourceType>,
}

impl From<ProgramText> for SyntaxRequest {
    fn from(ProgramText { source, source_type }: ProgramText) -> Self {
        Self { source: named(source), source_type }
    }
}

/// Parses a program into Babel's `Program` node.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ParseProgram {
    #[serde(flatten)]
    pub program: ProgramText,
}

impl Operation for ParseProgram {
    type Output = Ast;

    fn run(self, _: &Context) -> Result<Self::Output> {
        syntax::ast(&self.program.into())
    }
}

/// Prints a program as Espalier writes it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct PrintProgram {
    #[serde(flatten)]
    pub program: ProgramText,
}

impl Operation for PrintProgram {
    type Output = Printed;

    fn run(self, _: &Context) -> Result<Self::Output> {
        syntax::print(&self.program.into())
    }
}

/// Generates programs, or variants of a sample, as the campaign would.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct PreviewPrograms {
    pub campaign: String,
    /// A change to the configuration, for this preview alone.
    pub edit: Option<Edit>,
    /// The program to mutate. Without one, programs are generated from nothing.
    pub sample: Option<Subject>,
    /// TOML or JSON, in the place of the sample's own plan.
    pub plan: Option<String>,
    /// Without it, 5.
    #[schemars(range(max = MAX_PREVIEWS))]
    pub count: Option<u32>,
    /// The same seed gives the same programs.
    pub seed: Option<u64>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for PreviewPrograms {
    type Output = Preview;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let count = at_most("count", self.count.unwrap_or(DEFAULT_PREVIEWS), MAX_PREVIEWS)? as usize;
        if self.plan.is_some() && self.sample.is_none() {
            return Err(Error::Invalid("a plan needs the `sample` that it is for".into()));
        }
        let (scope, engine) = (&context.scope, EngineChoice::confined(self.engine));
        let draft = |edit| config::draft(scope, &edit, &engine.resolve(&scope.open()?, scope)?);
        let config = self.edit.map(draft).transpose()?;
        let config = config.map(|draft| Source { name: "config".into(), text: draft.revision.configuration });
        let plan = self.plan.map(|text| Source { name: "plan".into(), text });
        preview::preview(scope, &PreviewRequest { engine, config, sample: self.sample, plan, count, seed: self.seed })
    }
}

/// Runs a program once, outside the campaign.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RunProgram {
    pub campaign: String,
    #[serde(deserialize_with = "crate::source::deserialize_text")]
    pub source: String,
    /// Of those that the engine lists.
    #[serde(default)]
    pub flags: Vec<String>,
    /// Without it, 5000.
    #[schemars(range(max = MAX_TIMEOUT_MS))]
    pub timeout_ms: Option<u32>,
    #[serde(default)]
    pub oracles: Vec<FindingKind>,
    /// Lists the engine's functions in the order first reached.
    #[serde(default)]
    pub coverage: bool,
    /// Also lists the blocks of this code in that order.
    pub within: Option<Region>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for RunProgram {
    type Output = Ran;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the number of flags", self.flags.len(), MAX_FLAGS)?;
        let request = RunRequest {
            source: named(self.source),
            engine: EngineChoice::confined(self.engine),
            timeout: timeout(self.timeout_ms)?,
            flags: self.flags,
            coverage: self.coverage || self.within.is_some(),
            within: self.within,
            add: false,
            oracles: each_once(&self.oracles),
        };
        playground::run(&context.scope, &request)
    }
}

/// Finds the smallest program with the same finding.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReduceProgram {
    pub campaign: String,
    #[serde(deserialize_with = "crate::source::deserialize_text")]
    pub source: String,
    #[serde(default)]
    pub oracles: Vec<FindingKind>,
    /// Without one, the campaign's.
    pub engine: Option<String>,
}

impl Operation for ReduceProgram {
    type Output = Reduced;

    fn run(self, context: &Context) -> Result<Self::Output> {
        at_most("the size in bytes of a program to reduce", self.source.len(), MAX_REDUCED_BYTES)?;
        let (source, engine) = (named(self.source), EngineChoice::confined(self.engine));
        playground::reduce(&context.scope, &ReduceRequest { oracles: each_once(&self.oracles), source, engine })
    }
}

pub(super) fn timeout(milliseconds: Option<u32>) -> Result<Duration> {
    let milliseconds = at_most("timeout_ms", milliseconds.unwrap_or(DEFAULT_TIMEOUT_MS), MAX_TIMEOUT_MS)?;
    Ok(Duration::from_millis(milliseconds.into()))
}

fn named(text: String) -> Source {
    Source { name: "source".into(), text }
}

fn each_once(oracles: &[FindingKind]) -> Vec<FindingKind> {
    let all = [FindingKind::Crash, FindingKind::Bytecode, FindingKind::Jit];
    all.into_iter().filter(|kind| oracles.contains(kind)).collect()
}
