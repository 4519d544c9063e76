//! `check` and `print` against `parse` and Babel, on programs that were edited at random.

use std::ops::Range;

use espalier_ast::schema::FieldSpec;
use espalier_ast::{Field, Kind, Name, NodeId, Place, Tree, check, parse, print, to_json};
use fastrand::Rng;

use crate::{babel, nodes, programs, tree};

const NAMES: &[&str] = &[
    "a",
    "b",
    "c",
    "f",
    "await",
    "yield",
    "let",
    "async",
    "of",
    "using",
    "static",
    "get",
    "eval",
    "arguments",
    "constructor",
    "prototype",
    "__proto__",
    "default",
    "new",
    "target",
    "a b",
];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> Option<T> {
    rng.choice(items).copied()
}

/// A copy of a node of `donor`, most often of a kind that `place` accepts.
fn graft(rng: &mut Rng, tree: &mut Tree, place: Place, donor: &Tree) -> Option<NodeId> {
    let accepts = tree.kind(place.parent).field(place.field)?.accepts;
    let anything = rng.u8(..20) == 0;
    let mut candidates = nodes(donor);
    candidates.retain(|(_, id)| anything || accepts.contains(donor.kind(*id)));
    let (_, id) = pick(rng, &candidates)?;
    Some(tree.copy_subtree(donor, id))
}

fn edit(rng: &mut Rng, tree: &mut Tree, donor: &Tree) -> Option<()> {
    let all = nodes(tree);
    let (place, id) = pick(rng, &all)?;
    let spec = tree.kind(id).spec();
    match rng.u8(..12) {
        0..=2 => {
            let new = graft(rng, tree, place, donor)?;
            tree.replace(place, new);
        }
        3..=5 => {
            let field = pick(rng, spec.fields)?;
            let index = if field.is_list() { rng.usize(..=tree.entries(id, field.field).len()) } else { 0 };
            let inside = Place { parent: id, field: field.field, index };
            let new = graft(rng, tree, inside, donor)?;
            tree.splice(inside, usize::from(!field.is_list()), [new]);
        }
        6 => {
            let (other_place, other) = pick(rng, &all)?;
            let before = tree.clone();
            let copies = [other, id].map(|id| tree.copy_subtree(&before, id));
            tree.replace(place, copies[0]);
            tree.replace(other_place, copies[1]);
        }
        7 if rng.bool() && tree.kind(place.parent).field(place.field)?.is_list() => {
            tree.splice(place, 1, None::<NodeId>)
        }
        7 => tree.replace(place, None),
        8 => {
            let flag = pick(rng, spec.flags)?;
            tree.set_flag(id, flag, !tree.flag(id, flag));
        }
        9 => tree.set_choice(id, pick(rng, spec.choice?.values)?),
        10 if tree.kind(id) == Kind::Identifier => tree.set_name(id, Name::from(pick(rng, NAMES)?)),
        10 => tree.set_choice(Tree::ROOT, pick(rng, &["script", "module"])?),
        _ => {
            let strict = crate::tree("'use strict'");
            let directive = tree.copy_subtree(&strict, strict.child(Tree::ROOT, Field::Directives));
            tree.push(
                if tree.kind(id) == Kind::BlockStatement { id } else { Tree::ROOT },
                Field::Directives,
                directive,
            );
        }
    }
    Some(())
}

/// Trees from a random walk that goes on only from those that pass the check. All follow the schema.
fn walk(seed: u64, programs: &[Tree]) -> Vec<Tree> {
    let rng = &mut Rng::with_seed(seed);
    let mut current = programs[rng.usize(..programs.len())].clone();
    let mut visited = Vec::new();
    for _ in 0..25 {
        let mut edited = current.clone();
        let donor = if rng.bool() { &current } else { &programs[rng.usize(..programs.len())] };
        if edit(rng, &mut edited, donor).is_none() {
            continue;
        }
        if check(&edited).is_ok() {
            assert!(follows_schema(&edited), "seed {seed}: the check accepts a tree that breaks the schema");
            current = edited.clone();
        }
        visited.extend(Some(edited).filter(follows_schema));
    }
    visited
}

fn edited_trees(seeds: Range<u64>) -> impl Iterator<Item = Tree> {
    let programs: Vec<_> = programs().map(tree).collect();
    seeds.flat_map(move |seed| walk(seed, &programs))
}

#[test]
fn whatever_passes_the_check_parses_back_to_itself() {
    let mut accepted = 0;
    for tree in edited_trees(0..5_000) {
        let source = print(&tree);
        let parsed = parse(&source, Some(tree.source_type()));
        let same = parsed.as_ref().is_ok_and(|parsed| to_json(parsed) == to_json(&tree));
        assert_eq!(check(&tree).is_ok(), same, "{:?} and {:?} for\n{source}", check(&tree), parsed.err());
        accepted += usize::from(same);
    }
    assert!(accepted > 10_000, "only {accepted} edits were accepted");
}

/// `parse` itself ends in `check`, so only another parser can show that the check refuses too much.
#[test]
fn the_check_agrees_with_babel() {
    let cases: Vec<_> = edited_trees(0..2_000).map(|tree| (print(&tree), tree)).collect();
    for (difference, (source, tree)) in babel::differences(&cases).iter().zip(&cases) {
        let verdict = check(tree).map_err(|error| error.reason);
        // Babel lets more calls be assigned to than Annex B does, such as `%Native()++`.
        let known =
            matches!(verdict, Err("the parser cannot read a label named `let`" | "this call cannot be assigned to"));
        assert!(known || verdict.is_ok() == difference.is_empty(), "{verdict:?} and {difference:?} for\n{source}");
    }
    assert!(cases.iter().filter(|(_, tree)| check(tree).is_err()).count() > 1_000);
}

/// Only a tree that follows the schema can be printed.
fn follows_schema(tree: &Tree) -> bool {
    let fits = |id: NodeId, spec: &FieldSpec| {
        let entry_fits =
            |entry: &Option<NodeId>| entry.map_or(spec.allows_none(), |it| spec.accepts.contains(tree.kind(it)));
        tree.entries(id, spec.field).iter().all(entry_fits)
    };
    !tree.any(Tree::ROOT, &mut |id| !tree.kind(id).spec().fields.iter().all(|spec| fits(id, spec)))
}
