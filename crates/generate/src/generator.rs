//! The crate's front: programs from nothing, and variants of a program.

use std::sync::Arc;

use espalier_ast::{Field, Kind, Tree};

use crate::build::Builder;
use crate::learning::{Feedback, Learning, Use};
use crate::names::Namer;
use crate::observe::Observations;
use crate::steering::Steering;
use crate::{Model, Mutation, mutate};

/// Nodes that one top-level statement should take.
const STATEMENT_SIZE: std::ops::Range<usize> = 20..120;
/// How often mutation starts over before it gives up on a parent.
const ATTEMPTS: u64 = 4;

/// A program that can be mutated.
#[derive(Clone, Debug)]
pub struct Program {
    pub tree: Tree,
    pub observations: Observations,
    namer: Namer,
}

impl Program {
    pub fn new(tree: Tree) -> Self {
        Self { namer: Namer::after(&tree), tree, observations: Observations::default() }
    }
}

/// A new program. Its tree may hold unreachable nodes: compact it to keep it.
#[derive(Clone, Debug)]
pub struct Variant {
    pub tree: Tree,
    pub mutations: Vec<Mutation>,
    used: Vec<Use>,
}

/// Each job has its own.
pub struct Generator {
    model: Arc<Model>,
    steering: Steering,
    learning: Learning,
}

impl Generator {
    pub fn new(model: Arc<Model>) -> Self {
        Self { steering: Steering::new(&model), learning: Learning::new(model.feature_count()), model }
    }

    /// A program from nothing.
    pub fn generate(&mut self, seed: u64) -> Variant {
        let hasty = self.build_program(seed, false);
        if espalier_ast::check(&hasty.tree).is_ok() { hasty } else { self.build_program(seed, true) }
    }

    /// None where no mutation applies. `donor` is what splicing copies from.
    pub fn mutate(&mut self, parent: &Program, donor: &Program, seed: u64) -> Option<Variant> {
        let sites = mutate::Sites::of(parent);
        (0..ATTEMPTS).find_map(|attempt| {
            let start = (parent.tree.clone(), parent.namer, &parent.observations);
            let mut builder =
                Builder::new(&self.model, &mut self.steering, &self.learning, start, seed ^ attempt << 56);
            let mutations = mutate::apply(&mut builder, parent, donor, &sites);
            let is_sound = !mutations.is_empty() && espalier_ast::check(&builder.tree).is_ok();
            is_sound.then_some(Variant { tree: builder.tree, mutations, used: builder.used })
        })
    }

    /// Shifts weight toward what finds new code, and away from what throws or is slow.
    pub fn learn(&mut self, variant: &Variant, feedback: Feedback) {
        self.learning.learn(&variant.used, feedback);
    }

    /// The builder keeps nearly every early-error rule by itself. Being `careful` checks each statement as well.
    fn build_program(&mut self, seed: u64, careful: bool) -> Variant {
        let nothing = Observations::default();
        let start = (Tree::default(), Namer::default(), &nothing);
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
                builder.tree.set_list(Tree::ROOT, Field::Body, list.iter().copied());
                if is_exact && list.len() > count || careful && espalier_ast::check(&builder.tree).is_err() {
                    builder.scope.leave(mark);
                    list.truncate(length);
                }
            }
            builder.tree.set_list(Tree::ROOT, Field::Body, list);
        });
        Variant { tree: builder.tree, mutations: Vec::new(), used: builder.used }
    }
}
