//! Keeps the ratios of a table that a user wrote.
//!
//! Drawing by weight alone would not: some options fit more places than others, and idioms and loop heads
//! make choices without a draw. So each option has a gain, which sinks while the option is too common.

const LEAST_GAIN: f32 = 0.001;
/// Below this gain, an option is also refused where no draw chose it.
const VETO_GAIN: f32 = 0.25;
const MOST_VETOES: f32 = 0.97;
/// A correction is made once so many choices have been seen.
const BATCH: f32 = 16.0;
/// The power of the error by which a gain is corrected. At 1, chance would make it swing.
const RESPONSE: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct Quota {
    options: Vec<Share>,
    seen: f32,
}

#[derive(Clone, Copy, Debug)]
struct Share {
    weight: f32,
    gain: f32,
    seen: f32,
}

impl Quota {
    /// None where there is no ratio to keep.
    pub fn new(weights: impl IntoIterator<Item = f32>) -> Option<Self> {
        let options: Vec<Share> = weights.into_iter().map(|weight| Share { weight, gain: 1.0, seen: 0.0 }).collect();
        (options.iter().filter(|option| option.weight > 0.0).count() > 1).then_some(Self { options, seen: 0.0 })
    }

    pub fn count(&mut self, option: usize) {
        self.options[option].seen += 1.0;
        self.seen += 1.0;
    }

    /// The weight to draw with. It is zero only where the user's is.
    pub fn weight(&self, option: usize) -> f32 {
        self.options[option].weight * self.options[option].gain
    }

    /// `luck` is uniform between 0 and 1.
    pub fn vetoes(&self, option: usize, luck: f32) -> bool {
        luck < (1.0 - self.options[option].gain / VETO_GAIN).min(MOST_VETOES)
    }

    /// Whether the weights changed.
    pub fn rebalance(&mut self) -> bool {
        if self.seen < BATCH {
            return false;
        }
        let total: f32 = self.options.iter().map(|option| option.weight).sum();
        let mut highest = LEAST_GAIN;
        for option in self.options.iter_mut().filter(|option| option.weight > 0.0) {
            option.gain *= ((option.weight / total * self.seen + 2.0) / (option.seen + 2.0)).powf(RESPONSE);
            highest = highest.max(option.gain);
        }
        for option in &mut self.options {
            (option.gain, option.seen) = ((option.gain / highest).max(LEAST_GAIN), 0.0);
        }
        self.seen = 0.0;
        true
    }
}
