//! Keeps a run's aim in step with the campaign's targets and with those that its samples' plans name.

use std::collections::BTreeSet;

use espalier_campaign::{Aim, Entry};
use espalier_engine::{EdgeSet, Engine};
use espalier_store::Campaign;

use super::Update;
use crate::Result;
use crate::coverage::Target;

pub struct Aiming {
    engine: Engine,
    planned: BTreeSet<String>,
    /// The version of the targets and the number of planned ones when the last aim was made.
    made_at: Option<(u32, usize)>,
}

impl Aiming {
    pub fn new(engine: Engine) -> Self {
        Self { engine, planned: BTreeSet::new(), made_at: None }
    }

    /// The aim, if it has changed now that the run has these samples too.
    ///
    /// A target that a new build has lost must not keep the campaign from running, so it is only reported.
    pub fn renew(
        &mut self,
        campaign: Campaign,
        entries: &[Entry],
        report: &mut dyn FnMut(Update),
    ) -> Result<Option<Aim>> {
        let plans = entries.iter().filter_map(|entry| entry.sample.plan.as_ref());
        self.planned.extend(plans.flat_map(|plan| plan.targets.iter().cloned()));
        let now = (campaign.targets_version()?, self.planned.len());
        if self.made_at.replace(now) == Some(now) {
            return Ok(None);
        }
        let stored = campaign.targets()?;
        if stored.is_empty() && self.planned.is_empty() {
            return Ok(Some(Aim::default()));
        }

        let (map, mut unmapped) = (self.engine.source_map()?, Vec::new());
        let mut resolve = |name: &String, patch| {
            let resolved = Target::named(name, patch).and_then(|target| target.resolve(&map, &mut unmapped));
            let edges = resolved.map(|target| target.edges).unwrap_or_else(|error| {
                report(Update::Lost { target: name.clone(), reason: error.to_string() });
                Default::default()
            });
            espalier_campaign::Target { name: name.clone(), edges }
        };
        let targets: Vec<_> = stored.into_iter().map(|it| resolve(&it.progress.name, it.patch)).collect();
        let inside: EdgeSet = targets.iter().flat_map(|target| &target.edges).collect();
        let mut aim = Aim::new(targets, &map.around(&inside));
        let planned = self.planned.iter().map(|name| resolve(name, None));
        planned.filter(|target| !target.edges.is_empty()).for_each(|target| aim.add_planned(&target));
        unmapped.into_iter().for_each(|hunk| report(Update::Unmapped(hunk)));
        Ok(Some(aim))
    }
}
