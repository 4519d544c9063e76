//! Changes what a node itself says: an operator, a flag or a literal's value.

use espalier_ast::{Field, Flag, Kind, NodeId, Role};

use super::Change;
use super::replace::{put, want_at};
use super::sites::Site;
use crate::build::{Builder, compares};
use crate::config::Part;
use crate::knowledge::Want;

impl Change<'_, '_> {
    pub(super) fn property(&mut self) -> Option<String> {
        self.at_site(|builder, site| {
            let node = site.node?;
            let spec = builder.tree.kind(node).spec();
            let parts = spec
                .flags
                .iter()
                .map(|flag| Part::Flag(*flag))
                .chain(spec.choice.map(|_| Part::Choice))
                .chain(spec.leaf.map(|_| Part::Leaf));
            let table = builder.table_of(node).mutations.clone();
            let weight = |part| {
                table.as_ref().map_or(1.0, |table| table.iter().find(|row| row.0 == part).map_or(0.0, |row| row.1))
            };
            let part = crate::weights::draw(&mut builder.rng, parts.map(|part| (part, weight(part))))?;
            change(builder, site, node, part)
        })
    }
}

fn change(builder: &mut Builder, Site { place, role, .. }: Site, node: NodeId, part: Part) -> Option<String> {
    let kind = builder.tree.kind(node);
    match part {
        Part::Flag(flag) => {
            flip(builder, node, flag).then(|| format!("{kind}.{flag} = {}", builder.tree.flag(node, flag)))
        }
        Part::Choice => {
            let (old, is_free) =
                (builder.tree.choice(node), builder.table_of(node).has_own_choices || builder.scope.frame.guarded);
            let new = builder.draw_choice(node, |new| new != old && (is_free || are_alike(kind, old, new)))?;
            Some(format!("{kind}.{} = {new}", kind.spec().choice?.name))
        }
        Part::Leaf if kind == Kind::TemplateElement || kind == Kind::Identifier && role != Role::Value => None,
        Part::Leaf => {
            let want = want_at(builder, place);
            let is_loose = matches!(want, Want::Any | Want::Numeric | Want::Textual | Want::NUMBER | Want::STRING)
                || builder.scope.frame.guarded;
            let nearby = (is_loose && builder.rng.bool()).then(|| builder.nearby_literal(node)).flatten();
            let new = nearby.and_then(|new| builder.admit(new)).or_else(|| builder.expression_of(kind, want))?;
            put(builder, place, new)
        }
        Part::Field(_) => None,
    }
}

fn flip(builder: &mut Builder, node: NodeId, flag: Flag) -> bool {
    let tree = &builder.tree;
    let value = !tree.flag(node, flag);
    let key = [Field::Key, Field::Property].into_iter().find(|field| tree.kind(node).slot(*field).is_some());
    let is_sound = match flag {
        // Only a literal key means the same either way.
        Flag::Computed => {
            key == Some(Field::Key)
                && matches!(tree.kind(tree.child(node, Field::Key)), Kind::StringLiteral | Kind::NumericLiteral)
        }
        Flag::Shorthand => !value,
        Flag::Async | Flag::Generator => matches!(tree.choice(node), "" | "method"),
        _ => true,
    };
    builder.tree.set_flag(node, flag, value);
    let is_kept = is_sound && builder.allows_properties(node);
    builder.tree.set_flag(node, flag, value == is_kept);
    is_kept
}

/// Whether one operator or `kind` likely works where another did.
fn are_alike(kind: Kind, old: &str, new: &str) -> bool {
    let is_picky = |word: &str| {
        matches!(word, "in" | "instanceof" | "delete" | "using" | "await using" | "get" | "set" | "constructor")
    };
    !is_picky(new) && (kind != Kind::BinaryExpression || compares(old) == compares(new))
}
