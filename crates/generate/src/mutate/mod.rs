//! Small changes to an existing program, by mutators that each have a file or share one with their kin.

mod insert;
mod property;
mod remove;
mod replace;
mod sites;
mod splice;

use espalier_ast::{NodeId, Place};
use serde::{Deserialize, Serialize};

pub(crate) use sites::Sites;

use crate::Program;
use crate::build::Builder;
use crate::model::Feature;
use crate::weights::choices;

/// Running the parent costs more than a few changes add, so a variant gets several.
const MUTATIONS: std::ops::RangeInclusive<usize> = 1..=6;
/// Nodes that one mutation should add.
const MUTATION_SIZE: std::ops::Range<usize> = 15..100;

choices! {
    /// A way to change a program.
    pub enum Mutator {
        /// Puts a new node in an old one's place.
        Replace = "replace": 3.0,
        /// Adds to a list, or fills an empty field.
        Insert = "insert": 3.0,
        Delete = "delete": 0.5,
        Move = "move": 0.3,
        /// Changes an operator, a flag or a literal's value.
        Property = "property": 2.0,
        /// Puts a variable in an operand's place.
        Operand = "operand": 1.0,
        /// Copies statements from another sample, with their variables rebound.
        Splice = "splice": 1.0,
        /// Copies the whole of another sample.
        Combine = "combine": 0.2,
        Idiom = "idiom": 1.0,
        /// Uses a variable as what it turned out to be at run time.
        Explore = "explore": 2.0,
    }
}

/// One change, as a sample's lineage records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutation {
    pub mutator: Mutator,
    /// What changed, in the tree's words.
    pub detail: String,
}

impl Serialize for Mutator {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Mutator {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| serde::de::Error::custom(format!("there is no mutator `{name}`")))
    }
}

/// What every mutator works with.
struct Change<'b, 'a> {
    builder: &'b mut Builder<'a>,
    parent: &'b Program,
    donor: &'b Program,
    sites: &'b Sites,
}

/// Mutates the builder's tree, which starts as a copy of `parent`'s.
pub(crate) fn apply(builder: &mut Builder, parent: &Program, donor: &Program, sites: &Sites) -> Vec<Mutation> {
    let wanted = builder.rng.usize(MUTATIONS);
    let mut change = Change { builder, parent, donor, sites };
    (0..wanted * 4).filter_map(|_| change.try_one()).take(wanted).collect()
}

impl Change<'_, '_> {
    fn try_one(&mut self) -> Option<Mutation> {
        let used = self.builder.used.len();
        let is_full = self.builder.tree.capacity() > self.builder.model.config.program.size;
        let mutator = self.builder.draw_feature(|builder| {
            let growth = |mutator| match mutator {
                Mutator::Combine if is_full => 0.01,
                Mutator::Delete if is_full => 10.0,
                _ => 1.0,
            };
            let mutator = builder.model.config.mutators.draw_scaled(&mut builder.rng, growth)?;
            Some((mutator, builder.model.feature(Feature::Mutator(mutator))))
        })?;
        let detail = match mutator {
            Mutator::Replace => self.replace(),
            Mutator::Operand => self.operand(),
            Mutator::Insert => self.insert(),
            Mutator::Idiom => self.idiom(),
            Mutator::Explore => self.explore(),
            Mutator::Delete => self.delete(),
            Mutator::Move => self.shift(),
            Mutator::Property => self.property(),
            Mutator::Splice => self.splice(),
            Mutator::Combine => self.combine(),
        };
        if detail.is_none() {
            self.builder.used.truncate(used);
        }
        Some(Mutation { mutator, detail: detail? })
    }

    /// Does some work at a site of one of these kinds.
    fn at_site<T>(
        &mut self,
        kinds: &[(sites::SiteKind, f32)],
        work: impl FnOnce(&mut Builder, Place, sites::Site) -> Option<T>,
    ) -> Option<T> {
        let site = self.sites.draw(&mut self.builder.rng, kinds)?;
        self.sites.visit(self.builder, site, |builder, place| {
            let room = builder.rng.usize(MUTATION_SIZE);
            builder.allow(room);
            work(builder, place, site)
        })
    }
}

/// Such as `CallExpression in IfStatement.test`.
fn describe(builder: &Builder, node: NodeId) -> String {
    let (parent, field) = builder.slot();
    [builder.tree.kind(node).name(), " in ", parent.name(), ".", field.name()].concat()
}
