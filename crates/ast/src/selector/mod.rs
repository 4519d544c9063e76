//! Selectors in the style of esquery, such as `ForStatement CallExpression[callee.name="eval"]`.

mod attribute;
mod parser;
mod summary;
mod view;

use std::fmt;
use std::str::FromStr;

use self::attribute::Attribute;
pub use self::summary::{Filter, summarize};
use self::view::{Reach, View};
use crate::{Field, Kind, KindSet, NodeId, Place, Tree};

/// A description of nodes by their kinds, their properties and their places.
#[derive(Clone, Debug)]
pub struct Selector {
    source: String,
    alternatives: Vec<Chain>,
    reach: Reach,
}

/// Why a selector is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {reason}")]
pub struct SelectorError {
    /// In characters, from 1.
    pub column: usize,
    pub reason: String,
}

/// One step or more, from left to right.
type Chain = Vec<Step>;

/// What one node must be, such as `FunctionExpression.superClass[async]`.
#[derive(Clone, Debug)]
struct Step {
    /// How the node stands to the previous step's, or to the subject of the `:has` that this step begins.
    relation: Relation,
    kinds: KindSet,
    /// The fields that lead to the node, its own last.
    fields: Vec<Field>,
    tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

#[derive(Clone, Debug)]
enum Test {
    Attribute(Attribute),
    /// The position in a list, from 0.
    FromStart(usize),
    FromEnd(usize),
    Is(Vec<Chain>),
    Not(Vec<Chain>),
    Has(Vec<Chain>),
}

impl Selector {
    /// Every node that matches, each before its children. The time is linear in the sizes of tree and selector.
    pub fn find(&self, tree: &Tree) -> Vec<NodeId> {
        let view = View::whole(tree);
        view.nodes(&view.any_of(&self.alternatives))
    }

    /// Whether one node matches, in a tree that may be under construction.
    ///
    /// `ancestors` runs from the root to the node's own place, and is empty for the root. No node on the way need be
    /// attached to its parent yet, but attributes, siblings and `:has` see only what is. `None` is a node whose kind is
    /// yet to be drawn: it matches where nothing but its place is asked.
    pub fn matches(&self, tree: &Tree, ancestors: &[Place], node: Option<NodeId>) -> bool {
        let (kind, field) = (node.map(|id| tree.kind(id)), ancestors.last().map(|place| place.field));
        if !self.alternatives.iter().any(|chain| subject(chain).admits(kind, field)) {
            return false;
        }
        let (view, row) = View::around(tree, ancestors, node, self.reach);
        view.any_of(&self.alternatives)[row]
    }

    /// The kinds that a match may have.
    pub fn kinds(&self) -> KindSet {
        subject_kinds(&self.alternatives)
    }

    /// A test on [`summarize`]'s result that every tree with a match passes, and few others do.
    pub fn filter(&self) -> Filter {
        Filter::new(&self.alternatives)
    }
}

impl Step {
    /// The quick part of the step's test.
    fn admits(&self, kind: Option<Kind>, field: Option<Field>) -> bool {
        kind.map_or(self.kinds == KindSet::ALL, |kind| self.kinds.contains(kind))
            && self.fields.last().is_none_or(|own| Some(*own) == field)
    }

    /// Whether the step asks for nothing but a place.
    fn is_positional(&self) -> bool {
        self.kinds == KindSet::ALL
            && self.tests.iter().all(|test| match test {
                Test::Attribute(_) | Test::Has(_) => false,
                Test::FromStart(_) | Test::FromEnd(_) => true,
                Test::Is(chains) | Test::Not(chains) => chains.iter().all(|chain| subject(chain).is_positional()),
            })
    }

    /// Each parent's kind, field and own kind with which the schema lets the node be a child of one of `parents`.
    fn triples(&self, parents: KindSet) -> impl Iterator<Item = (Kind, Field, Kind)> {
        parents.iter().flat_map(move |parent| {
            let fields = parent.spec().fields.iter();
            fields.filter(|spec| self.fields.last().is_none_or(|own| *own == spec.field)).flat_map(move |spec| {
                spec.accepts.intersection(self.kinds).iter().map(move |kind| (parent, spec.field, kind))
            })
        })
    }
}

/// The step whose node a chain selects.
fn subject(chain: &[Step]) -> &Step {
    chain.last().expect("a chain has a step")
}

fn subject_kinds(chains: &[Chain]) -> KindSet {
    chains.iter().fold(KindSet::EMPTY, |kinds, chain| kinds.union(subject(chain).kinds))
}

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(source: &str) -> Result<Self, SelectorError> {
        parser::parse(source)
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.source)
    }
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}
