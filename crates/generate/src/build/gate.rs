//! The one gate: no node enters a tree unless the configuration allows it in its place.

use espalier_ast::string::unescape;
use espalier_ast::{Field, Kind, NodeId, Place, Tree};
use fastrand::Rng;

use super::Builder;
use crate::steering::TablesId;

/// What stands before and after the source that `eval` or `Function` gets, to give it each context that it may have.
const CONTEXTS: [(&str, &str); 3] =
    [("", ""), ("({ m() {", "\n} })"), ("(class extends A { constructor() {", "\n} })")];

impl Builder<'_> {
    pub fn admit(&mut self, node: NodeId) -> Option<NodeId> {
        let id = self.tables_of(node);
        let (tables, kind, (parent, field)) = (self.steering.tables(id), self.tree.kind(node), self.slot());
        let (place, own) = (tables.node(parent).field(field), tables.node(kind));
        if !place.allowed.contains(kind) || !own.admits(&self.tree, node) {
            return None;
        }
        if !self.steering.is_steered() {
            return Some(node);
        }
        // A node may come to the gate twice, and must meet the same luck.
        let luck = Rng::with_seed(self.salt ^ node.index() as u64).f32();
        let is_vetoed = place.vetoes(Some(kind), luck) || own.vetoes(&self.tree, node, luck);
        let smuggles =
            field == Field::Arguments && self.is_compiled() && self.may_forbid(id) && !self.admits_source(node, id);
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

    fn may_forbid(&self, tables: TablesId) -> bool {
        self.steering.tables(tables).forbids || !self.model.config.rules.is_empty()
    }

    /// Source that is put together at run time cannot be looked at, so it is refused. Source that does not parse has no
    /// nodes, unless all that it lacks is a class with its private names.
    fn admits_source(&mut self, argument: NodeId, tables: TablesId) -> bool {
        if self.tree.kind(argument) != Kind::StringLiteral {
            return !self.steering.tables(tables).forbids;
        }
        let text = String::from_utf16_lossy(&unescape(self.tree.text(argument)).collect::<Vec<_>>());
        let parse = |(before, after): &(&str, &str)| {
            Some((espalier_ast::parse(&[before, &*text, after].concat(), None).ok()?, before.is_empty()))
        };
        let Some((source, stands_alone)) = CONTEXTS.iter().find_map(parse) else { return !text.contains('#') };
        let mut holder = stands_alone.then_some(Tree::ROOT);
        source.walk(Tree::ROOT, &mut |_, node| {
            holder = holder.or((source.kind(node) == Kind::BlockStatement).then_some(node))
        });
        holder.is_some_and(|holder| self.admits_below(&source, holder, tables, &mut Vec::new()))
    }

    fn admits_below(&mut self, source: &Tree, parent: NodeId, own: TablesId, path: &mut Vec<Place>) -> bool {
        source.children(parent).all(|(place, node)| {
            path.push(place);
            let around = self.steering.narrow(own, source, path, None);
            let id = self.steering.narrow(around, source, path, Some(node));
            let (tables, kind) = (self.steering.tables(id), source.kind(node));
            let is_allowed = tables.node(source.kind(parent)).field(place.field).allowed.contains(kind)
                && tables.node(kind).admits(source, node)
                && self.admits_below(source, node, id, path);
            path.pop();
            is_allowed
        })
    }
}
