//! Takes a node out of its place, for good or to put it elsewhere in its list.

use espalier_ast::{Kind, Name, NodeId, Place, Role, Tree};

use super::sites::Site;
use super::{Change, describe};

impl Change<'_, '_> {
    pub(super) fn delete(&mut self) -> Option<String> {
        self.at_site(|builder, site @ Site { place, .. }| {
            let (node, spec) = (site.node?, builder.tree.kind(place.parent).field(place.field)?);
            let (table, length) = (builder.table(), builder.tree.entries(place.parent, place.field).len());
            match spec.arity {
                _ if site.role == Role::Binding && builder.tree.kind(node) == Kind::Identifier => return None,
                _ if is_referred_to(&builder.tree, node)
                    || builder.tree.kind(place.parent) == Kind::TemplateLiteral =>
                {
                    return None;
                }
                espalier_ast::schema::Arity::List { min } if length <= min => return None,
                _ if spec.is_list() && (!table.exact_count || length > table.count.min) => {
                    builder.tree.splice(place, 1, [None; 0])
                }
                _ if !spec.is_list() && spec.allows_none() && table.absence > 0.0 => builder.tree.replace(place, None),
                _ => return None,
            }
            Some(describe(builder, node))
        })
    }

    /// Moves a statement past some of its neighbours, but never past a declaration that it needs, nor a use of its own.
    pub(super) fn shift(&mut self) -> Option<String> {
        self.at_site(|builder, site @ Site { place, .. }| {
            let (tree, node) = (&builder.tree, site.node?);
            let list: Vec<NodeId> = tree.list(place.parent, place.field).collect();
            let is_free = |other: &&NodeId| !depends_on(tree, node, **other) && !depends_on(tree, **other, node);
            let reach = builder.rng.usize(1..=8);
            let index = match builder.rng.bool() {
                true => place.index + list[place.index + 1..].iter().take(reach).take_while(is_free).count(),
                false => place.index - list[..place.index].iter().rev().take(reach).take_while(is_free).count(),
            };
            (index != place.index).then(|| {
                builder.tree.splice(place, 1, [None; 0]);
                builder.tree.splice(Place { index, ..place }, 0, [node]);
                describe(builder, node)
            })
        })
    }
}

fn declared_names(tree: &Tree, declaration: NodeId) -> Vec<Name> {
    let mut names = Vec::new();
    let is_declaration = tree.kind(declaration) != Kind::Identifier;
    tree.bound_names(declaration, &mut |id| names.extend(is_declaration.then(|| tree.name(id))));
    names
}

/// Whether `user` mentions a variable that `declaration` declares.
pub(super) fn depends_on(tree: &Tree, user: NodeId, declaration: NodeId) -> bool {
    let names = declared_names(tree, declaration);
    let mut depends = false;
    if !names.is_empty() {
        tree.variables(user, Role::Value, &mut |id, role| {
            depends |= role != Role::Binding && names.contains(&tree.name(id))
        });
    }
    depends
}

pub(super) fn is_referred_to(tree: &Tree, declaration: NodeId) -> bool {
    depends_on(tree, Tree::ROOT, declaration)
}
