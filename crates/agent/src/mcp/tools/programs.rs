//! Looking into one program, stored or given as text: its tree, its run and the code that it reaches.

use std::sync::Arc;

use espalier_service::Source;
use espalier_service::access::Capability;
use espalier_service::api::operations::programs::{ListEngines, RunProgram};
use espalier_service::api::operations::{campaigns, samples};
use espalier_service::corpus::script;
use espalier_service::coverage::{Block, Region};
use espalier_service::findings::FindingKind;
use espalier_service::playground::{Examined, Ran};
use espalier_service::syntax::{self, Place, Subtree};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Detail;
use crate::Client;
use crate::mcp::reply::{Reply, counted, lines, tally, word};
use crate::mcp::tool::{Call, Effect, Failure};

const DEFAULT_DEPTH: usize = 3;
const OUTPUT_LINES: usize = 40;

#[derive(Deserialize, JsonSchema)]
pub struct Subject {
    pub campaign: String,
    /// A sample's id
    sample: Option<String>,
    /// Or JavaScript
    source: Option<String>,
}

pub struct Program {
    pub source: Source,
    prelude: Option<Arc<str>>,
    flags: Vec<String>,
}

impl Subject {
    pub fn load(&self, client: &Client) -> Result<Program, Failure> {
        let (text, prelude, flags) = match (self.sample.clone(), self.source.clone()) {
            (Some(id), None) => {
                let sample = client.call(samples::GetSample { campaign: self.campaign.clone(), id })?;
                (sample.source.to_string(), sample.prelude, sample.flags)
            }
            (None, Some(text)) => (text, None, Vec::new()),
            _ => return Err(Failure::Arguments("give either `sample` or `source`".into())),
        };
        Ok(Program { source: Source { name: "source".into(), text }, prelude, flags })
    }

    /// A sample runs after its prelude, and with those of its flags that a key may give.
    fn run(self, client: &Client, oracles: Vec<FindingKind>, within: Option<Region>) -> Result<Ran, Failure> {
        let Program { source, prelude, mut flags } = self.load(client)?;
        let campaign = self.campaign;
        if !flags.is_empty() {
            let name = client.call(campaigns::GetCampaign { campaign: campaign.clone() })?.engine;
            let engine = client.call(ListEngines {})?.into_iter().find(|engine| engine.name == name);
            flags.retain(|flag| engine.as_ref().is_some_and(|engine| engine.flags.contains(flag)));
        }
        let (source, coverage) = (script(prelude.as_deref(), &source.text).into_owned(), within.is_some());
        Ok(client.call(RunProgram {
            campaign,
            source,
            flags,
            timeout_ms: None,
            oracles,
            coverage,
            within,
            engine: None,
        })?)
    }
}

/// Count a program's AST nodes and list its tree, with the paths that plans use.
#[derive(Deserialize, JsonSchema)]
pub struct GetSampleAst {
    #[serde(flatten)]
    subject: Subject,
    /// Start here, e.g. `body[1].test`
    path: Option<String>,
    /// Levels to list, default 3
    depth: Option<usize>,
}

impl Call for GetSampleAst {
    const NAME: &str = "get_sample_ast";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let source = self.subject.load(client)?.source;
        let (path, depth) = (self.path.as_deref().unwrap_or("Program"), self.depth.unwrap_or(DEFAULT_DEPTH));
        let Subtree { counts, places } = syntax::subtree(&source, path, depth).map_err(Failure::other)?;
        let total = counts.iter().map(|(_, count)| count).sum();
        let mut reply = Reply::new(format!("{}: {}", counted(total, "node"), tally(counts)));
        if places.len() < total {
            reply.say(format!("Listed: {}. For the others, raise `depth` or give a `path`.", places.len()));
        }
        reply.data("tree", lines(places, |Place { path, kind, excerpt }| format!("{path} {kind}: {excerpt}")));
        Ok(reply)
    }
}

/// Run a program once on the campaign's engine, and show its outcome and output.
#[derive(Deserialize, JsonSchema)]
pub struct RunSample {
    #[serde(flatten)]
    subject: Subject,
    /// Also look for a mismatch
    #[schemars(with = "Option<String>", extend("enum" = ["bytecode", "jit"]))]
    oracle: Option<FindingKind>,
    detail: Option<Detail>,
}

impl Call for RunSample {
    const NAME: &str = "run_sample";
    const NEEDS: Capability = Capability::Run;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let ran = self.subject.run(client, self.oracle.into_iter().collect(), None)?;
        let mut reply = Reply::new(format!("Outcome: {}", word(ran.outcome)));
        if !ran.outcome.is_complete() {
            reply.data("output", ran.detail);
        }
        reply.section("Output:", "output", Detail::cut(self.detail, &ran.output, OUTPUT_LINES));
        for Examined { oracle, compared, obstacle } in ran.oracles {
            reply.say(format!("The {} oracle made {}.", word(oracle), counted(compared.len(), "comparison")));
            reply.data("output", obstacle.unwrap_or_default());
        }
        for finding in ran.findings {
            let text = format!("{}\n{}", finding.signature, Detail::cut(self.detail, &finding.output, OUTPUT_LINES));
            reply.section(format!("It shows a {} finding:", word(finding.kind)), "finding", text);
        }
        Ok(reply)
    }
}

/// Ask whether a program reaches some of the engine's code, and in what order.
#[derive(Deserialize, JsonSchema)]
pub struct CheckCoverage {
    #[serde(flatten)]
    subject: Subject,
    /// function:GLOB, file:GLOB or file:PATH:FROM-TO
    code: String,
    /// full lists every block
    detail: Option<Detail>,
}

impl Call for CheckCoverage {
    const NAME: &str = "check_coverage";
    const NEEDS: Capability = Capability::Run;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let ran = self.subject.run(client, Vec::new(), Some(region(&self.code)?))?;
        let (functions, blocks) = ran.coverage.map(|it| (it.path.functions, it.path.blocks)).unwrap_or_default();
        let blocks = blocks.unwrap_or_default();
        let verdict = match blocks.len() {
            0 => "Not reached".into(),
            count => format!("Reached: {} in {}", counted(count, "block"), counted(functions.len(), "function")),
        };
        let mut reply = Reply::new(format!("{verdict}. Outcome: {}", word(ran.outcome)));
        let order = match self.detail {
            Some(Detail::Full) => lines(blocks, |Block { function, file, line, address }| match file.zip(line) {
                Some((file, line)) => format!("{function} {file}:{line}"),
                None => format!("{function} {address:#x}"),
            }),
            detail => Detail::cut(detail, &functions.join("\n"), 60),
        };
        reply.section("In the order first reached:", "engine code", order);
        Ok(reply)
    }
}

pub fn region(text: &str) -> Result<Region, Failure> {
    text.parse().map_err(|advice| Failure::Other(format!("{}: {advice}", espalier_ast::spelling::quoted(text))))
}
