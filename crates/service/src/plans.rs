//! The mutation plans of a campaign's samples.

use std::cell::Cell;
use std::sync::Arc;

use espalier_ast::Tree;
use espalier_campaign::Id;
use espalier_generate::Plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Page, Paging};
use crate::engines::EngineChoice;
use crate::syntax::{Place, places_of};
use crate::targets::{self, Target};
use crate::{Result, Scope, Source, corpus};

/// Leaves everything to the configuration, as having no plan does.
const DEFAULT_PLAN: &str = "[[rule]]\nat = 'Program'\nweight = 1";

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SamplePlan {
    pub sample: Id,
    /// Nobody wrote a plan for the sample, and it inherited none.
    pub is_default: bool,
    pub plan: Plan,
    /// For each rule, the places that it holds for.
    pub places: Vec<Vec<Place>>,
}

pub fn show(scope: &Scope, id: &str) -> Result<SamplePlan> {
    let sample = corpus::find(&scope.open()?, scope, id)?.entry.sample;
    let tree = corpus::parse(&sample)?;
    describe(sample.id, &tree, sample.plan.map(Arc::unwrap_or_clone))
}

/// Replaces a sample's plan, or with none clears it. Descendants that exist already keep theirs.
pub fn set(scope: &Scope, id: &str, plan: Option<&Source>) -> Result<SamplePlan> {
    let store = scope.open()?;
    let sample = corpus::find(&store, scope, id)?.entry.sample;
    let tree = corpus::parse(&sample)?;
    let plan = plan.map(|plan| plan.plan(&tree)).transpose()?.filter(|plan| !plan.is_empty());
    let targets = plan.iter().flat_map(|plan| plan.targets.iter()).map(|name| Target::named(name, None));
    targets::find(scope, &targets.collect::<Result<Vec<_>>>()?, &EngineChoice::default())?;
    store.campaign(&scope.campaign).set_plan(sample.id, plan.as_ref())?;
    describe(sample.id, &tree, plan)
}

/// Every place in a sample that a plan can name.
pub fn paths(scope: &Scope, id: &str) -> Result<Vec<Place>> {
    let sample = corpus::find(&scope.open()?, scope, id)?.entry.sample;
    Ok(places_of(&corpus::parse(&sample)?, |_| true))
}

/// Some of [`paths`]. Only their excerpts are printed, which takes long in a deep tree.
pub(crate) fn page_of_paths(scope: &Scope, id: &str, paging: Paging) -> Result<Page<Place>> {
    let (sample, range) = (corpus::find(&scope.open()?, scope, id)?.entry.sample, paging.range()?);
    let seen = Cell::new(0);
    let places = places_of(&corpus::parse(&sample)?, |_| range.contains(&seen.replace(seen.get() + 1)));
    Ok(paging.page(places, seen.get()))
}

fn describe(sample: Id, tree: &Tree, plan: Option<Plan>) -> Result<SamplePlan> {
    let is_default = plan.is_none();
    let plan = plan.map_or_else(|| Plan::parse(DEFAULT_PLAN), Ok)?;
    let places = plan.rules.iter().map(|rule| {
        let mut nodes = rule.place.find(tree);
        nodes.sort_unstable();
        places_of(tree, |node| nodes.binary_search(&node).is_ok())
    });
    Ok(SamplePlan { sample, is_default, places: places.collect(), plan })
}
