//! Finds the features that lead to the code at which a campaign aims.
//!
//! A feature is a favourite while the programs that have it come clearly nearer than those that lack it. Favourites are
//! then asked for far more often than any weight would give them, which soon also tells the causes from their company.

use fastrand::Rng;

use crate::weights::Pool;

/// The favourites are chosen anew after this many programs.
const ROUND: f32 = 16.0;
/// Old evidence is halved at this many programs, since what is still worth reaching changes.
const MEMORY: f32 = 1024.0;
/// By how many standard errors a favourite must be ahead.
const CONFIDENCE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    programs: f32,
    total: f32,
}

#[derive(Debug)]
pub struct Focus {
    features: Vec<Tally>,
    all: Tally,
    squares: f32,
    favourites: Pool,
}

impl Focus {
    pub fn new(features: usize) -> Self {
        Self {
            features: vec![Tally::default(); features],
            all: Tally::default(),
            squares: 0.0,
            favourites: Pool::default(),
        }
    }

    /// None, and no draw, while there are no favourites.
    pub fn draw(&self, rng: &mut Rng) -> Option<usize> {
        self.has_favourites().then(|| self.favourites.draw(rng))?.map(|feature| feature as usize)
    }

    pub fn has_favourites(&self) -> bool {
        self.favourites.total() > 0.0
    }

    /// `features` names each of a program's features once.
    pub fn learn(&mut self, features: &[usize], nearness: f32) {
        let add = |tally: &mut Tally| *tally = Tally { programs: tally.programs + 1.0, total: tally.total + nearness };
        features.iter().for_each(|&feature| add(&mut self.features[feature]));
        add(&mut self.all);
        self.squares += nearness * nearness;
        if self.all.programs % ROUND == 0.0 {
            self.choose_favourites();
        }
        if self.all.programs >= MEMORY {
            self.squares /= 2.0;
            for tally in self.features.iter_mut().chain([&mut self.all]) {
                *tally = Tally { programs: tally.programs / 2.0, total: tally.total / 2.0 };
            }
        }
    }

    fn choose_favourites(&mut self) {
        let all = self.all;
        let variance = (self.squares / all.programs - (all.total / all.programs).powi(2)).max(0.0);
        self.favourites = Pool::default();
        for (with, feature) in self.features.iter().zip(0..) {
            let without = Tally { programs: all.programs - with.programs, total: all.total - with.total };
            if with.programs >= 1.0 && without.programs >= 1.0 {
                let lead = with.total / with.programs - without.total / without.programs;
                let error = (variance / with.programs + variance / without.programs).sqrt();
                self.favourites.add(feature, (lead - CONFIDENCE * error).max(0.0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_feature_in_a_thousand_that_matters_becomes_the_favourite() {
        const CAUSE: usize = 7;
        let (mut focus, mut rng) = (Focus::new(1000), Rng::with_seed(1));
        for _ in 0..1500 {
            let mut features: Vec<usize> = (0..20).map(|_| rng.usize(..1000)).collect();
            (0..rng.usize(..4)).for_each(|_| features.extend(focus.draw(&mut rng)));
            features.sort_unstable();
            features.dedup();
            focus.learn(&features, if features.contains(&CAUSE) { 5.0 } else { 0.0 } + rng.f32());
        }
        assert!((0..100).filter(|_| focus.draw(&mut rng) == Some(CAUSE)).count() > 70);
    }
}
