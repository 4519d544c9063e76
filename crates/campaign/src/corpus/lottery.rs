//! Weighted choice among weights that keep changing, in logarithmic time.

use fastrand::Rng;

/// A complete binary tree in an array, rooted at 1. The leaves are the weights and every other node is the sum of its
/// children. Sums are recomputed rather than adjusted, so rounding errors do not pile up.
pub struct Lottery {
    sums: Vec<f64>,
}

impl Default for Lottery {
    fn default() -> Self {
        Self { sums: vec![0.0; 2] }
    }
}

impl Lottery {
    pub fn set(&mut self, index: usize, weight: f64) {
        if index >= self.leaves() {
            self.grow((index + 1).next_power_of_two());
        }
        let mut node = self.leaves() + index;
        self.sums[node] = weight;
        while node > 1 {
            node /= 2;
            self.add_up(node);
        }
    }

    /// None where no weight is positive.
    pub fn draw(&self, rng: &mut Rng) -> Option<usize> {
        let mut ticket = rng.f64() * self.total();
        let mut node = 1;
        while node < self.leaves() {
            node *= 2;
            if ticket >= self.sums[node] && self.sums[node + 1] > 0.0 {
                ticket -= self.sums[node];
                node += 1;
            }
        }
        (self.sums[node] > 0.0).then(|| node - self.leaves())
    }

    pub fn total(&self) -> f64 {
        self.sums[1]
    }

    fn leaves(&self) -> usize {
        self.sums.len() / 2
    }

    fn grow(&mut self, leaves: usize) {
        let weights = self.sums.split_off(self.leaves());
        self.sums = vec![0.0; 2 * leaves];
        self.sums[leaves..][..weights.len()].copy_from_slice(&weights);
        (1..leaves).rev().for_each(|node| self.add_up(node));
    }

    fn add_up(&mut self, node: usize) {
        self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sets the weights in order, and expects each index's share of the draws.
    fn check(weights: &[(usize, f64)], shares: &[(usize, f64)]) {
        let mut lottery = Lottery::default();
        weights.iter().for_each(|&(index, weight)| lottery.set(index, weight));
        let mut rng = Rng::with_seed(1);
        let draws: Vec<usize> = (0..10_000).filter_map(|_| lottery.draw(&mut rng)).collect();
        assert!(draws.iter().all(|drawn| shares.iter().any(|(index, _)| index == drawn)), "{weights:?}");
        for (index, share) in shares {
            let drawn = draws.iter().filter(|drawn| *drawn == index).count() as f64 / 10_000.0;
            assert!((drawn - share).abs() < 0.02, "{weights:?} gave {index} a share of {drawn}");
        }
    }

    #[test]
    fn draws_in_proportion() {
        check(&[], &[]);
        check(&[(0, 2.0)], &[(0, 1.0)]);
        check(&[(0, 1.0), (1, 0.0), (2, 3.0)], &[(0, 0.25), (2, 0.75)]);
        check(&[(1, 1.0), (1000, 1.0)], &[(1, 0.5), (1000, 0.5)]);
        check(&[(0, 1e30), (5, 1e-9), (0, 0.0)], &[(5, 1.0)]);
        check(&[(3, 1.0), (3, 0.0)], &[]);
    }
}
