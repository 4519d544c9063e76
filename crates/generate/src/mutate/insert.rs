//! Adds to a program: new nodes, an idiom, or uses of a variable.

use espalier_ast::{Kind, NodeId, Place};

use super::sites::Site;
use super::{Change, describe};
use crate::build::Builder;
use crate::knowledge::Want;

impl Change<'_, '_> {
    pub(super) fn insert(&mut self) -> Option<String> {
        self.at_site(|builder, Site { place, role, .. }| {
            let spec = builder.tree.kind(place.parent).field(place.field)?;
            let mut nodes = Vec::new();
            if spec.is_list() && spec.accepts.contains(Kind::ExpressionStatement) {
                let count = builder.rng.usize(1..=3);
                builder.statements(count, &mut nodes);
            } else {
                nodes.push(builder.element(role).and_then(|node| builder.admit(node))?);
            }
            let last = *nodes.last()?;
            if spec.is_list() {
                splice(builder, place, &nodes)?;
            } else {
                builder.tree.replace(place, last);
            }
            Some(describe(builder, last))
        })
    }

    pub(super) fn idiom(&mut self) -> Option<String> {
        self.insert_statements(|builder, list| Some(builder.idiom_statements(list)?.name.clone()))
    }

    pub(super) fn explore(&mut self) -> Option<String> {
        self.insert_statements(|builder, list| {
            let wants_object = builder.chance(0.8);
            let variable = builder.pick_variable(|_, variable| {
                if wants_object { variable.value.of.is_object() } else { variable.value.of.has_properties() }
            })?;
            for _ in 0..builder.rng.usize(1..=3) {
                builder.push_statement(list, |builder| builder.statement(Want::Using(variable.name), false));
            }
            Some(format!("{} as {}", variable.name, builder.catalog.types.info(variable.value.of).name))
        })
    }

    /// Puts what `build` lists between two statements.
    pub(super) fn insert_statements(
        &mut self,
        build: impl FnOnce(&mut Builder, &mut Vec<NodeId>) -> Option<String>,
    ) -> Option<String> {
        self.at_site(|builder, Site { place, .. }| {
            let mut list = Vec::new();
            let detail = build(builder, &mut list)?;
            splice(builder, place, &list).and(Some(detail))
        })
    }
}

fn splice(builder: &mut Builder, place: Place, nodes: &[NodeId]) -> Option<()> {
    let (table, length) = (builder.table(), builder.tree.entries(place.parent, place.field).len());
    let has_room = !nodes.is_empty() && (!table.exact_count || length + nodes.len() <= table.count.max);
    has_room.then(|| builder.tree.splice(place, 0, nodes.iter().copied()))
}
