//! Turns a configuration into the weights that hold at each place.

pub(crate) mod defaults;
mod feasibility;
mod field_table;
mod node_table;
mod quota;
mod raised;
mod tables;

use std::sync::Arc;

use espalier_ast::{NodeId, Place, Tree};
use rustc_hash::FxHashMap;

pub use feasibility::{check_feasibility, impossible_kinds};
pub use field_table::FieldTable;
pub use node_table::NodeTable;
pub use tables::Tables;

use crate::Model;
use crate::config::{Nodes, overlaid};

/// Plans come and go in a long campaign, so the tables made for them are dropped past this many.
const MOST_TABLES: usize = 256;

/// An index into a [`Steering`]. The default is the campaign's own tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TablesId(usize);

/// The campaign's tables, and those that its rules and plans make of them.
pub struct Steering {
    model: Arc<Model>,
    has_rules: bool,
    tables: Vec<Tables>,
    /// What a rule, by its index, makes of some tables.
    narrowed: FxHashMap<(TablesId, usize), TablesId>,
}

impl Steering {
    pub fn new(model: Arc<Model>) -> Self {
        Self {
            has_rules: !model.config.rules.is_empty(),
            tables: vec![model.tables.clone()],
            narrowed: FxHashMap::default(),
            model,
        }
    }

    pub fn tables(&self, id: TablesId) -> &Tables {
        &self.tables[id.0]
    }

    /// Whether a user has said anything about nodes.
    pub fn is_steered(&self) -> bool {
        self.tables.len() > 1 || !self.model.config.nodes.is_empty() || self.has_rules
    }

    /// The tables for a node at the end of `path`, given those that hold around it. `None` is a node yet to be drawn.
    #[inline]
    pub fn narrow(&mut self, around: TablesId, tree: &Tree, path: &[Place], node: Option<NodeId>) -> TablesId {
        if self.has_rules { self.match_rules(around, tree, path, node) } else { around }
    }

    /// The tables in which `settings` override what held before.
    pub fn overlay(&mut self, under: TablesId, settings: &Nodes) -> TablesId {
        let merged = overlaid(&self.tables(under).settings, settings);
        TablesId(self.tables.iter().position(|tables| tables.settings == merged).unwrap_or_else(|| {
            self.tables.push(Tables::new(merged, &self.model.unsupported_syntax));
            self.tables.len() - 1
        }))
    }

    /// Holds a finished program's new nodes against the user's ratios. Nodes below `first_new` are old.
    pub fn settle(&mut self, tree: &Tree, first_new: usize) {
        if self.tables.iter().any(Tables::has_quotas) {
            self.count(tree, Tree::ROOT, TablesId::default(), &mut Vec::new(), first_new);
            self.tables.iter_mut().for_each(Tables::rebalance);
        }
        if self.tables.len() > MOST_TABLES {
            self.tables.truncate(1);
            self.narrowed.clear();
        }
    }

    fn match_rules(&mut self, around: TablesId, tree: &Tree, path: &[Place], node: Option<NodeId>) -> TablesId {
        (0..self.model.config.rules.len()).fold(around, |tables, rule| {
            let is_match = self.model.config.rules[rule].selector.matches(tree, path, node);
            if is_match { self.under_rule(tables, rule) } else { tables }
        })
    }

    fn under_rule(&mut self, under: TablesId, rule: usize) -> TablesId {
        if let Some(known) = self.narrowed.get(&(under, rule)) {
            return *known;
        }
        let model = Arc::clone(&self.model);
        let tables = self.overlay(under, &model.config.rules[rule].nodes);
        self.narrowed.insert((under, rule), tables);
        tables
    }

    fn count(&mut self, tree: &Tree, node: NodeId, around: TablesId, path: &mut Vec<Place>, first_new: usize) {
        let (own, kind) = (self.narrow(around, tree, path, Some(node)), tree.kind(node));
        if node.index() >= first_new {
            self.tables[own.0].node_mut(kind).count(tree, node);
        }
        for (place, child) in tree.children(node) {
            path.push(place);
            let inner = self.narrow(own, tree, path, None);
            if child.index() >= first_new {
                self.tables[inner.0].node_mut(kind).field_mut(place.field).count(Some(tree.kind(child)));
            }
            self.count(tree, child, inner, path, first_new);
            path.pop();
        }
    }
}
