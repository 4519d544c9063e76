//! Campaigns as wholes: making them, seeing where they stand, and running them side by side.

mod budget;
mod manager;
pub mod notebook;

use std::num::NonZeroU32;

use espalier_campaign::{FindingKind, Oracles, TargetProgress, Yield};
use espalier_generate::Config;
pub use espalier_store::Figures;
use espalier_store::{Settings, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::budget::Cores;
pub use self::manager::Manager;
use crate::access::Capability;
use crate::api::at_most;
use crate::config::presets;
use crate::descriptions::describe;
use crate::engines::{self, Registration};
use crate::{Error, Result, Scope};

const NAME_BYTES: usize = 64;
/// Older figures are those of the run before one that is still starting.
const FRESH_SECONDS: u64 = 10;
pub(crate) const MOST_JOBS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CampaignState")]
pub enum State {
    /// It has never run.
    New,
    /// A server is starting it, or will when the server itself starts.
    Starting,
    Running,
    /// Another process than this server runs it, and only that one can stop it.
    External,
    Paused,
    /// It stopped by itself, and `failure` says why.
    Failed,
    Archived,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CampaignStatus {
    pub name: String,
    pub state: State,
    /// Why it stopped, or why a running one waits for a new build of its engine.
    pub failure: Option<String>,
    pub engine: String,
    pub second_engine: Option<String>,
    /// Those that are running, or else those that a server would start.
    pub jobs: u32,
    /// Those that it is set to use beside `crash`.
    pub oracles: Vec<FindingKind>,
    /// In seconds since 1970.
    pub created: u64,
    pub goal: String,
    /// While it runs, the rates are of the last three seconds. Otherwise the speed is 0 and the valid share that of all runs.
    pub figures: Figures,
    pub targets: Vec<TargetProgress>,
}

/// How a campaign is run. What is left out stays as it is.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Choices {
    /// A registered engine. At first, `quickjs`.
    pub engine: Option<String>,
    /// Another registered engine, such as an ASan build, that runs each sample of the corpus once. Empty for none.
    pub second_engine: Option<String>,
    /// How many engines run at once. Until it is set, a server runs one and `espalier fuzz` one for each core.
    #[schemars(range(max = MOST_JOBS))]
    pub jobs: Option<NonZeroU32>,
    /// `crash` is always on.
    pub oracles: Option<Vec<FindingKind>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct MutatorYield {
    /// `generate` stands for the programs that were made from nothing.
    pub mutator: String,
    #[serde(flatten)]
    pub counts: Yield,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CampaignStatistics {
    /// At most 500 earlier points, oldest first, and then the latest figures.
    pub history: Vec<Figures>,
    pub yields: Vec<MutatorYield>,
}

/// Those that the caller may see, by name.
pub fn list(scope: &Scope) -> Result<Vec<CampaignStatus>> {
    let store = scope.open()?;
    store
        .campaigns()?
        .iter()
        .filter(|name| scope.allows_campaign(name))
        .map(|name| status(&store, scope, name))
        .collect()
}

pub fn show(scope: &Scope) -> Result<CampaignStatus> {
    status(&scope.open()?, scope, &scope.campaign)
}

/// Makes the campaign that the scope names, or else changes nothing.
pub fn create(scope: &Scope, choices: &Choices, preset: Option<&str>) -> Result<CampaignStatus> {
    check_name(&scope.campaign)?;
    let store = scope.open()?;
    let mut settings = Settings::default();
    choices.check(&store)?;
    choices.apply(&mut settings);
    let (mut configuration, mut note) = Default::default();
    if let Some(preset) = preset {
        let config = Config::default().merge(&presets::find(&store, preset)?.config)?;
        let engine = engines::resolve(&engines::find(&store, &engine_name(&settings))?, false)?;
        scope.check_flags(&engine, &Config::default(), &config)?;
        espalier_campaign::check_config(&config, &engine, &describe(&engine, || {})?)?;
        (configuration, note) = (config.to_toml(), format!("preset {preset}"));
    }
    scope.create()?.campaign(&scope.campaign).create(&settings, &configuration, &note)?;
    show(scope)
}

/// The choices hold from the campaign's next start.
pub fn choose(scope: &Scope, choices: &Choices) -> Result<CampaignStatus> {
    let store = open_existing(scope)?;
    choices.check(&store)?;
    store.campaign(&scope.campaign).change_settings(|settings| choices.apply(settings))?;
    status(&store, scope, &scope.campaign)
}

/// The clone has the choices, configuration, targets, goal and samples. It starts without findings or a history.
pub fn clone(scope: &Scope, name: &str) -> Result<CampaignStatus> {
    check_name(name)?;
    let store = open_existing(scope)?;
    store.campaign(&scope.campaign).clone_as(name)?;
    status(&store, scope, name)
}

/// An archived campaign keeps all that it has, and cannot be fuzzed.
pub fn set_archived(scope: &Scope, archived: bool) -> Result<CampaignStatus> {
    let store = open_existing(scope)?;
    store.campaign(&scope.campaign).set_archived(archived)?;
    status(&store, scope, &scope.campaign)
}

pub fn statistics(scope: &Scope) -> Result<CampaignStatistics> {
    let store = open_existing(scope)?;
    let campaign = store.campaign(&scope.campaign);
    let mut history = campaign.history()?;
    let latest = campaign.standing()?.map(|standing| standing.figures);
    history.extend(latest.filter(|latest| history.last().is_some_and(|point| point.seconds < latest.seconds)));
    let yields = campaign.yields()?.into_iter().map(|(mutator, counts)| MutatorYield { mutator, counts });
    Ok(CampaignStatistics { history, yields: yields.collect() })
}

fn status(store: &Store, scope: &Scope, name: &str) -> Result<CampaignStatus> {
    let campaign = store.campaign(name);
    let is_running = campaign.is_running()?;
    let (standing, settings) = (campaign.standing()?.ok_or_else(|| missing(name))?, campaign.settings()?);
    let state = match &standing {
        _ if is_running => State::Running,
        it if it.archived => State::Archived,
        it if it.wanted => State::Starting,
        it if it.failure.is_some() => State::Failed,
        it if it.runs > 0 => State::Paused,
        _ => State::New,
    };
    let mut figures =
        Figures { corpus: campaign.count_corpus()?, findings: campaign.count_findings()?, ..standing.figures };
    if !is_running || figures.time + FRESH_SECONDS < espalier_store::now() {
        figures = Figures { speed: 0.0, ..figures.since(&Figures::default()) };
    }
    Ok(CampaignStatus {
        name: name.to_owned(),
        state,
        failure: standing.failure.map(|reason| readable(reason, scope)),
        engine: engine_name(&settings),
        second_engine: settings.second_engine.clone(),
        jobs: if is_running && standing.runs > 0 { standing.run_jobs } else { served_jobs(&settings).get() },
        oracles: settings.oracles.kinds,
        created: standing.created,
        goal: campaign.goal()?.text,
        figures,
        targets: campaign.targets()?.into_iter().map(|target| target.progress).collect(),
    })
}

impl Choices {
    pub(crate) fn check(&self, store: &Store) -> Result<()> {
        at_most("jobs", self.jobs.map_or(1, u32::from), MOST_JOBS)?;
        let second = self.second_engine.iter().filter(|name| !name.is_empty());
        self.engine.iter().chain(second).try_for_each(|name| engines::find(store, name).map(drop))
    }

    pub(crate) fn apply(&self, settings: &mut Settings) {
        settings.engine = self.engine.clone().or(settings.engine.take());
        settings.second_engine =
            self.second_engine.clone().or(settings.second_engine.take()).filter(|it| !it.is_empty());
        settings.jobs = self.jobs.or(settings.jobs);
        if let Some(kinds) = &self.oracles {
            settings.oracles = Oracles::new(kinds, None);
        }
    }
}

pub(crate) fn engine_name(settings: &Settings) -> String {
    settings.engine.clone().unwrap_or(Registration::quickjs().name)
}

fn served_jobs(settings: &Settings) -> NonZeroU32 {
    settings.jobs.unwrap_or(NonZeroU32::MIN)
}

pub(crate) fn open_existing(scope: &Scope) -> Result<Store> {
    let store = scope.open()?;
    if store.campaign(&scope.campaign).exists()? { Ok(store) } else { Err(missing(&scope.campaign)) }
}

/// Why a run failed, for those who may know: the reason may name files of the server.
pub(crate) fn readable(reason: String, scope: &Scope) -> String {
    if scope.allows(Capability::Manage) { reason } else { "a key with the capability `manage` can read why".into() }
}

fn missing(name: &str) -> Error {
    Error::NotFound(format!("there is no campaign `{name}`"))
}

/// A name is also a segment of URLs, where `..` would mean something else.
fn check_name(name: &str) -> Result<()> {
    at_most("the length of a campaign's name", name.len(), NAME_BYTES)?;
    crate::check_name("a campaign's name", name)?;
    if name.starts_with('.') { Err(Error::Invalid("a campaign's name cannot begin with `.`".into())) } else { Ok(()) }
}
