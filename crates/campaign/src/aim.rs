//! The code that a campaign is aimed at.

use std::collections::BTreeMap;

use espalier_engine::EdgeSet;
use espalier_generate::Plan;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::protocol::TargetProgress;
use crate::tuning::{NEAR_TARGET, PROBE_SMOOTHING, TARGET_PROBES};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    /// What progress calls it.
    pub name: String,
    pub edges: RoaringBitmap,
}

impl Target {
    pub fn progress(&self, reached: &EdgeSet) -> TargetProgress {
        let reached = self.edges.iter().filter(|&edge| reached.contains(edge)).count() as u64;
        TargetProgress { name: self.name.clone(), reached, edges: self.edges.len() }
    }

    fn probes(&self) -> impl Iterator<Item = u32> {
        self.edges.iter().step_by((self.edges.len() as usize).div_ceil(TARGET_PROBES).max(1))
    }
}

/// The default is no aim at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aim {
    targets: Vec<Target>,
    inside: RoaringBitmap,
    near: RoaringBitmap,
    /// A few edges of each target, which tell how much of it a run has reached. They are never muted.
    probes: RoaringBitmap,
    /// The same of each target that a mutation plan names.
    planned: BTreeMap<String, RoaringBitmap>,
}

impl Aim {
    /// `near` is the code through which the targets are reached.
    pub fn new(targets: Vec<Target>, near: &EdgeSet) -> Self {
        let inside = targets.iter().flat_map(|target| target.edges.iter()).collect();
        let probes = targets.iter().flat_map(Target::probes).collect();
        Self { targets, inside, near: near.iter().collect(), probes, planned: BTreeMap::new() }
    }

    /// Says what a name among the `targets` of a plan stands for.
    pub fn add_planned(&mut self, target: &Target) {
        self.planned.insert(target.name.clone(), target.probes().collect());
    }

    /// Whether a run has missed one of a plan's targets. One that this engine lacks does not count.
    pub(crate) fn strays(&self, plan: &Plan, edges: &EdgeSet) -> bool {
        let mut targets = plan.targets.iter().filter_map(|name| self.planned.get(name));
        targets.any(|probes| !probes.iter().any(|probe| edges.contains(probe)))
    }

    /// How much a sample counts among those that lead to the targets. The samples that gained the targets' edges
    /// reach all that is known of them, and go on doing so when they are minimised.
    pub(crate) fn closeness(&self, gained: &RoaringBitmap) -> f64 {
        if !gained.is_disjoint(&self.inside) {
            1.0
        } else if !gained.is_disjoint(&self.near) {
            NEAR_TARGET
        } else {
            0.0
        }
    }

    pub(crate) fn is_probe(&self, edge: u32) -> bool {
        self.probes.contains(edge) || self.planned.values().any(|probes| probes.contains(edge))
    }

    pub(crate) fn progress(&self, reached: &EdgeSet) -> Vec<TargetProgress> {
        self.targets.iter().map(|target| target.progress(reached)).collect()
    }
}

/// One job's sense of how near its programs come to the targets.
#[derive(Default)]
pub(crate) struct Compass {
    /// For each probe, the share of recent programs that reached it. Empty until one has reached any.
    frequencies: Vec<f32>,
}

impl Compass {
    /// Whether a program has reached a target. Until then, the campaign runs as if it had none.
    pub fn has_arrived(&self) -> bool {
        !self.frequencies.is_empty()
    }

    /// The probes that a run has reached, each counting for less the more programs do. So the aim moves on from what
    /// has been tried enough.
    pub fn nearness(&mut self, aim: &Aim, edges: &EdgeSet) -> f32 {
        if !self.has_arrived() && aim.probes.iter().any(|probe| edges.contains(probe)) {
            self.frequencies = vec![0.0; aim.probes.len() as usize];
        }
        let mut nearness = 0.0;
        for (frequency, probe) in self.frequencies.iter_mut().zip(&aim.probes) {
            let reached = f32::from(edges.contains(probe));
            nearness += reached * (1.0 - *frequency).powi(2);
            *frequency += (reached - *frequency) * PROBE_SMOOTHING;
        }
        nearness.sqrt()
    }

    /// How many of a program's new edges count as a find.
    pub fn wanted(&self, aim: &Aim, gained: &RoaringBitmap) -> usize {
        (if self.has_arrived() { gained.intersection_len(&aim.inside) } else { gained.len() }) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_and_runs_are_judged_by_the_target() {
        let target = Target { name: "f".into(), edges: [1, 2, 3].into_iter().collect() };
        let aim = Aim::new(vec![target], &[7].into_iter().collect());
        assert_eq!([[3, 7], [7, 8], [8, 9]].map(|gained| aim.closeness(&gained.into())), [1.0, NEAR_TARGET, 0.0]);
        let (mut compass, gained) = (Compass::default(), [2, 8].into());
        let nearness = |compass: &mut Compass, edge| compass.nearness(&aim, &[edge, 9].into_iter().collect());
        assert_eq!((nearness(&mut compass, 7), compass.wanted(&aim, &gained)), (0.0, 2));
        assert_eq!((nearness(&mut compass, 1), compass.wanted(&aim, &gained)), (1.0, 1));
        let common = (0..500).map(|_| nearness(&mut compass, 1)).last();
        assert!(common < Some(0.1) && nearness(&mut compass, 2) == 1.0);
        assert_eq!(aim.progress(&[2, 7].into_iter().collect())[0].reached, 1);
    }
}
