//! The code that a campaign is aimed at.

use espalier_engine::EdgeSet;
use roaring::RoaringBitmap;

use crate::protocol::TargetProgress;
use crate::tuning::{NEAR_TARGET, TARGET_PROBES, USUAL_PROBES_SMOOTHING};

pub struct Target {
    /// What progress calls it.
    pub name: String,
    pub edges: EdgeSet,
}

/// The default is no aim at all.
#[derive(Default)]
pub struct Aim {
    targets: Vec<Target>,
    inside: RoaringBitmap,
    near: RoaringBitmap,
    /// A few edges of each target, which tell how much of it a run has reached. They are never muted.
    probes: RoaringBitmap,
}

impl Aim {
    /// `near` is the code through which the targets are reached.
    pub fn new(targets: Vec<Target>, near: &EdgeSet) -> Self {
        let inside = targets.iter().flat_map(|target| target.edges.iter()).collect();
        let stride = |target: &Target| target.edges.len().div_ceil(TARGET_PROBES).max(1);
        let probes = targets.iter().flat_map(|target| target.edges.iter().step_by(stride(target))).collect();
        Self { targets, inside, near: near.iter().collect(), probes }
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
        self.probes.contains(edge)
    }

    /// Whether a run has reached more of the targets than is `usual`, a running mean that this updates.
    pub(crate) fn stands_out(&self, edges: &EdgeSet, usual: &mut f64) -> bool {
        let reached = self.probes.iter().filter(|&probe| edges.contains(probe)).count() as f64;
        *usual += (reached - *usual) * USUAL_PROBES_SMOOTHING;
        reached > *usual
    }

    pub(crate) fn progress(&self, reached: &EdgeSet) -> Vec<TargetProgress> {
        let progress = |Target { name, edges }: &Target| TargetProgress {
            name: name.clone(),
            reached: (edges.len() - edges.difference(reached).count()) as u64,
            edges: edges.len() as u64,
        };
        self.targets.iter().map(progress).collect()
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
        for (edges, expected) in [([1, 2], true), ([1, 9], false), ([8, 9], false)] {
            assert_eq!(aim.stands_out(&edges.into_iter().collect(), &mut 1.0), expected);
        }
        assert_eq!(aim.progress(&[2, 7].into_iter().collect())[0].reached, 1);
    }
}
