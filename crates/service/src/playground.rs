//! Running and reducing one program, outside any campaign.

use std::time::Duration;

pub use espalier_campaign::Ending;
use espalier_campaign::{Finding, FindingKind, Flags, Id, Origin, Sample, examine, flags_line, judge};
use espalier_engine::Executor;
use espalier_generate::Config;
use espalier_store::Import;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::coverage::{self, Region, SampleCoverage};
use crate::engines::{self, EngineChoice};
use crate::{Result, Scope, Source};

#[derive(Debug, Serialize, Deserialize)]
pub struct RunRequest {
    pub source: Source,
    pub engine: EngineChoice,
    pub timeout: Duration,
    /// For the engine, after the campaign's. Only the machine's owner may give one that the profile does not list.
    pub flags: Vec<String>,
    pub coverage: bool,
    /// The code whose blocks the coverage lists.
    pub within: Option<Region>,
    /// Whether the program joins the corpus.
    pub add: bool,
    #[serde(default)]
    pub oracles: Vec<FindingKind>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ran {
    pub outcome: Ending,
    /// The outcome in words, which also tell a lack of time from a lack of memory.
    pub detail: String,
    /// What the program printed, then the engine's standard output and standard error.
    pub output: String,
    pub findings: Vec<Finding>,
    pub oracles: Vec<Examined>,
    pub edges: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub coverage: Option<SampleCoverage>,
    /// The sample that it is in the corpus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added: Option<Id>,
}

/// How far an oracle got. Without it, no finding could also mean no comparison.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Examined {
    pub oracle: FindingKind,
    /// The functions that were compiled twice, or the tiers that ran the program.
    pub compared: Vec<String>,
    /// Why nothing was compared.
    pub obstacle: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReduceRequest {
    #[serde(default)]
    pub oracles: Vec<FindingKind>,
    pub source: Source,
    pub engine: EngineChoice,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Reduced {
    pub source: String,
    pub signature: String,
}

/// The engine gets the program as it is written, even if Espalier could not parse it.
pub fn run(scope: &Scope, request: &RunRequest) -> Result<Ran> {
    let tree = request.add.then(|| request.source.without_hashbang().parse(None)).transpose()?;
    let (mut executor, config) = start(scope, &request.engine, &request.source)?;
    scope.check_listed(executor.engine(), &request.flags)?;
    executor.set_flags(&[executor.flags(), &request.flags].concat());
    let (script, flags) = (request.source.without_hashbang().text, executor.flags().to_vec());
    let execution = executor.run(&script, request.timeout)?;
    let finding = judge(&execution, &script, &flags).map(|finding| finding.signed(&config.triage));
    // A crash's has names for its frames.
    let stderr = finding.as_ref().map_or_else(|| execution.stderr(), |finding| finding.output.clone());
    let mut ran = Ran {
        outcome: Ending::from(&execution.outcome),
        detail: execution.outcome.to_string(),
        output: [execution.printed(), execution.stdout(), stderr].concat(),
        findings: finding.into_iter().collect(),
        oracles: Vec::new(),
        edges: execution.edges.len() as u64,
        seconds: execution.duration.as_secs_f64(),
        coverage: None,
        added: None,
    };
    if request.coverage {
        let edges = ran.outcome.is_complete().then(|| execution.edges.clone());
        ran.coverage = Some(coverage::of_script(scope, request, &mut executor, edges)?);
    }
    for (oracle, verdict) in examine(&mut executor, &script, &request.oracles, request.timeout)? {
        let finding = verdict.finding.map(|finding| finding.signed(&config.triage));
        ran.findings.extend(finding.filter(|new| ran.findings.iter().all(|old| old.id != new.id)));
        let obstacle = verdict.compared.as_ref().err().map(ToString::to_string);
        ran.oracles.push(Examined { oracle, compared: verdict.compared.unwrap_or_default(), obstacle });
    }
    if let Some(tree) = tree {
        let prelude = flags_line(&script).map(Into::into);
        let sample = Sample { flags, ..Sample::new(Origin::Imported, espalier_ast::print(&tree).into(), prelude) };
        ran.added = Some(sample.id);
        scope.create()?.campaign(&scope.campaign).import(&[Import { sample, path: request.source.name.clone() }])?;
    }
    Ok(ran)
}

/// The smallest program with the same finding.
pub fn reduce(scope: &Scope, request: &ReduceRequest) -> Result<Reduced> {
    request.source.parse(None)?;
    let (mut executor, config) = start(scope, &request.engine, &request.source)?;
    let finding = espalier_campaign::reduce(
        &mut executor,
        &request.source.without_hashbang().text,
        &request.oracles,
        &config.triage,
    )?;
    Ok(Reduced { source: finding.reproducer.to_string(), signature: finding.signature })
}

/// The executor has the configuration's flags, and those that the program's `// Flags:` lines may ask for.
fn start(scope: &Scope, choice: &EngineChoice, source: &Source) -> Result<(Executor, Config)> {
    let store = scope.open()?;
    let (config, engine) = (crate::config::in_force(&store, scope)?, choice.resolve(&store, scope)?);
    let mut executor = engines::executor(&engine, &config)?;
    Flags::new(&config, &engine).asked_by(&source.text).inspect(|flags| executor.set_flags(flags));
    Ok((executor, config))
}
