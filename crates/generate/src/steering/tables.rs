//! The weights in force: the defaults, under a user's settings, less the syntax that the engine lacks.

use std::collections::BTreeSet;

use espalier_ast::{Kind, KindSet};

use super::NodeTable;
use super::raised::Factors;
use crate::config::{NodeSettings, Nodes};

#[derive(Clone, Debug)]
pub struct Tables {
    pub settings: Nodes,
    /// The kinds whose weight is above the default.
    pub raised: KindSet,
    /// The user has ruled something out, and not only shifted weights.
    pub forbids: bool,
    nodes: Vec<NodeTable>,
}

impl Tables {
    pub fn new(settings: Nodes, unsupported: &BTreeSet<String>) -> Self {
        let factors = Factors::new(&settings);
        let raised = Kind::ALL.iter().copied().filter(|kind| factors.carried[*kind as usize] > 1.0).collect();
        let unset = NodeSettings::default();
        let table = |kind: &Kind| NodeTable::new(*kind, settings.get(kind).unwrap_or(&unset), &factors);
        let mut tables = Self {
            nodes: Kind::ALL.iter().map(table).collect(),
            raised,
            forbids: settings.values().any(NodeSettings::forbids),
            settings,
        };
        unsupported.iter().for_each(|key| tables.forbid(key).unwrap_or_default());
        tables
    }

    pub fn node(&self, kind: Kind) -> &NodeTable {
        &self.nodes[kind as usize]
    }

    pub fn node_mut(&mut self, kind: Kind) -> &mut NodeTable {
        &mut self.nodes[kind as usize]
    }

    pub fn has_quotas(&self) -> bool {
        self.settings.keys().any(|kind| self.node(*kind).has_quotas())
    }

    pub fn rebalance(&mut self) {
        self.settings.keys().for_each(|kind| self.nodes[*kind as usize].rebalance());
    }

    /// Applies one key of `EngineDescription::unsupported_syntax`. None where it is not about nodes.
    fn forbid(&mut self, key: &str) -> Option<()> {
        let mut words = key.splitn(3, '.');
        let kind = Kind::from_name(words.next()?)?;
        match words.next() {
            Some(part) => self.node_mut(kind).forbid(part, words.next())?,
            None => self.nodes.iter_mut().for_each(|node| node.forbid_child(kind)),
        }
        Some(())
    }
}
