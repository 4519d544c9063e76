//! Weighted choice, the one way in which the generator decides anything that a user may steer.

use std::marker::PhantomData;

use fastrand::Rng;

/// Draws an item with a probability in proportion to its weight. None where no weight is positive.
pub fn draw<T>(rng: &mut Rng, items: impl Iterator<Item = (T, f32)> + Clone) -> Option<T> {
    let mut remaining = rng.f32() * items.clone().map(|(_, weight)| weight).sum::<f32>();
    let mut last = None;
    for (item, weight) in items.filter(|(_, weight)| *weight > 0.0) {
        last = Some(item);
        remaining -= weight;
        if remaining < 0.0 {
            break;
        }
    }
    last
}

/// One of the items, each as likely as any other.
pub(crate) fn pick<T>(rng: &mut Rng, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
    items.nth(rng.usize(..items.clone().count().max(1)))
}

/// Items to draw from in logarithmic time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    running_totals: Vec<(f32, u32)>,
}

impl Pool {
    pub fn add(&mut self, item: u32, weight: f32) {
        if weight > 0.0 {
            self.running_totals.push((self.total() + weight, item));
        }
    }

    pub fn total(&self) -> f32 {
        self.running_totals.last().map_or(0.0, |(total, _)| *total)
    }

    pub fn draw(&self, rng: &mut Rng) -> Option<u32> {
        let point = rng.f32() * self.total();
        self.running_totals.get(self.running_totals.partition_point(|(total, _)| *total < point)).map(|row| row.1)
    }
}

/// A closed set of named alternatives, each with a default weight. Declare one with `choices!`.
pub trait Choice: Copy + 'static {
    /// Each alternative with its name and its default weight, in the order of declaration.
    const DEFAULTS: &[(Self, &str, f32)];

    fn index(self) -> usize;
}

/// Declares a [`Choice`]: each row is `Variant = "name": default_weight`.
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $type:ident { $($(#[$variant_meta:meta])* $variant:ident = $name:literal: $weight:literal),+ $(,)? }) => {
        espalier_ast::named_enum! { $(#[$meta])* $visibility enum $type { $($(#[$variant_meta])* $variant = $name),+ } }

        impl $crate::weights::Choice for $type {
            const DEFAULTS: &[(Self, &str, f32)] = &[$((Self::$variant, $name, $weight)),+];

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(crate) use choices;

/// A weight for each alternative of `C`.
#[derive(Clone, Debug)]
pub struct Weights<C> {
    weights: Box<[f32]>,
    choice: PhantomData<C>,
}

impl<C: Choice> Default for Weights<C> {
    fn default() -> Self {
        Self { weights: C::DEFAULTS.iter().map(|&(_, _, weight)| weight).collect(), choice: PhantomData }
    }
}

impl<C: Choice> Weights<C> {
    pub fn get(&self, choice: C) -> f32 {
        self.weights[choice.index()]
    }

    pub fn set(&mut self, choice: C, weight: f32) {
        self.weights[choice.index()] = weight;
    }

    pub fn allows(&self, choice: C) -> bool {
        self.get(choice) > 0.0
    }

    pub fn draw(&self, rng: &mut Rng) -> Option<C> {
        self.draw_scaled(rng, |_| 1.0)
    }

    /// Draws among the alternatives that pass the test.
    pub fn draw_where(&self, rng: &mut Rng, fits: impl Fn(C) -> bool) -> Option<C> {
        self.draw_scaled(rng, |choice| f32::from(fits(choice)))
    }

    /// Draws with each weight multiplied by a factor, which cannot revive a zero.
    pub fn draw_scaled(&self, rng: &mut Rng, factor: impl Fn(C) -> f32) -> Option<C> {
        draw(
            rng,
            C::DEFAULTS.iter().zip(&self.weights).map(|(&(choice, ..), weight)| (choice, weight * factor(choice))),
        )
    }
}
