//! The crate's front: programs from nothing, and variants of a program.

use std::sync::Arc;

use espalier_ast::{KindSet, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::build::Builder;
use crate::idiom::Idiom;
use crate::learning::{Feedback, Learning, Use};
use crate::model::Feature;
use crate::mutate::Sites;
use crate::names::Namer;
use crate::observe::Observations;
use crate::steering::{Steering, impossible_kinds};
use crate::{Model, Mutation, Plan, mutate};

/// Nodes that a tree can take before it must be moved.
const ROOM: usize = 400;
/// How often mutation starts over before it gives up on a parent.
const ATTEMPTS: u64 = 6;
/// An idiom that cannot be built in so many tries counts as switched off.
const IDIOM_TRIALS: u64 = 24;

/// A program that can be mutated.
#[derive(Clone, Debug)]
pub struct Program {
    pub tree: Tree,
    pub observations: Observations,
    /// Its paths must hold in `tree`: see [`Plan::check`].
    pub plan: Plan,
    namer: Namer,
}

impl Program {
    pub fn new(tree: Tree) -> Self {
        Self { namer: Namer::after(&tree), tree, observations: Observations::default(), plan: Plan::default() }
    }
}

/// A new program. Its tree may hold unreachable nodes: compact it to keep it.
#[derive(Clone, Debug)]
pub struct Variant {
    pub tree: Tree,
    pub mutations: Vec<Mutation>,
    /// The parent's plan, with its paths moved to where the nodes now are.
    pub plan: Plan,
    used: Vec<Use>,
}

/// A kind or an idiom that cannot be generated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SwitchedOff {
    pub name: String,
    pub reason: String,
}

/// Each job has its own.
pub struct Generator {
    model: Arc<Model>,
    steering: Steering,
    learning: Learning,
}

impl Generator {
    pub fn new(model: Arc<Model>) -> Self {
        Self { steering: Steering::new(Arc::clone(&model)), learning: Learning::new(model.feature_count()), model }
    }

    /// A program from nothing.
    pub fn generate(&mut self, seed: u64) -> Variant {
        let hasty = self.build_program(seed, false);
        let variant = if espalier_ast::check(&hasty.tree).is_ok() { hasty } else { self.build_program(seed, true) };
        self.steering.settle(&variant.tree, 0);
        variant
    }

    /// None where no mutation applies. `donor` is what splicing copies from.
    pub fn mutate(&mut self, parent: &Program, donor: &Program, seed: u64) -> Option<Variant> {
        self.mutate_each(parent, [(donor, seed)]).pop()?
    }

    /// The same for several donors and seeds, at less cost.
    pub fn mutate_each<'a>(
        &mut self,
        parent: &Program,
        draws: impl IntoIterator<Item = (&'a Program, u64)>,
    ) -> Vec<Option<Variant>> {
        let sites = Sites::of(parent, &mut self.steering);
        draws.into_iter().map(|(donor, seed)| self.variant(parent, &sites, donor, seed)).collect()
    }

    fn variant(&mut self, parent: &Program, sites: &Sites, donor: &Program, seed: u64) -> Option<Variant> {
        let variant = (0..ATTEMPTS).find_map(|attempt| {
            let start = (parent.tree.with_room(ROOM), parent.namer, &parent.observations);
            let mut builder =
                Builder::new(&self.model, &mut self.steering, &self.learning, start, seed ^ attempt << 56);
            let (mutations, plan) = mutate::apply(&mut builder, parent, donor, sites);
            let is_sound = !mutations.is_empty() && espalier_ast::check(&builder.tree).is_ok();
            is_sound.then_some(Variant { tree: builder.tree, mutations, plan, used: builder.used })
        })?;
        self.steering.settle(&variant.tree, parent.tree.capacity());
        Some(variant)
    }

    /// Shifts weight toward what finds new code, and away from what throws or is slow.
    pub fn learn(&mut self, variant: &Variant, feedback: Feedback) {
        self.learning.learn(&variant.used, feedback);
    }

    /// Shifts generation toward the kinds, built-ins and idioms of the programs that come nearer to some code than others.
    ///
    /// Only a program from nothing tells: a variant comes near through what it inherits.
    pub fn aim(&mut self, variant: &Variant, nearness: f32) {
        if variant.mutations.is_empty() {
            let mut kinds = KindSet::EMPTY;
            variant.tree.walk(Tree::ROOT, &mut |_, node| kinds = kinds.with(&[variant.tree.kind(node)]));
            let kinds = kinds.iter().map(|kind| self.model.feature(Feature::Kind(kind)));
            let mut features: Vec<usize> = variant.used.iter().map(|used| used.feature).chain(kinds).collect();
            features.sort_unstable();
            features.dedup();
            self.learning.focus.learn(&features, nearness);
        }
    }

    /// The kinds and idioms that the configuration or the engine rules out.
    pub fn switched_off(&mut self) -> Vec<SwitchedOff> {
        let model = &*self.model;
        let kinds = impossible_kinds(&model.tables)
            .into_iter()
            .map(|(kind, reason)| SwitchedOff { name: kind.name().to_owned(), reason });
        let nothing = Observations::default();
        let mut can_build = |idiom: &Idiom, seed| {
            let start = (Tree::default(), Namer::default(), &nothing);
            Builder::new(model, &mut self.steering, &self.learning, start, seed).try_idiom(idiom)
        };
        let idioms = model.idioms.all.iter().filter_map(|idiom| {
            let reason = match idiom.weight > 0.0 {
                true if (0..IDIOM_TRIALS).any(|seed| can_build(idiom, seed)) => return None,
                true => "it needs syntax or a built-in that is ruled out",
                false => "its weight is 0",
            };
            Some(SwitchedOff { name: idiom.name.clone(), reason: reason.to_owned() })
        });
        kinds.chain(idioms).collect()
    }

    fn build_program(&mut self, seed: u64, careful: bool) -> Variant {
        let nothing = Observations::default();
        let start = (Tree::default().with_room(ROOM), Namer::default(), &nothing);
        let mut builder = Builder::new(&self.model, &mut self.steering, &self.learning, start, seed);
        builder.program(careful);
        Variant { tree: builder.tree, mutations: Vec::new(), plan: Plan::default(), used: builder.used }
    }
}
