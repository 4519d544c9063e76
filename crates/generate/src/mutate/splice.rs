//! Copies code from another sample.

use espalier_ast::{Field, NodeId, Tree};

use super::remove::depends_on;
use super::{Change, describe};
use crate::build::Graft;

/// How many statements back a spliced one takes its declarations along. Older ones are rebound.
const SLICE_REACH: usize = 12;

impl Change<'_, '_> {
    pub(super) fn splice(&mut self) -> Option<String> {
        let donor = self.donor;
        let statements: Vec<NodeId> =
            donor.tree.list(Tree::ROOT, Field::Body).filter(|node| donor.observations.is_reached(*node)).collect();
        let last = self.builder.rng.choice(0..statements.len())?;
        let mut slice = vec![statements[last]];
        for earlier in statements[..last].iter().rev().take(self.builder.rng.usize(..=SLICE_REACH)) {
            if slice.iter().any(|user| depends_on(&donor.tree, *user, *earlier)) {
                slice.insert(0, *earlier);
            }
        }
        self.graft(&slice)
    }

    pub(super) fn combine(&mut self) -> Option<String> {
        let size = self.builder.model.config.program.size;
        let fits = self.parent.tree.capacity() + self.donor.tree.capacity() <= size;
        fits.then(|| self.graft(&self.donor.tree.list(Tree::ROOT, Field::Body).collect::<Vec<_>>()))?
    }

    fn graft(&mut self, statements: &[NodeId]) -> Option<String> {
        let mut graft = Graft::of_sample(&self.donor.tree, &self.donor.observations);
        self.insert_statements(|builder, list| {
            builder.graft_statements(&mut graft, statements, list)?;
            Some(describe(builder, *list.last()?))
        })
    }
}
