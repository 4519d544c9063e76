//! The changes that reduction makes. They name nodes, not places, so one can wait while others are accepted.

use espalier_ast::schema::Arity;
use espalier_ast::schema::groups::EXPRESSION;
use espalier_ast::{Field, Flag, Kind, Name, NodeId, Place, Role, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inline;
use super::survey::{Survey, holds_statements, spec};

pub enum Edit {
    /// Elements of one list, or the node in an optional field.
    Remove(Vec<NodeId>),
    CloseHoles(NodeId, Field),
    /// Puts something from inside a node in its place.
    Hoist {
        node: NodeId,
        inner: NodeId,
    },
    Replace(NodeId, Substitute),
    ClearFlag(NodeId, Flag),
    /// Gives an `operator` or a `kind` the first of its values.
    ResetChoice(NodeId),
    /// Puts a declaration's value where its variable is read.
    InlineVariable(NodeId),
    /// Puts the body of a function in place of the call that it stands in.
    InlineCall(NodeId),
    /// Gives these variables the first free short names, in this order.
    Rename(Vec<Name>),
}

/// A node without children.
pub enum Substitute {
    Empty(Kind),
    Number(f64),
    Text(Kind, String, Option<String>),
}

impl Substitute {
    pub fn kind(&self) -> Kind {
        match *self {
            Self::Empty(kind) | Self::Text(kind, ..) => kind,
            Self::Number(_) => Kind::NumericLiteral,
        }
    }

    fn add_to(&self, tree: &mut Tree) -> NodeId {
        match self {
            Self::Empty(kind) => tree.add(*kind),
            Self::Number(number) => tree.add_number(*number),
            Self::Text(kind, first, second) => tree.add_text(*kind, first, second.as_deref()),
        }
    }
}

impl Edit {
    /// The edited tree, which may have early errors. None where the edit does not apply, or no longer does.
    pub fn apply(&self, survey: &Survey) -> Option<Tree> {
        if !survey.has(self.subject()) {
            return None;
        }
        let mut tree = survey.tree.clone();
        match *self {
            Self::Remove(ref nodes) => remove(survey, &mut tree, nodes)?,
            Self::CloseHoles(node, field) => tree.set_list(node, field, survey.tree.list(node, field)),
            Self::Hoist { node, inner } => hoist(&mut tree, survey.place(node)?, inner)?,
            Self::Replace(node, ref substitute) => {
                let added = substitute.add_to(&mut tree);
                tree.replace(survey.place(node)?, added);
            }
            Self::ClearFlag(node, flag) => tree.set_flag(node, flag, false),
            Self::ResetChoice(node) => tree.set_choice(node, tree.kind(node).spec().choice?.values[0]),
            Self::InlineVariable(declaration) => inline::variable(survey, &mut tree, declaration)?,
            Self::InlineCall(call) => inline::call(survey, &mut tree, call)?,
            Self::Rename(ref names) => rename(&mut tree, names),
        }
        Some(tree)
    }

    fn subject(&self) -> NodeId {
        match *self {
            Self::Remove(ref nodes) => nodes[0],
            Self::CloseHoles(node, _)
            | Self::Hoist { node, .. }
            | Self::Replace(node, _)
            | Self::ClearFlag(node, _)
            | Self::ResetChoice(node)
            | Self::InlineVariable(node)
            | Self::InlineCall(node) => node,
            Self::Rename(_) => Tree::ROOT,
        }
    }
}

pub fn remove(survey: &Survey, tree: &mut Tree, nodes: &[NodeId]) -> Option<()> {
    let place = survey.place(nodes[0])?;
    let entries = survey.tree.entries(place.parent, place.field);
    match spec(tree, place).arity {
        Arity::One => return None,
        Arity::Optional => tree.replace(place, None),
        Arity::List { min } if entries.len() < min + nodes.len() => return None,
        // A template has one more text than it has expressions.
        _ if place.field == Field::Quasis => return None,
        _ if tree.kind(place.parent) == Kind::TemplateLiteral => {
            tree.splice(place, 1, None::<NodeId>);
            tree.splice(Place { field: Field::Quasis, index: place.index + 1, ..place }, 1, None::<NodeId>);
        }
        Arity::List { .. } | Arity::Sparse => {
            let removed: FxHashSet<_> = nodes.iter().copied().map(Some).collect();
            tree.set_list(place.parent, place.field, entries.iter().copied().filter(|entry| !removed.contains(entry)));
        }
    }
    Some(())
}

/// The list of statements that a block, a static block or a case has.
pub fn statements_field(tree: &Tree, node: NodeId) -> Option<Field> {
    let mut fields = tree.kind(node).spec().fields.iter().map(|spec| spec.field);
    fields.find(|&field| holds_statements(tree, Place::new(node, field)))
}

fn hoist(tree: &mut Tree, place: Place, inner: NodeId) -> Option<()> {
    let accepts = spec(tree, place).accepts;
    if let Some(field) = statements_field(tree, inner).filter(|_| holds_statements(tree, place)) {
        let statements = tree.entries(inner, field).to_vec();
        tree.splice(place, 1, statements);
    } else if accepts.contains(tree.kind(inner)) {
        tree.replace(place, inner);
    } else if accepts.contains(Kind::ExpressionStatement) && tree.kind(inner).is(EXPRESSION) {
        let statement = tree.add(Kind::ExpressionStatement);
        tree.set(statement, Field::Expression, inner);
        tree.replace(place, statement);
    } else {
        return None;
    }
    Some(())
}

fn rename(tree: &mut Tree, names: &[Name]) {
    let mut identifiers = Vec::new();
    tree.variables(Tree::ROOT, Role::Value, &mut |identifier, _| identifiers.push((identifier, tree.name(identifier))));
    let mut taken: FxHashSet<Name> = identifiers.iter().map(|&(_, name)| name).collect();
    for name in names {
        taken.remove(name);
    }
    // Past `z` comes `a1`, since pairs of letters include keywords.
    let suffixes = std::iter::once(String::new()).chain((1..).map(|round: u32| round.to_string()));
    let short = suffixes.flat_map(|suffix| ('a'..='z').map(move |letter| Name::from(&format!("{letter}{suffix}"))));
    let renamed: FxHashMap<_, _> = names.iter().copied().zip(short.filter(|name| !taken.contains(name))).collect();
    for (identifier, name) in identifiers {
        tree.set_name(identifier, *renamed.get(&name).unwrap_or(&name));
    }
}
