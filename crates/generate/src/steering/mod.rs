//! Turns a configuration into the weights that hold at each place.

mod defaults;
mod tables;

use espalier_ast::{NodeId, Place, Tree};

pub use tables::{FieldTable, NodeTable, Tables};

use crate::Model;

/// An index into a [`Steering`]. The default is the campaign's own tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TablesId(usize);

pub struct Steering {
    tables: Vec<Tables>,
}

impl Steering {
    pub fn new(model: &Model) -> Self {
        Self { tables: vec![Tables::new(model.config.nodes.clone(), &model.unsupported_syntax)] }
    }

    pub fn tables(&self, id: TablesId) -> &Tables {
        &self.tables[id.0]
    }

    pub fn forbids_anything(&self) -> bool {
        !self.tables[0].settings.is_empty()
    }

    /// The tables for a node at the end of `path`, given those that hold around it.
    pub fn narrow(&mut self, around: TablesId, _tree: &Tree, _path: &[Place], _node: Option<NodeId>) -> TablesId {
        around
    }
}
