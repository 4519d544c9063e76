//! Takes a test's harness out of it. Otherwise what most sets tests apart would be the arguments of `assert`.

use std::collections::{BTreeSet, HashSet};

use espalier_ast::schema::groups::MEMBER;
use espalier_ast::{Field, Kind, NodeId, Place, Role, Tree};

/// Imports go. A call of a function that neither the test nor the engine defines gives way to its largest argument.
pub(super) fn remove(mut tree: Tree, globals: &BTreeSet<String>) -> Tree {
    let own: Vec<_> =
        tree.list(Tree::ROOT, Field::Body).filter(|&id| tree.kind(id) != Kind::ImportDeclaration).collect();
    tree.set_list(Tree::ROOT, Field::Body, own);
    let mut defined: HashSet<_> = globals.iter().map(String::as_str).collect();
    tree.variables(Tree::ROOT, Role::Value, &mut |id, role| {
        defined.extend((role != Role::Value).then(|| tree.name(id).as_str()));
    });

    let mut calls: Vec<(Place, NodeId)> = Vec::new();
    tree.walk(Tree::ROOT, &mut |place, id| {
        let is_statement =
            tree.kind(place.parent) == Kind::ExpressionStatement && tree.kind(id) == Kind::CallExpression;
        let is_foreign = || holder(&tree, tree.child(id, Field::Callee)).is_some_and(|name| !defined.contains(name));
        calls.extend((is_statement && is_foreign()).then_some((place, id)));
    });
    for (place, call) in calls {
        let arguments = tree.list(call, Field::Arguments).filter(|&id| tree.kind(id) != Kind::SpreadElement);
        if let Some(largest) = arguments.rev().max_by_key(|&id| tree.size(id)) {
            tree.replace(place, largest);
        }
    }
    // Without its imports, a module is most often a script.
    espalier_ast::parse(&espalier_ast::print(&tree), None).unwrap_or(tree)
}

/// The `assert` of `assert` and of `assert.sameValue`.
fn holder(tree: &Tree, callee: NodeId) -> Option<&'static str> {
    let named = if tree.kind(callee).is(MEMBER) { tree.child(callee, Field::Object) } else { callee };
    (tree.kind(named) == Kind::Identifier).then(|| tree.name(named).as_str())
}

#[cfg(test)]
mod tests {
    use espalier_ast::{parse, print};

    #[test]
    fn only_the_harness_goes() {
        for (test, rest) in [
            ("import { assert } from 'a'; assert(1 + 2, 3);", "1 + 2"),
            ("assert.throws(Error, () => { check(a.b, 1); });", "() => { a.b; }"),
            (
                "function f() {} f(1); g = f; g(2); Math.max(3); gc();",
                "function f() {} f(1); g = f; g(2); Math.max(3); gc()",
            ),
        ] {
            let tree = super::remove(parse(test, None).unwrap(), &["Math".to_owned()].into());
            assert_eq!((print(&tree), tree.is_module()), (print(&parse(rest, None).unwrap()), false));
        }
    }
}
