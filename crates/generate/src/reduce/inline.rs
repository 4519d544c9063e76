//! Edits that move code to where it is used. They need not keep the meaning: the caller tests the result.

use espalier_ast::schema::groups::FUNCTION;
use espalier_ast::{Field, Kind, NodeId, Role, Tree};

use super::edit::remove;
use super::survey::{Survey, spec};

/// Replaces each read of a declared variable with its value, and drops the declaration.
pub fn variable(survey: &Survey, tree: &mut Tree, declaration: NodeId) -> Option<()> {
    let old = &survey.tree;
    let binding = old.optional(declaration, Field::Id).filter(|&id| old.kind(id) == Kind::Identifier)?;
    let mut reads = Vec::new();
    let scope = survey.statement_place(declaration)?.parent;
    old.variables(scope, Role::Value, &mut |identifier, _| {
        if identifier != binding && old.name(identifier) == old.name(binding) {
            reads.push(identifier);
        }
    });
    let is_recursive = old.any(declaration, &mut |node| reads.contains(&node));
    if reads.is_empty() || is_recursive {
        return None;
    }
    for &read in &reads {
        let (place, value) = (survey.place(read)?, copy_value(old, tree, declaration)?);
        // Each copy of an object would be another object.
        let may_copy = reads.len() == 1 || tree.kind(value).spec().leaf.is_some();
        if !may_copy || survey.role(read) != Some(Role::Value) || !spec(old, place).accepts.contains(tree.kind(value)) {
            return None;
        }
        tree.replace(place, value);
    }
    // The only declarator goes with its declaration.
    remove(survey, tree, &[declaration]).or_else(|| {
        let statement = survey.place(declaration)?.parent;
        (old.kind(statement) == Kind::VariableDeclaration).then(|| remove(survey, tree, &[statement]))?
    })
}

fn copy_value(old: &Tree, tree: &mut Tree, declaration: NodeId) -> Option<NodeId> {
    let kind = match old.kind(declaration) {
        Kind::FunctionDeclaration => Kind::FunctionExpression,
        Kind::ClassDeclaration => Kind::ClassExpression,
        _ => return Some(tree.copy_subtree(old, old.optional(declaration, Field::Init)?)),
    };
    let expression = tree.add(kind);
    kind.spec().flags.iter().for_each(|&flag| tree.set_flag(expression, flag, old.flag(declaration, flag)));
    for spec in kind.spec().fields.iter().filter(|spec| spec.field != Field::Id) {
        tree.set_list(expression, spec.field, old.entries(declaration, spec.field).iter().copied());
    }
    Some(expression)
}

/// Turns `x = (function (a) { b; return c; })(d)` into `var a = d; b; x = c`.
pub fn call(survey: &Survey, tree: &mut Tree, call: NodeId) -> Option<()> {
    let old = &survey.tree;
    let function = Some(old.child(call, Field::Callee)).filter(|&callee| old.kind(callee).is(FUNCTION))?;
    let (call_place, statement_place) = (survey.place(call)?, survey.statement_place(call)?);

    let mut statements = Vec::from_iter(bind_parameters(old, tree, function, call));
    let body = old.child(function, Field::Body);
    let result = if old.kind(body) == Kind::BlockStatement {
        statements.extend(old.list(body, Field::Body));
        let last = statements.pop_if(|last| tree.kind(*last) == Kind::ReturnStatement);
        last.and_then(|last| old.optional(last, Field::Argument))
    } else {
        Some(body)
    };

    let is_whole_statement =
        old.at(statement_place) == Some(call_place.parent) && call_place.field == Field::Expression;
    let replaced = usize::from(is_whole_statement && result.is_none());
    let result = result.unwrap_or_else(|| tree.add_number(0.0));
    tree.replace(call_place, result);
    tree.splice(statement_place, replaced, statements);
    Some(())
}

/// A `var` statement for the parameters that can be its declarators, if there are any.
fn bind_parameters(old: &Tree, tree: &mut Tree, function: NodeId, call: NodeId) -> Option<NodeId> {
    let fits = |field, node| Kind::VariableDeclarator.field(field).is_some_and(|f| f.accepts.contains(old.kind(node)));
    let mut arguments = old.list(call, Field::Arguments);
    let mut declarators = Vec::new();
    for parameter in old.list(function, Field::Params).take_while(|&parameter| fits(Field::Id, parameter)) {
        let declarator = tree.add(Kind::VariableDeclarator);
        tree.set(declarator, Field::Id, parameter);
        tree.set(declarator, Field::Init, arguments.next().filter(|&argument| fits(Field::Init, argument)));
        declarators.push(declarator);
    }
    (!declarators.is_empty()).then(|| {
        let declaration = tree.add(Kind::VariableDeclaration);
        tree.set_list(declaration, Field::Declarations, declarators);
        declaration
    })
}
