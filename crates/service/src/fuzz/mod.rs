//! Starts or resumes a campaign, and stands between it and the workspace.

mod aiming;
mod chores;
mod recorder;
mod rolling;
mod usage;

use std::sync::atomic::AtomicBool;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use espalier_campaign::{Finding, Setup};
pub use espalier_campaign::{FindingKind, Oracles, Statistics, TargetProgress};
use espalier_engine::Engine;
use espalier_generate::Model;
use espalier_store::{Claim, Figures, Settings};
use serde::{Deserialize, Serialize};

pub(crate) use self::aiming::Aiming;
use self::recorder::Recorder;
pub use self::rolling::fuzz;
pub use self::usage::Usage;
use crate::config::{self, Edit};
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::fleet::{Broker, Hub};
use crate::targets::{self, Target};
use crate::{Result, SEEDS, Scope, Source};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FuzzRequest {
    pub engine: EngineChoice,
    /// Becomes the campaign's second engine. Empty for none.
    pub second_engine: Option<String>,
    /// Becomes a new revision of the campaign's configuration.
    pub config: Option<Source>,
    /// For the whole call, discovery included.
    pub time: Option<Duration>,
    pub executions: Option<u64>,
    /// Without it, the campaign's own choice, or else one for each core. 0 leaves all the work to workers.
    pub jobs: Option<usize>,
    /// Where workers meet the campaign.
    #[serde(skip)]
    pub broker: Option<Broker>,
    pub seed: Option<u64>,
    /// Without them, the campaign's own.
    pub oracles: Option<Oracles>,
    /// Unless there are none, they take the place of the campaign's targets.
    pub targets: Vec<Target>,
}

impl FuzzRequest {
    pub(crate) fn jobs(&self, settings: &Settings) -> usize {
        self.jobs.or(settings.jobs.map(|jobs| jobs.get() as usize)).unwrap_or_else(crate::cores)
    }
}

/// News of a running campaign. It tells only of what is in the workspace already.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    Discovering {
        engine: String,
    },
    Started {
        engine: String,
        jobs: usize,
        seed: u64,
        corpus: u64,
        history: Vec<Figures>,
    },
    /// A finding that the campaign did not have before.
    Found(Box<Finding>),
    Progress(Statistics),
    /// A hunk of a target patch, as `file:line`, for which the engine has no code.
    Unmapped(String),
    /// A stored target, or one of a plan, that matches nothing in this build. The campaign goes on without it.
    Lost {
        target: String,
        reason: String,
    },
    /// A revision that was made meanwhile is being put in force.
    Revised {
        revision: u32,
        note: String,
    },
    /// This run's engine cannot use that revision, and goes on as it was.
    Refused(String),
    /// What the campaign does by itself about a new build, what keeps it from that, or why a worker is refused.
    Notice(String),
}

/// Edges, corpus and findings are the campaign's. All else is this call's, and the shares count new samples only.
#[derive(Debug, Serialize, Deserialize)]
pub struct Fuzzed {
    pub engine: String,
    pub jobs: usize,
    pub seed: u64,
    pub stopped: StopReason,
    pub seconds: f64,
    pub executions: u64,
    pub edges: u64,
    pub corpus: u64,
    pub findings: u64,
    pub targets: Vec<TargetProgress>,
    pub new_samples: u64,
    pub valid_share: f64,
    pub timeout_share: f64,
    /// Among the new samples that were parsed again as a spot check.
    pub syntax_error_share: f64,
    /// How often a program was put to the bytecode or the JIT oracle, and how often that ended in a comparison.
    pub examined: u64,
    pub compared: u64,
    /// In bytes.
    pub median_size: usize,
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Time,
    Executions,
    Interrupted,
    /// By a user of the server that runs beside it.
    Paused,
}

/// Fuzzes one build, until a limit is reached or `stop` is raised.
fn fuzz_build(
    scope: &Scope,
    claim: &Claim,
    engine: Engine,
    request: &FuzzRequest,
    stop: &AtomicBool,
    report: &mut dyn FnMut(Update),
) -> Result<()> {
    let (started, campaign) = (Instant::now(), claim.campaign);
    let targets =
        (!request.targets.is_empty()).then(|| targets::locate(campaign, &request.targets, &engine)).transpose()?;
    let name = engine.name().to_owned();
    let mut run = claim.run(engine.build_id())?;
    let description = describe(&engine, || report(Update::Discovering { engine: name.clone() }))?;
    if let Some(file) = &request.config {
        config::revise(scope, &Edit::Apply(file.clone()), &engine, &description)?;
    }
    let revision = run.new_revision()?.unwrap_or_default();
    let config = config::read(&revision)?;
    // An engine that the configuration does not suit must not become the campaign's.
    Model::new(&config, &description)?;
    if let Some(located) = targets {
        campaign.change_targets(None, |stored| *stored = located.targets)?;
    }

    let settings = campaign.settings()?;
    let jobs = request.jobs(&settings);
    let saved = run.start(&name, jobs)?;
    let mut aiming = Aiming::new(engine.clone());
    let aim = aiming.renew(campaign, &saved.corpus, report)?.unwrap_or_default();
    let seed = request.seed.unwrap_or_else(|| fastrand::u64(SEEDS));
    let (corpus, history) = (saved.corpus.len() as u64, campaign.history()?);
    report(Update::Started { engine: name.clone(), jobs, seed, corpus, history });

    let ((commands, orders), (news, events)) = (mpsc::channel(), mpsc::channel());
    let time = request.time.map(|time| time.saturating_sub(started.elapsed()));
    let oracles = request.oracles.clone().unwrap_or(settings.oracles);
    let setup =
        Setup { engine, description, config, oracles, aim, jobs, seed, time, executions: request.executions, saved };
    let hub =
        request.broker.as_ref().map(|broker| Hub::open(broker, campaign, &scope.campaign, revision.number, &setup));
    let recorder = Recorder::new(run, aiming, hub.transpose()?, &setup.saved.findings, commands);
    thread::scope(|threads| {
        let campaign = threads.spawn(|| espalier_campaign::run(setup, orders, news));
        recorder.follow(events, stop, report)?;
        Ok(crate::join(campaign).map(drop)?)
    })
}
