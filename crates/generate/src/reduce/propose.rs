//! Which edits to try at a node. Nearly all follow from the schema, so a new node kind needs nothing here.

use espalier_ast::schema::Arity;
use espalier_ast::schema::groups::EXPRESSION;
use espalier_ast::{Field, Kind, KindSet, NodeId, Place, Role, Tree};
use rustc_hash::FxHashSet;

use super::edit::{Edit, Substitute, statements_field};
use super::shorten;
use super::survey::{Survey, holds_statements, spec};

/// The edits of the node itself, those that gain most first.
pub fn edits(survey: &Survey, node: NodeId) -> Vec<Edit> {
    let tree = &survey.tree;
    let Some(place) = survey.place(node) else { return Vec::new() };
    let kind = tree.kind(node);
    let mut edits = Vec::new();
    if spec(tree, place).arity != Arity::One {
        edits.push(Edit::Remove(vec![node]));
    }
    if survey.role(node) == Some(Role::Value) {
        let substitutes = tiny(tree, place, node).into_iter().chain(shorten::literal(tree, node));
        let fitting = substitutes.filter(|substitute| spec(tree, place).accepts.contains(substitute.kind()));
        edits.extend(fitting.map(|substitute| Edit::Replace(node, substitute)));
    }
    match kind {
        Kind::VariableDeclarator | Kind::FunctionDeclaration | Kind::ClassDeclaration => {
            edits.push(Edit::InlineVariable(node));
        }
        Kind::CallExpression | Kind::NewExpression => edits.push(Edit::InlineCall(node)),
        _ => {}
    }
    edits.extend(hoistable(survey, place, node).into_iter().map(|inner| Edit::Hoist { node, inner }));
    edits.extend(kind.spec().flags.iter().filter(|&&flag| tree.flag(node, flag)).map(|&f| Edit::ClearFlag(node, f)));
    if tree.choice_index(node) > 0 {
        edits.push(Edit::ResetChoice(node));
    }
    let sparse = kind.spec().fields.iter().filter(|spec| spec.arity == Arity::Sparse);
    edits.extend(sparse.map(|spec| Edit::CloseHoles(node, spec.field)));
    edits
}

/// All declared variables at once, and then each alone, in case a name matters.
pub fn renamings(tree: &Tree) -> Vec<Edit> {
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    tree.variables(Tree::ROOT, Role::Value, &mut |identifier, role| {
        if role == Role::Binding && seen.insert(tree.name(identifier)) {
            names.push(tree.name(identifier));
        }
    });
    [names.clone()].into_iter().chain(names.into_iter().map(|name| vec![name])).map(Edit::Rename).collect()
}

/// The smallest nodes that might do instead of this one.
fn tiny(tree: &Tree, place: Place, node: NodeId) -> Vec<Substitute> {
    let kind = tree.kind(node);
    if !kind.is(EXPRESSION) {
        return Vec::from_iter((!spec(tree, place).is_list()).then_some(Substitute::Empty(Kind::EmptyStatement)));
    }
    // Here a literal is no better than nothing at all, or can only throw.
    if matches!(place.field, Field::Expression | Field::Callee | Field::Tag) {
        return Vec::new();
    }
    let mut substitutes = vec![Substitute::Number(0.0)];
    // A loop whose test is true never ends.
    if place.field != Field::Test && (kind == Kind::Identifier || tree.children(node).next().is_some()) {
        substitutes.push(Substitute::Number(1.0));
        substitutes.extend([Kind::ObjectExpression, Kind::ArrayExpression, Kind::StringLiteral].map(Substitute::Empty));
    }
    substitutes
}

/// The outermost statements in a node that could take its place, and then the outermost other nodes that could.
fn hoistable(survey: &Survey, place: Place, node: NodeId) -> Vec<NodeId> {
    let tree = &survey.tree;
    let mut accepts = spec(tree, place).accepts;
    let mut found = Vec::new();
    if holds_statements(tree, place) {
        accepts = accepts.with(&[Kind::SwitchCase, Kind::StaticBlock]);
        found.extend(statements_field(tree, node).map(|_| node));
    }
    outermost(survey, node, accepts, survey.role(node), &mut found);
    if accepts.contains(Kind::ExpressionStatement) {
        outermost(survey, node, EXPRESSION, Some(Role::Value), &mut found);
    }
    found
}

fn outermost(survey: &Survey, node: NodeId, kinds: KindSet, role: Option<Role>, found: &mut Vec<NodeId>) {
    for (place, child) in survey.tree.children(node) {
        if survey.tree.kind(child).is(kinds) && survey.role(child) == role {
            found.push(child);
        } else if !holds_statements(&survey.tree, place) || survey.tree.entries(node, place.field).len() == 1 {
            // One part of a longer body seldom does for the whole. It gets its turn once the body has shrunk.
            outermost(survey, child, kinds, role, found);
        }
    }
}
