//! Figures that describe the shape of a set of programs.

use std::collections::BTreeMap;

use espalier_ast::{Field, Kind, NodeId, Place, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How near previews come to samples, by their (parent kind, field, child kind) triples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Closeness {
    /// The share of the samples' distinct triples that occur in the previews.
    pub covered: f64,
    /// The total variation distance of the two distributions: 0 if they are equal, 1 if they share no triple.
    pub distance: f64,
}

pub fn closeness(samples: &[Tree], previews: &[Tree]) -> Closeness {
    let (wanted, got) = (triple_shares(samples), triple_shares(previews));
    if wanted.is_empty() {
        return Closeness { covered: 1.0, distance: f64::from(!got.is_empty()) };
    }
    let overlaps: Vec<_> = wanted.iter().filter_map(|(triple, share)| Some(share.min(*got.get(triple)?))).collect();
    let distance = (1.0 - overlaps.iter().sum::<f64>()).max(0.0);
    Closeness { covered: overlaps.len() as f64 / wanted.len() as f64, distance }
}

/// How many nodes of each kind the programs have below their roots, the commonest first.
pub fn node_mix(programs: &[Tree]) -> Vec<(Kind, usize)> {
    let mut mix: Vec<_> = tally(programs, |tree, _, id| tree.kind(id)).into_iter().collect();
    mix.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    mix
}

fn triple_shares(programs: &[Tree]) -> BTreeMap<(Kind, Field, Kind), f64> {
    let counts = tally(programs, |tree, place, id| (tree.kind(place.parent), place.field, tree.kind(id)));
    let total = counts.values().sum::<usize>() as f64;
    counts.into_iter().map(|(triple, count)| (triple, count as f64 / total)).collect()
}

fn tally<K: Ord>(programs: &[Tree], key: impl Fn(&Tree, Place, NodeId) -> K) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for tree in programs {
        tree.walk(Tree::ROOT, &mut |place, id| *counts.entry(key(tree, place, id)).or_default() += 1);
    }
    counts
}
