//! Small changes to an existing program, by mutators that each have a file or share one with their kin.

mod bound_plan;
mod insert;
mod property;
mod remove;
mod replace;
mod sites;
mod splice;

use espalier_ast::NodeId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use sites::Site;
pub(crate) use sites::Sites;

use crate::build::Builder;
use crate::model::Feature;
use crate::weights::choices;
use crate::{Plan, Program};

/// Running the parent costs more than a few changes add, so a variant gets several.
const MUTATIONS: std::ops::RangeInclusive<usize> = 1..=5;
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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

impl JsonSchema for Mutator {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Mutator".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let names: Vec<_> = Self::ALL.iter().map(|mutator| mutator.name()).collect();
        schemars::json_schema!({ "type": "string", "enum": names })
    }
}

/// What every mutator works with.
struct Change<'b, 'a> {
    builder: &'b mut Builder<'a>,
    parent: &'b Program,
    donor: &'b Program,
    sites: &'b Sites<'b>,
    mutator: Mutator,
    /// Nodes that were changed already, each with what now stands in its place. A second change could undo the first.
    changed: Vec<(NodeId, NodeId)>,
}

/// Mutates the builder's tree, which starts as a copy of `parent`'s. Gives what was done, and the variant's plan.
pub(crate) fn apply(builder: &mut Builder, parent: &Program, donor: &Program, sites: &Sites) -> (Vec<Mutation>, Plan) {
    let wanted = builder.rng.usize(MUTATIONS);
    let mut change = Change { builder, parent, donor, sites, mutator: Mutator::Replace, changed: Vec::new() };
    let mutations = (0..wanted * 4).filter_map(|_| change.try_one()).take(wanted).collect();
    (mutations, bound_plan::inherit(&parent.plan, &parent.tree, &change.builder.tree, &change.changed))
}

impl Change<'_, '_> {
    fn try_one(&mut self) -> Option<Mutation> {
        let used = self.builder.used.len();
        let is_full = self.builder.tree.capacity() > self.builder.model.config.program.size;
        let factor = |mutator| match mutator {
            Mutator::Delete if is_full => 10.0 * self.sites.scope(mutator),
            Mutator::Insert | Mutator::Idiom | Mutator::Splice if is_full => 0.1 * self.sites.scope(mutator),
            _ => self.sites.scope(mutator),
        };
        self.mutator = self.builder.draw_feature(|builder| {
            let mutator = builder.model.config.mutators.draw_scaled(&mut builder.rng, factor)?;
            Some((mutator, builder.model.feature(Feature::Mutator(mutator))))
        })?;
        let detail = match self.mutator {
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
        Some(Mutation { mutator: self.mutator, detail: detail? })
    }

    /// Does some work at a site that suits the mutator.
    fn at_site(&mut self, work: impl FnOnce(&mut Builder, Site) -> Option<String>) -> Option<String> {
        let site = self.sites.draw(&mut self.builder.rng, self.mutator)?;
        let changes_node =
            matches!(self.mutator, Mutator::Replace | Mutator::Operand | Mutator::Property | Mutator::Move);
        let old = site.node.filter(|_| changes_node);
        if self.changed.iter().any(|(changed, _)| Some(*changed) == old) {
            return None;
        }
        let (detail, new) = self.sites.visit(self.builder, site, |builder, site| {
            let room = builder.rng.usize(MUTATION_SIZE);
            builder.allow(room);
            Some((work(builder, site)?, builder.tree.at(site.place)))
        })?;
        self.changed.extend(old.zip(if self.mutator == Mutator::Move { old } else { new }));
        Some(detail)
    }
}

/// Such as `CallExpression in IfStatement.test`.
fn describe(builder: &Builder, node: NodeId) -> String {
    let (parent, field) = builder.slot();
    [builder.tree.kind(node).name(), " in ", parent.name(), ".", field.name()].concat()
}
