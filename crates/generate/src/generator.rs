//! The crate's front: programs from nothing, and variants of a program.

use std::sync::Arc;

use espalier_ast::{Field, Kind, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::build::Builder;
use crate::idiom::Idiom;
use crate::learning::{Feedback, Learning, Use};
use crate::names::Namer;
use crate::observe::Observations;
use crate::steering::{Steering, impossible_kinds};
use crate::{Model, Mutation, Plan, mutate};

/// Nodes that one top-level statement should take.
const STATEMENT_SIZE: std::ops::Range<usize> = 20..120;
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
        let sites = mutate::Sites::of(parent, &mut self.steering);
        let variant = (0..ATTEMPTS).find_map(|attempt| {
            let start = (parent.tree.with_room(ROOM), parent.namer, &parent.observations);
            let mut builder =
                Builder::new(&self.model, &mut self.steering, &self.learning, start, seed ^ attempt << 56);
            let (mutations, plan) = mutate::apply(&mut builder, parent, donor, &sites);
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

    /// The builder keeps nearly every early-error rule by itself. Being `careful` checks each statement as well.
    fn build_program(&mut self, seed: u64, careful: bool) -> Variant {
        let nothing = Observations::default();
        let start = (Tree::default().with_room(ROOM), Namer::default(), &nothing);
        let mut builder = Builder::new(&self.model, &mut self.steering, &self.learning, start, seed);
        builder.allow(0);
        builder.draw_choice(Tree::ROOT, |_| true);
        builder.put_optional(Tree::ROOT, Field::Interpreter, |builder| {
            Some(builder.tree.add_text(Kind::InterpreterDirective, "/usr/bin/env js", None))
        });
        builder.allow(STATEMENT_SIZE.end);
        builder.put_directives(Tree::ROOT);
        builder.within(Tree::ROOT, Field::Body, |builder| {
            let (count, is_exact) = (builder.draw_count(), builder.table().exact_count);
            let mut list = Vec::new();
            for _ in 0..count * 4 {
                if list.len() >= count || !is_exact && builder.tree.capacity() > builder.model.config.program.size {
                    break;
                }
                let (mark, length) = (builder.scope.mark(), list.len());
                let room = builder.rng.usize(STATEMENT_SIZE);
                builder.allow(room);
                builder.next_statements(length + 1 == count, &mut list);
                if careful || builder.steering.is_steered() {
                    builder.tree.set_list(Tree::ROOT, Field::Body, list.iter().copied());
                }
                if is_exact && list.len() > count || careful && espalier_ast::check(&builder.tree).is_err() {
                    builder.scope.leave(mark);
                    list.truncate(length);
                }
            }
            builder.tree.set_list(Tree::ROOT, Field::Body, list);
        });
        Variant { tree: builder.tree, mutations: Vec::new(), plan: Plan::default(), used: builder.used }
    }
}
