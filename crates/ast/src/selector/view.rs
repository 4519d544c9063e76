//! Matching, a whole set of nodes at a time. Each step is one pass over the rows, so nothing backtracks.

use super::{Chain, Relation, Step, Test, subject};
use crate::{Field, NodeId, Place, Tree};

/// How much of a tree can bear on whether one node matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Ancestors,
    /// The siblings of the node and of its ancestors too.
    Siblings,
    Everything,
}

/// Nodes with links to their parents and previous siblings, which always come in earlier rows.
pub(super) struct View<'a> {
    tree: &'a Tree,
    rows: Vec<Row>,
}

#[derive(Clone, Copy)]
struct Row {
    node: Option<NodeId>,
    place: Option<Place>,
    parent: Option<usize>,
    previous: Option<usize>,
}

/// For each row, whether it is in the set.
type RowSet = Vec<bool>;

impl<'a> View<'a> {
    pub fn whole(tree: &'a Tree) -> Self {
        let mut view = Self::new(tree, Some(Tree::ROOT), tree.capacity());
        view.add_descendants(0);
        view
    }

    /// What lies within reach of one node, and that node's row.
    pub fn around(tree: &'a Tree, ancestors: &[Place], node: Option<NodeId>, reach: Reach) -> (Self, usize) {
        let node_at = |depth: usize| ancestors.get(depth).map(|place| place.parent).or(node);
        let mut view = Self::new(tree, node_at(0), ancestors.len() + 1);
        let mut row = 0;
        for (depth, &place) in ancestors.iter().enumerate() {
            let parent = row;
            let others = || tree.children(place.parent).filter(|(other, _)| *other != place);
            let is_earlier = |other: &Place| other.field == place.field && other.index < place.index;
            let mut last = None;
            if reach >= Reach::Siblings {
                last = view.add_children(parent, None, others().filter(|(other, _)| is_earlier(other)), reach);
            }
            row = view.add(parent, last, place, node_at(depth + 1));
            if reach == Reach::Everything {
                let (same, rest): (Vec<_>, Vec<_>) = others().partition(|(other, _)| other.field == place.field);
                let later = same.into_iter().filter(|(other, _)| !is_earlier(other));
                view.add_children(parent, Some(row), later.chain(rest), reach);
            }
        }
        if reach == Reach::Everything {
            view.add_descendants(row);
        }
        (view, row)
    }

    fn new(tree: &'a Tree, root: Option<NodeId>, capacity: usize) -> Self {
        let mut rows = Vec::with_capacity(capacity);
        rows.push(Row { node: root, place: None, parent: None, previous: None });
        Self { tree, rows }
    }

    /// `last` is the parent's child that was added before.
    fn add(&mut self, parent: usize, last: Option<usize>, place: Place, node: Option<NodeId>) -> usize {
        let previous = last.filter(|&row| self.rows[row].field() == Some(place.field));
        self.rows.push(Row { node, place: Some(place), parent: Some(parent), previous });
        self.rows.len() - 1
    }

    fn add_children(
        &mut self,
        parent: usize,
        last: Option<usize>,
        children: impl Iterator<Item = (Place, NodeId)>,
        reach: Reach,
    ) -> Option<usize> {
        children.fold(last, |last, (place, child)| {
            let row = self.add(parent, last, place, Some(child));
            if reach == Reach::Everything {
                self.add_descendants(row);
            }
            Some(row)
        })
    }

    fn add_descendants(&mut self, row: usize) {
        if let Some(id) = self.rows[row].node {
            self.add_children(row, None, self.tree.children(id), Reach::Everything);
        }
    }

    pub fn nodes(&self, set: &[bool]) -> Vec<NodeId> {
        self.rows.iter().zip(set).filter_map(|(row, &is_in)| row.node.filter(|_| is_in)).collect()
    }

    /// The rows that one of the chains selects.
    pub fn any_of(&self, chains: &[Chain]) -> RowSet {
        union(chains.iter().map(|chain| {
            let mut set = vec![true; self.rows.len()];
            for (position, step) in chain.iter().enumerate() {
                if position > 0 {
                    self.follow(step.relation, &mut set);
                }
                self.narrow(step, &mut set);
            }
            set
        }))
    }

    /// The rows from which one of the chains can be followed to its end.
    fn starts_of(&self, chains: &[Chain]) -> RowSet {
        union(chains.iter().map(|chain| {
            chain.iter().rfold(vec![true; self.rows.len()], |mut set, step| {
                self.narrow(step, &mut set);
                self.follow_back(step.relation, &set)
            })
        }))
    }

    /// Replaces a set with the rows that stand in this relation to one of its own.
    fn follow(&self, relation: Relation, set: &mut [bool]) {
        if relation.is_transitive() {
            for (index, row) in self.rows.iter().enumerate() {
                set[index] |= row.link(relation).is_some_and(|link| set[link]);
            }
        }
        for (index, row) in self.rows.iter().enumerate().rev() {
            set[index] = row.link(relation).is_some_and(|link| set[link]);
        }
    }

    /// The rows to which one of the set stands in this relation.
    fn follow_back(&self, relation: Relation, set: &[bool]) -> RowSet {
        let mut origins = vec![false; set.len()];
        for (index, row) in self.rows.iter().enumerate().rev() {
            if let Some(link) = row.link(relation) {
                origins[link] |= set[index] || relation.is_transitive() && origins[index];
            }
        }
        origins
    }

    /// Keeps the rows that are what the step asks.
    fn narrow(&self, step: &Step, set: &mut [bool]) {
        let tree = self.tree;
        self.retain(set, |_, row| {
            step.admits(row.node.map(|id| tree.kind(id)), row.field()) && self.lies_in(row, &step.fields)
        });
        for test in &step.tests {
            if !set.contains(&true) {
                return;
            }
            match test {
                Test::Attribute(attribute) => {
                    self.retain(set, |_, row| row.node.is_some_and(|id| attribute.holds(tree, id)));
                }
                Test::FromStart(position) => {
                    self.retain(set, |_, row| self.position(row).is_some_and(|(index, _)| index == *position));
                }
                Test::FromEnd(position) => self.retain(set, |_, row| {
                    self.position(row).is_some_and(|(index, length)| length.checked_sub(index + 1) == Some(*position))
                }),
                Test::Is(chains) => {
                    let selected = self.any_of(chains);
                    self.retain(set, |index, _| selected[index]);
                }
                Test::Not(chains) => {
                    let selected = self.any_of(chains);
                    // A node that is yet to be drawn may turn out to be any kind.
                    let is_certain = chains.iter().all(|chain| subject(chain).is_positional());
                    self.retain(set, |index, row| !selected[index] && (is_certain || row.node.is_some()));
                }
                Test::Has(chains) => {
                    let starts = self.starts_of(chains);
                    self.retain(set, |index, _| starts[index]);
                }
            }
        }
    }

    fn retain(&self, set: &mut [bool], keep: impl Fn(usize, &Row) -> bool) {
        for (index, (is_in, row)) in set.iter_mut().zip(&self.rows).enumerate() {
            *is_in = *is_in && keep(index, row);
        }
    }

    fn lies_in(&self, row: &Row, fields: &[Field]) -> bool {
        let mut upwards = std::iter::successors(Some(row), |row| row.parent.map(|parent| &self.rows[parent]));
        fields.iter().rev().all(|&field| upwards.next().and_then(Row::field) == Some(field))
    }

    /// The index of a node in a list, and the list's length.
    fn position(&self, row: &Row) -> Option<(usize, usize)> {
        let Place { parent, field, index } = row.place?;
        self.tree.kind(parent).field(field)?.is_list().then(|| (index, self.tree.entries(parent, field).len()))
    }
}

impl Row {
    fn field(&self) -> Option<Field> {
        self.place.map(|place| place.field)
    }

    fn link(&self, relation: Relation) -> Option<usize> {
        match relation {
            Relation::Descendant | Relation::Child => self.parent,
            Relation::NextSibling | Relation::LaterSibling => self.previous,
        }
    }
}

impl Relation {
    fn is_transitive(self) -> bool {
        matches!(self, Self::Descendant | Self::LaterSibling)
    }
}

fn union(sets: impl Iterator<Item = RowSet>) -> RowSet {
    let merged = sets.reduce(|mut all, set| {
        all.iter_mut().zip(set).for_each(|(all, is_in)| *all |= is_in);
        all
    });
    merged.expect("a selector has an alternative")
}
