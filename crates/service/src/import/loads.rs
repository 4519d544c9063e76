//! The ways in which V8's tests name the files that they need.

use espalier_ast::{Field, Kind, NodeId, Place, Role, Tree, string};

/// The files on `// Files:` lines.
pub fn listed(source: &str) -> impl Iterator<Item = &str> {
    let lists = source.lines().filter_map(|line| line.strip_prefix("//")?.trim_start().strip_prefix("Files:"));
    // Prose may begin with that word too.
    lists.flat_map(str::split_whitespace).filter(|name| name.ends_with(".js"))
}

/// Takes each `load("…")` and `d8.file.execute("…")` out of the tree, and returns their files in source order.
pub fn take(tree: &mut Tree) -> Vec<String> {
    let mut calls: Vec<(Place, NodeId)> = Vec::new();
    tree.walk(Tree::ROOT, &mut |place, node| {
        if loaded_file(tree, node).is_some() {
            calls.push((place, node));
        }
    });
    if !calls.is_empty() && declares(tree, "load") {
        calls.retain(|&(_, call)| tree.kind(tree.child(call, Field::Callee)) != Kind::Identifier);
    }
    let files = calls.iter().filter_map(|&(_, call)| loaded_file(tree, call)).collect();
    for &(place, _) in &calls {
        let nothing = tree.add_name(Kind::Identifier, "undefined".into());
        tree.replace(place, nothing);
    }
    let was_load = |statement: &NodeId| {
        tree.kind(*statement) == Kind::ExpressionStatement && calls.iter().any(|(place, _)| place.parent == *statement)
    };
    let rest: Vec<NodeId> = tree.list(Tree::ROOT, Field::Body).filter(|statement| !was_load(statement)).collect();
    tree.set_list(Tree::ROOT, Field::Body, rest);
    files
}

fn loaded_file(tree: &Tree, node: NodeId) -> Option<String> {
    if tree.kind(node) != Kind::CallExpression {
        return None;
    }
    let callee = tree.child(node, Field::Callee);
    let argument = tree.optional(node, Field::Arguments).filter(|&first| tree.kind(first) == Kind::StringLiteral)?;
    (is_path(tree, callee, &["load"]) || is_path(tree, callee, &["d8", "file", "execute"]))
        .then(|| String::from_utf16_lossy(&string::unescape(tree.text(argument)).collect::<Vec<_>>()))
}

/// Whether an expression is these names with dots between them.
fn is_path(tree: &Tree, node: NodeId, names: &[&str]) -> bool {
    match (tree.kind(node), names) {
        (Kind::Identifier, [name]) => tree.name(node) == *name,
        (Kind::MemberExpression, [object @ .., last]) => {
            is_path(tree, tree.child(node, Field::Property), &[last])
                && is_path(tree, tree.child(node, Field::Object), object)
        }
        _ => false,
    }
}

fn declares(tree: &Tree, name: &str) -> bool {
    let mut declared = false;
    tree.variables(Tree::ROOT, Role::Value, &mut |node, role| {
        declared |= role != Role::Value && tree.name(node) == name
    });
    declared
}
