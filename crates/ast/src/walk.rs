//! Traversal, and the part that each node plays in its place.

use crate::schema::groups::{CLASS, FUNCTION, PATTERN};
use crate::{Field, Flag, Kind, Name, NodeId, Place, Tree};

/// What an `Identifier` or a pattern does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is evaluated. Statements have this role too.
    Value,
    /// It declares variables.
    Binding,
    /// It is assigned to.
    Target,
    /// It names a property, a label or an export, and no variable.
    Word,
}

impl Role {
    /// The role of what stands in `field` of `parent`, given that `parent` has this role.
    #[inline]
    pub fn enter(self, tree: &Tree, parent: NodeId, field: Field) -> Role {
        let kind = tree.kind(parent);
        match (kind, field) {
            (Kind::PrivateName | Kind::MetaProperty, _) | (_, Field::Label | Field::Imported | Field::Exported) => {
                Role::Word
            }
            (_, Field::Key | Field::Property) if !tree.flag(parent, Flag::Computed) => Role::Word,
            (Kind::ExportNamedDeclaration, Field::Specifiers) if tree.optional(parent, Field::Source).is_some() => {
                Role::Word
            }
            (Kind::ExportSpecifier, _) | (Kind::ObjectProperty, Field::Value) => self,
            (_, Field::Id | Field::Params | Field::Param | Field::Local) => Role::Binding,
            (Kind::AssignmentExpression | Kind::ForInStatement | Kind::ForOfStatement, Field::Left)
            | (Kind::UpdateExpression, _) => Role::Target,
            _ if kind.is(PATTERN) && field != Field::Right => self,
            _ => Role::Value,
        }
    }
}

impl Tree {
    /// A node's children with their places, field by field.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = (Place, NodeId)> {
        self.kind(parent).spec().fields.iter().enumerate().flat_map(move |(slot, spec)| {
            let entries = self.slot_entries(parent, slot).iter().enumerate();
            entries.filter_map(move |(index, entry)| Some((Place { parent, field: spec.field, index }, (*entry)?)))
        })
    }

    /// Visits every node below `root`, each before its children.
    pub fn walk(&self, root: NodeId, visit: &mut impl FnMut(Place, NodeId)) {
        self.children(root).for_each(|(place, child)| {
            visit(place, child);
            self.walk(child, visit);
        });
    }

    /// Whether `root` or a node below it passes the test.
    pub fn any(&self, root: NodeId, test: &mut impl FnMut(NodeId) -> bool) -> bool {
        test(root) || self.children(root).any(|(_, child)| self.any(child, test))
    }

    /// How many nodes a subtree has, its root included.
    pub fn size(&self, root: NodeId) -> usize {
        1 + self.children(root).map(|(_, child)| self.size(child)).sum::<usize>()
    }

    /// Visits every `Identifier` in a subtree that declares, reads or assigns a variable. `role` is the root's.
    pub fn variables(&self, root: NodeId, role: Role, visit: &mut impl FnMut(NodeId, Role)) {
        if self.kind(root) == Kind::Identifier && role != Role::Word {
            visit(root, role);
        }
        self.children(root)
            .for_each(|(place, child)| self.variables(child, role.enter(self, root, place.field), visit));
    }

    /// Visits each `Identifier` that a declaration or a binding pattern itself declares.
    pub fn bound_names(&self, id: NodeId, visit: &mut impl FnMut(NodeId)) {
        let field = match self.kind(id) {
            Kind::Identifier => return visit(id),
            Kind::VariableDeclaration => Field::Declarations,
            Kind::VariableDeclarator | Kind::FunctionDeclaration | Kind::ClassDeclaration => Field::Id,
            Kind::ObjectPattern => Field::Properties,
            Kind::ArrayPattern => Field::Elements,
            Kind::ObjectProperty => Field::Value,
            Kind::AssignmentPattern => Field::Left,
            Kind::RestElement => Field::Argument,
            Kind::ImportDeclaration => Field::Specifiers,
            Kind::ImportSpecifier | Kind::ImportDefaultSpecifier | Kind::ImportNamespaceSpecifier => Field::Local,
            Kind::ExportNamedDeclaration => Field::Declaration,
            Kind::ExportDefaultDeclaration => {
                let declaration = self.child(id, Field::Declaration);
                if !matches!(self.kind(declaration), Kind::FunctionDeclaration | Kind::ClassDeclaration) {
                    return;
                }
                Field::Declaration
            }
            _ => return,
        };
        self.list(id, field).for_each(|child| self.bound_names(child, visit));
    }

    /// The name of an `Identifier` or a `PrivateName`, or of a function or class that has one.
    pub fn name_of(&self, id: NodeId) -> Option<Name> {
        let kind = self.kind(id);
        if kind == Kind::Identifier {
            return Some(self.name(id));
        }
        let named = kind == Kind::PrivateName || kind.is(FUNCTION.union(CLASS)) && kind.slot(Field::Id).is_some();
        Some(self.name(named.then(|| self.optional(id, Field::Id))??))
    }
}
