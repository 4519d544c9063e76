//! The keys under `nodes`, all of which follow from the node schema.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use espalier_ast::schema::{Arity, FieldSpec, Leaf, groups};
use espalier_ast::spelling::{quoted, unknown};
use espalier_ast::{Flag, Kind, KindSet};
use wildmatch::WildMatch;

use super::Part;

/// In a field's table, the absence of a node.
pub(crate) const NONE: &str = "none";
/// In a field's table, the length of a list.
pub(crate) const COUNT: &str = "count";
/// The longest list that `count` may ask for.
const MAX_COUNT: usize = 10_000;

/// What one key of a kind's table sets.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Weight,
    Field(&'static FieldSpec),
    Flag(Flag),
    Choice,
    Pool,
    Mutations,
}

pub(super) fn settings(kind: Kind) -> impl Iterator<Item = (&'static str, Setting)> {
    use Kind::{BigIntLiteral, DirectiveLiteral, NumericLiteral, RegExpLiteral, StringLiteral};
    let has_pool = matches!(kind, BigIntLiteral | DirectiveLiteral | NumericLiteral | RegExpLiteral | StringLiteral);
    let of_parts = parts(kind).filter_map(move |(name, part)| {
        let setting = match part {
            Part::Field(field) => Setting::Field(kind.field(field)?),
            Part::Flag(flag) => Setting::Flag(flag),
            Part::Choice => Setting::Choice,
            Part::Leaf => has_pool.then_some(Setting::Pool)?,
        };
        Some((name, setting))
    });
    let mutations = parts(kind).next().map(|_| ("mutations", Setting::Mutations));
    [("weight", Setting::Weight)].into_iter().chain(of_parts).chain(mutations)
}

pub(super) fn parts(kind: Kind) -> impl Iterator<Item = (&'static str, Part)> {
    let spec = kind.spec();
    let leaf = spec.leaf.map(|leaf| match leaf {
        Leaf::Name => "name",
        Leaf::RegExp => "pattern",
        Leaf::Number | Leaf::String | Leaf::Source | Leaf::Template => "value",
    });
    let fields = spec.fields.iter().map(|spec| (spec.field.name(), Part::Field(spec.field)));
    fields
        .chain(spec.flags.iter().map(|&flag| (flag.name(), Part::Flag(flag))))
        .chain(spec.choice.map(|choice| (choice.name, Part::Choice)))
        .chain(leaf.map(|name| (name, Part::Leaf)))
}

/// What `count` may be for a list.
pub(crate) fn lengths(list: &FieldSpec) -> RangeInclusive<usize> {
    let least = if let Arity::List { min } = list.arity { min } else { 0 };
    least..=MAX_COUNT
}

/// The kinds that a kind's name, a group's name or a pattern stands for. `others` are valid too, where it is written.
pub(super) fn kinds_named(name: &str, others: &[&'static str]) -> Result<KindSet, String> {
    if !name.contains('*') {
        let known = groups::names().find(|(known, _)| *known == name).map(|(_, kinds)| kinds);
        let valid = groups::names().map(|(known, _)| known).chain(others.iter().copied());
        return known.ok_or_else(|| unknown("node kind", name, valid));
    }
    let pattern = WildMatch::new(name);
    let kinds: KindSet = Kind::ALL.iter().copied().filter(|kind| pattern.matches(kind.name())).collect();
    if kinds.is_empty() { Err(format!("the pattern {} matches no node kind", quoted(name))) } else { Ok(kinds) }
}

/// Orders names from the general to the specific: by how few kinds they stand for, then a name after a pattern.
pub(super) fn specificity(name: &str, kinds: KindSet) -> impl Ord + use<> {
    (Reverse(kinds.iter().count()), !name.contains('*'))
}
