//! The one gate: no node enters a tree unless the configuration allows it in its place.

use espalier_ast::string::unescape;
use espalier_ast::{Field, Kind, NodeId, Tree};
use fastrand::Rng;

use super::Builder;
use crate::steering::Tables;

impl Builder<'_> {
    pub fn admit(&mut self, node: NodeId) -> Option<NodeId> {
        let tables = self.tables_of(node);
        let (tables, kind, (parent, field)) = (self.steering.tables(tables), self.tree.kind(node), self.slot());
        let (place, own) = (tables.node(parent).field(field), tables.node(kind));
        if !place.allowed.contains(kind) || !own.admits(&self.tree, node) {
            return None;
        }
        if tables.settings.is_empty() {
            return Some(node);
        }
        // A node may come to the gate twice, and must meet the same luck.
        let luck = Rng::with_seed(self.salt ^ node.index() as u64).f32();
        let is_vetoed = place.vetoes(Some(kind), luck) || own.vetoes(&self.tree, node, luck);
        let smuggles = tables.forbids
            && field == Field::Arguments
            && self.is_compiled()
            && !admits_source(tables, &self.tree, node);
        (!is_vetoed && !smuggles).then_some(node)
    }

    /// Whether an existing node's own properties are allowed, whatever is said of its kind.
    pub fn allows_properties(&mut self, node: NodeId) -> bool {
        let tables = self.tables_of(node);
        self.steering.tables(tables).node(self.tree.kind(node)).admits(&self.tree, node)
    }

    /// Whether the place is an argument of `eval`, `(0, eval)` or `Function`.
    fn is_compiled(&self) -> bool {
        let tree = &self.tree;
        let mut callee = tree.optional(self.place().parent, Field::Callee);
        if let Some(sequence) = callee.filter(|callee| tree.kind(*callee) == Kind::SequenceExpression) {
            callee = tree.list(sequence, Field::Expressions).next_back();
        }
        callee.and_then(|callee| tree.name_of(callee)).is_some_and(|name| name == "eval" || name == "Function")
    }
}

/// Source that is put together at run time cannot be looked at, so it is refused. Source that does not parse has no nodes.
fn admits_source(tables: &Tables, tree: &Tree, argument: NodeId) -> bool {
    if tree.kind(argument) != Kind::StringLiteral {
        return false;
    }
    let text = String::from_utf16_lossy(&unescape(tree.text(argument)).collect::<Vec<_>>());
    let Ok(source) = espalier_ast::parse(&text, None) else { return true };
    let mut is_allowed = true;
    source.walk(Tree::ROOT, &mut |place, node| {
        let (parent, kind) = (tables.node(source.kind(place.parent)), source.kind(node));
        is_allowed &= parent.field(place.field).allowed.contains(kind) && tables.node(kind).admits(&source, node);
    });
    is_allowed
}
