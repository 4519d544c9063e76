//! Which edges have been reached, which cannot be trusted, and how rare each is.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use espalier_engine::EdgeSet;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use crate::tuning::{COMMON_HITS, FLAKES_TO_IGNORE, RARITY_EDGES};

#[derive(Default)]
pub struct Coverage {
    /// Each is among the gained edges of exactly one active sample.
    credited: EdgeSet,
    count: u64,
    /// How often each edge has failed to repeat.
    flakes: FxHashMap<u32, u8>,
}

impl Coverage {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn credited(&self) -> &EdgeSet {
        &self.credited
    }

    /// Whether reaching the edge is still worth a second run. Once false, it stays so.
    pub fn wants(&self, edge: u32) -> bool {
        !self.credited.contains(edge) && self.flakes.get(&edge).is_none_or(|&flakes| flakes < FLAKES_TO_IGNORE)
    }

    /// Returns the edges that no sample had before.
    pub fn credit(&mut self, edges: impl IntoIterator<Item = u32>) -> RoaringBitmap {
        let gained: RoaringBitmap = edges.into_iter().filter(|&edge| self.credited.insert(edge)).collect();
        self.count += gained.len();
        gained
    }

    pub fn count_flakes(&mut self, edges: &[u32]) {
        for &edge in edges {
            let flakes = self.flakes.entry(edge).or_default();
            *flakes = flakes.saturating_add(1);
        }
    }
}

/// How many of a sample of runs reached each edge.
///
/// Counts stop at [`COMMON_HITS`], after which jobs only read them and do not contend. A count that is lost in a race
/// does no harm.
pub struct Hits(Box<[AtomicU16]>);

impl Hits {
    pub fn new(edge_count: u32) -> Self {
        Self((0..=edge_count).map(|_| AtomicU16::new(0)).collect())
    }

    pub fn count(&self, edges: &EdgeSet) {
        for counter in edges.iter().filter_map(|edge| self.0.get(edge as usize)) {
            let hits = counter.load(Relaxed);
            if hits < COMMON_HITS {
                counter.store(hits + 1, Relaxed);
            }
        }
    }

    /// An edge adds 1 while no counted run has reached it, and less with each that does.
    pub fn rarity(&self, edges: &RoaringBitmap) -> f64 {
        let stride = (edges.len() as usize).div_ceil(RARITY_EDGES).max(1);
        let counters = edges.iter().step_by(stride).filter_map(|edge| self.0.get(edge as usize));
        counters.map(|counter| stride as f64 / f64::from(1 + counter.load(Relaxed))).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_is_credited_once_and_a_flaky_one_is_given_up() {
        let mut coverage = Coverage::default();
        assert_eq!(coverage.credit([1, 2]), [1, 2].into());
        assert_eq!(coverage.credit([2, 3]), [3].into());
        for _ in 0..FLAKES_TO_IGNORE {
            assert!(coverage.wants(4));
            coverage.count_flakes(&[4]);
        }
        assert_eq!((1..=5).filter(|&edge| coverage.wants(edge)).collect::<Vec<_>>(), [5]);
        assert_eq!(coverage.count(), 3);
    }
}
