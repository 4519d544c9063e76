//! Finds the few elements of a list that matter, in about log2(length) tests for each.
//!
//! The undecided elements stand in a row. Bisection finds the shortest start of that row with which the program
//! still passes; the last element of that start is needed, and so is all that declares its variables. The search
//! then repeats on the rest. No candidate uses a variable whose declaration it dropped.

use espalier_ast::{Name, NodeId, Place, Role, Tree};
use rustc_hash::FxHashMap;

use super::survey::holds_statements;

pub struct Sieve {
    nodes: Vec<NodeId>,
    /// For each element, the elements that declare the variables in it.
    sources: Vec<Vec<usize>>,
    /// What the best program has.
    present: Vec<bool>,
    needed: Vec<bool>,
    /// The row. With the needed elements and all their sources, it is what is present.
    undecided: Vec<usize>,
    /// No start of the row that is shorter than this passes.
    shortest: usize,
    /// Likely lengths, to try before bisecting.
    guesses: Vec<usize>,
}

impl Sieve {
    pub fn new(tree: &Tree, list: Place) -> Self {
        let nodes: Vec<_> = tree.list(list.parent, list.field).collect();
        let count = nodes.len();
        Self {
            sources: if holds_statements(tree, list) { sources(tree, &nodes) } else { vec![Vec::new(); count] },
            nodes,
            present: vec![true; count],
            needed: vec![false; count],
            undecided: (0..count).collect(),
            shortest: 0,
            // An inner list often matters not at all, and a whole program nearly always does.
            guesses: if list.parent == Tree::ROOT { Vec::new() } else { vec![0] },
        }
    }

    /// The elements to try the program without. None when all are decided.
    pub fn question(&mut self) -> Option<Vec<NodeId>> {
        loop {
            if self.shortest >= self.undecided.len() {
                let last = self.undecided.pop()?;
                self.need(last);
                continue;
            }
            let kept = self.kept(self.trial_length());
            let dropped = (0..self.nodes.len()).filter(|&index| self.present[index] && !kept[index]);
            let dropped: Vec<_> = dropped.map(|index| self.nodes[index]).collect();
            if !dropped.is_empty() {
                return Some(dropped);
            }
            self.answer(true);
        }
    }

    /// Whether the program passed without the elements of the last question.
    pub fn answer(&mut self, passed: bool) {
        let length = self.trial_length();
        if passed {
            self.present = self.kept(length);
            self.undecided.truncate(length);
        } else {
            self.shortest = length + 1;
        }
    }

    fn trial_length(&self) -> usize {
        let open = self.shortest..self.undecided.len();
        self.guesses.iter().copied().find(|guess| open.contains(guess)).unwrap_or(open.start.midpoint(open.end))
    }

    fn need(&mut self, element: usize) {
        let follows_needed = self.needed.get(element + 1) == Some(&true);
        self.needed = self.needed_with(&[element]);
        self.undecided.retain(|&index| !self.needed[index]);
        // A statement matters to another mostly by changing a value that both use.
        let is_related = |index: usize| self.sources[index].iter().any(|&source| self.needed[source]);
        self.undecided.sort_by_key(|&index| !is_related(index));
        self.guesses = vec![0, self.undecided.partition_point(|&index| is_related(index))];
        if follows_needed {
            // Where everything matters, bisection is the slow way to learn so.
            self.guesses.push(self.undecided.len().saturating_sub(1));
        }
        self.shortest = 0;
    }

    fn kept(&self, length: usize) -> Vec<bool> {
        self.needed_with(&self.undecided[..length])
    }

    /// The needed elements, these, and all that they depend on.
    fn needed_with(&self, elements: &[usize]) -> Vec<bool> {
        let mut kept = self.needed.clone();
        let mut pending = elements.to_vec();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut kept[index], true) {
                pending.extend(&self.sources[index]);
            }
        }
        kept
    }
}

/// Goes by names alone: a shadowed name only keeps more than it must.
fn sources(tree: &Tree, statements: &[NodeId]) -> Vec<Vec<usize>> {
    let mut declarers = FxHashMap::<Name, usize>::default();
    for (index, &statement) in statements.iter().enumerate() {
        tree.bound_names(statement, &mut |name| {
            declarers.entry(tree.name(name)).or_insert(index);
        });
    }
    let sources_of = |&statement: &NodeId| {
        let mut sources = Vec::new();
        tree.variables(statement, Role::Value, &mut |name, _| sources.extend(declarers.get(&tree.name(name))));
        sources
    };
    statements.iter().map(sources_of).collect()
}
