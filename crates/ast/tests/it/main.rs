mod babel;
mod check;
mod edits;
mod limits;
mod packed;
mod parse;
mod path;
mod print;
mod selector;

use espalier_ast::{Kind, NodeId, Place, Tree};

/// Small programs that between them use every kind of node. A blank line parts one from the next.
fn programs() -> impl Iterator<Item = &'static str> {
    include_str!("programs.txt").split("\n\n")
}

#[track_caller]
fn tree(source: &str) -> Tree {
    espalier_ast::parse(source, None).unwrap_or_else(|error| panic!("{error} in\n{source}"))
}

/// Every node but the root, in source order.
fn nodes(tree: &Tree) -> Vec<(Place, NodeId)> {
    let mut nodes = Vec::new();
    tree.walk(Tree::ROOT, &mut |place, id| nodes.push((place, id)));
    nodes
}

#[track_caller]
fn first(tree: &Tree, kind: Kind) -> (Place, NodeId) {
    nodes(tree).into_iter().find(|(_, id)| tree.kind(*id) == kind).unwrap_or_else(|| panic!("no {kind}"))
}
