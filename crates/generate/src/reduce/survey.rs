//! A tree that can also be read upwards.

use espalier_ast::schema::FieldSpec;
use espalier_ast::{Kind, NodeId, Place, Role, Tree};

pub struct Survey {
    pub tree: Tree,
    /// By node. None for the root, and for a node that an edit has cut off.
    positions: Vec<Option<(Place, Role)>>,
}

impl Survey {
    pub fn of(tree: Tree) -> Self {
        let mut positions = vec![None; tree.capacity()];
        tree.walk(Tree::ROOT, &mut |place, node| {
            let outer = positions[place.parent.index()].map_or(Role::Value, |(_, role)| role);
            positions[node.index()] = Some((place, outer.enter(&tree, place.parent, place.field)));
        });
        Self { tree, positions }
    }

    /// Whether the node is still part of the program.
    pub fn has(&self, node: NodeId) -> bool {
        node == Tree::ROOT || self.place(node).is_some()
    }

    pub fn place(&self, node: NodeId) -> Option<Place> {
        self.positions[node.index()].map(|(place, _)| place)
    }

    pub fn role(&self, node: NodeId) -> Option<Role> {
        self.positions[node.index()].map(|(_, role)| role)
    }

    /// The place of the nearest statement in a list that is this node or holds it.
    pub fn statement_place(&self, node: NodeId) -> Option<Place> {
        std::iter::successors(self.place(node), |place| self.place(place.parent))
            .find(|&place| holds_statements(&self.tree, place))
    }
}

pub fn spec(tree: &Tree, place: Place) -> &'static FieldSpec {
    tree.kind(place.parent).field(place.field).expect("a place is a field of its parent")
}

/// Whether the place is in a list of statements.
pub fn holds_statements(tree: &Tree, place: Place) -> bool {
    let spec = spec(tree, place);
    spec.is_list() && spec.accepts.contains(Kind::ExpressionStatement)
}
