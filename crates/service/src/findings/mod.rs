//! What a campaign has found, and what its user does about it.

mod command;
mod family;
mod recheck;
mod report;

pub use espalier_campaign::{Attempt, Finding, FindingKind, Status};
use espalier_engine::Engine;
use espalier_generate::Config;
use espalier_store::{Campaign, Store};
pub use espalier_store::{FindingSummary, Presence, Recheck, StoredFinding};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::command::FindingCommand;
use self::family::All;
pub use self::recheck::{BisectRequest, RecheckRequest, bisect, recheck};
pub(crate) use self::recheck::{recheck_on, unknown};
pub use self::report::{Report, report};
use crate::engines::{self, EngineChoice};
use crate::{Error, Result, Scope};

/// A finding with all that is listed under it. Its count includes theirs.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FindingDetail")]
pub struct Listed {
    #[serde(flatten)]
    pub first: StoredFinding,
    /// Its further reproducers and the findings that were merged into it, oldest first.
    pub others: Vec<StoredFinding>,
}

/// A finding, and the engine to run it on: its own, unless one is named.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindingRequest {
    pub id: String,
    pub engine: EngineChoice,
}

/// Oldest first.
pub fn list(scope: &Scope) -> Result<Vec<Listed>> {
    let store = scope.open()?;
    let all = All::read(store.campaign(&scope.campaign))?;
    all.roots().iter().map(|root| all.listed(root.id)).collect()
}

/// The same, without programs and output.
pub fn summaries(scope: &Scope) -> Result<Vec<FindingSummary>> {
    Ok(All::read(scope.open()?.campaign(&scope.campaign))?.roots())
}

/// The finding whose id begins with these digits, also if it is listed under another.
pub fn show(scope: &Scope, id: &str) -> Result<Listed> {
    change(scope, id, |_, _, _| Ok(()))
}

pub fn set_status(scope: &Scope, id: &str, status: Status) -> Result<Listed> {
    change(scope, id, |campaign, _, finding| Ok(campaign.set_status(finding.id, status)?))
}

pub fn add_note(scope: &Scope, id: &str, text: &str) -> Result<Listed> {
    change(scope, id, |campaign, _, finding| Ok(campaign.add_note(finding.id, text)?))
}

/// Lists the others under the first. Each goes on counting its own repeats, so [`split`] undoes this exactly.
pub fn merge(scope: &Scope, into: &str, others: &[String]) -> Result<Listed> {
    change(scope, into, |campaign, all, into| {
        let others = others.iter().map(|id| Ok(all.find(id)?.id)).collect::<Result<Vec<_>>>()?;
        match others.iter().find(|&&other| other == into.id || all.ancestors(into.id).any(|id| id == other)) {
            Some(&other) => Err(Error::MergeIntoItself(other)),
            None => Ok(campaign.set_parent(&others, Some(into.id))?),
        }
    })
}

/// Makes a further reproducer, or a finding that was merged, a finding of its own.
pub fn split(scope: &Scope, id: &str) -> Result<Listed> {
    change(scope, id, |campaign, _, finding| match finding.parent {
        Some(_) => Ok(campaign.set_parent(&[finding.id], None)?),
        None => Err(Error::NothingToSplit(finding.id)),
    })
}

/// Triages a finding now, as a campaign would. One that no longer shows stays as it is.
pub fn reduce(scope: &Scope, request: &FindingRequest) -> Result<Listed> {
    let Subject { store, config, stored } = Subject::read(scope, &request.id)?;
    let engine = engine_for(&stored, &request.engine, &store)?;
    let mut executor = engines::executor(&engine, &config)?;
    let finding = espalier_campaign::triage(&mut executor, stored.finding, &config.triage)?;
    if finding.shown() == 0 {
        return Err(Error::not_shown(&engine, &finding.attempts));
    }
    store.campaign(&scope.campaign).save_finding(&finding, engine.name(), engine.build_id())?;
    show(scope, &request.id)
}

/// Returns the finding as it is afterwards.
fn change(scope: &Scope, id: &str, work: impl FnOnce(Campaign, &All, &FindingSummary) -> Result<()>) -> Result<Listed> {
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    let before = All::read(campaign)?;
    let finding = before.find(id)?;
    work(campaign, &before, finding)?;
    All::read(campaign)?.listed(finding.id)
}

/// What it takes to run a finding again.
struct Subject {
    store: Store,
    config: Config,
    stored: StoredFinding,
}

impl Subject {
    fn read(scope: &Scope, id: &str) -> Result<Self> {
        let store = scope.open()?;
        let all = All::read(store.campaign(&scope.campaign))?;
        let stored = all.stored(all.find(id)?.id)?;
        Ok(Self { config: crate::config::in_force(&store, scope)?, store, stored })
    }
}

fn engine_for(stored: &StoredFinding, choice: &EngineChoice, store: &Store) -> Result<Engine> {
    engines::resolve(&engines::find(store, choice.name.as_ref().unwrap_or(&stored.engine))?, choice.unconfined)
}
