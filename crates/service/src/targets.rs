//! The code that a campaign is aimed at. A running campaign takes up a change by itself.

pub use espalier_campaign::TargetProgress;
use espalier_engine::{EdgeSet, Engine};
use espalier_store::{Campaign, StoredTarget};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::at_most;
pub use crate::coverage::Target;
use crate::engines::EngineChoice;
use crate::{Error, Result, Scope};

/// Each costs some time after every run.
pub(crate) const MOST_TARGETS: usize = 64;
const NAME_BYTES: usize = 1000;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Targets {
    /// How often they have been changed.
    pub version: u32,
    /// One that has no edges matches nothing in the build that the campaign last ran on.
    pub targets: Vec<TargetProgress>,
    /// Of the patches that were just given, each hunk for which the engine has no code, as `file:line`.
    pub unmapped: Vec<String>,
}

/// Targets that have been found in an engine, ready to be stored.
#[derive(Default)]
pub(crate) struct Located {
    pub targets: Vec<StoredTarget>,
    pub unmapped: Vec<String>,
}

pub fn show(scope: &Scope) -> Result<Targets> {
    read(scope.open()?.campaign(&scope.campaign), Vec::new())
}

/// Replaces them all. With a `version`, it is refused unless they are still at that one.
pub fn set(scope: &Scope, targets: &[Target], version: Option<u32>, engine: &EngineChoice) -> Result<Targets> {
    let Located { targets, unmapped } = find(scope, targets, engine)?;
    let store = scope.create()?;
    let campaign = store.campaign(&scope.campaign);
    campaign.change_targets(version, |stored| *stored = targets)?;
    read(campaign, unmapped)
}

/// Each takes the place of any of the same name.
pub fn add(scope: &Scope, targets: &[Target], engine: &EngineChoice) -> Result<Targets> {
    at_most("the number of targets", show(scope)?.targets.len() + targets.len(), MOST_TARGETS)?;
    let Located { targets, unmapped } = find(scope, targets, engine)?;
    let store = scope.create()?;
    let campaign = store.campaign(&scope.campaign);
    campaign.change_targets(None, |stored| stored.extend(targets))?;
    read(campaign, unmapped)
}

pub fn remove(scope: &Scope, name: &str) -> Result<Targets> {
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    if campaign.targets()?.iter().all(|target| target.progress.name != name) {
        return Err(Error::NotFound(format!("this campaign has no target `{name}`")));
    }
    campaign.change_targets(None, |stored| stored.retain(|target| target.progress.name != name))?;
    read(campaign, Vec::new())
}

/// Refuses a target that matches nothing, and stores none.
pub(crate) fn find(scope: &Scope, targets: &[Target], engine: &EngineChoice) -> Result<Located> {
    if targets.is_empty() {
        return Ok(Located::default());
    }
    let store = scope.open()?;
    locate(store.campaign(&scope.campaign), targets, &engine.resolve(&store, scope)?)
}

pub(crate) fn locate(campaign: Campaign, targets: &[Target], engine: &Engine) -> Result<Located> {
    at_most("the number of targets", targets.len(), MOST_TARGETS)?;
    let (map, mut unmapped) = (engine.source_map()?, Vec::new());
    let reached: EdgeSet = campaign.reached(engine.build_id())?.0.into_iter().collect();
    let locate = |target: &Target| {
        at_most("the length of a target's name", target.name().len(), NAME_BYTES)?;
        let progress = target.resolve(&map, &mut unmapped)?.progress(&reached);
        let patch = match target {
            Target::Region(_) => None,
            Target::Patch(source) => Some(source.text.clone()),
        };
        Ok(StoredTarget { progress, patch })
    };
    Ok(Located { targets: targets.iter().map(locate).collect::<Result<_>>()?, unmapped })
}

fn read(campaign: Campaign, unmapped: Vec<String>) -> Result<Targets> {
    let version = campaign.targets_version()?;
    Ok(Targets { version, targets: campaign.targets()?.into_iter().map(|target| target.progress).collect(), unmapped })
}
