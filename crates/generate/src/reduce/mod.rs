//! Makes a program smaller while it keeps a property that only the caller can test.
//!
//! The reducer first sifts lists, outermost first, which removes the bulk in few tests (`sieve`). A thorough one
//! then tries small edits at every node (`propose`) until a whole round changes nothing.

mod edit;
mod inline;
mod propose;
mod shorten;
mod sieve;
mod survey;

use std::hash::BuildHasher;

use espalier_ast::schema::groups::LOOP;
use espalier_ast::{Field, Kind, NodeId, Place, Tree, check, print};
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::edit::Edit;
use self::sieve::Sieve;
use self::survey::{Survey, holds_statements};

/// The most candidates that a quick reduction offers.
const QUICK_CANDIDATES: usize = 25;
/// A quick reduction spends no execution on a list of fewer nodes.
const QUICK_SMALLEST_LIST: usize = 16;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Drops statements, in at most 25 candidates. For corpus samples.
    Quick,
    /// Goes on until no edit helps. For findings.
    Thorough,
}

/// Offers smaller programs one at a time. The caller tests each and answers, and may pause or stop at any point.
///
/// Each candidate has no early error, is new, and is smaller than [`Reducer::best`]: it has fewer nodes, or else
/// fewer identifiers, or else shorter source, or else source that sorts first.
pub struct Reducer {
    effort: Effort,
    best: Version,
    /// The best program with the node ids that the tasks use. Edits keep ids, so a task outlives them.
    survey: Survey,
    /// What is left of this round; the last is next.
    tasks: Vec<Task>,
    stage: Stage,
    offer: Option<Offer>,
    /// A hash of each candidate's source.
    offered: FxHashSet<u64>,
}

struct Version {
    /// Compact.
    tree: Tree,
    identifiers: usize,
    source: String,
}

impl Version {
    fn of(tree: &Tree) -> Self {
        let mut identifiers = 0;
        tree.walk(Tree::ROOT, &mut |_, node| identifiers += usize::from(tree.kind(node) == Kind::Identifier));
        Self { tree: tree.compact(), identifiers, source: print(tree) }
    }

    fn size(&self) -> (usize, usize, usize, &str) {
        (self.tree.capacity(), self.identifiers, self.source.len(), &self.source)
    }
}

struct Offer {
    candidate: Version,
    /// The candidate with the ids of the survey.
    edited: Tree,
    asked_by: Option<Sieve>,
}

#[derive(Clone, Copy)]
enum Stage {
    Sifting,
    Editing { progressed: bool },
    Renaming,
}

enum Task {
    /// Sift the outermost lists in this node or below it.
    FindLists(NodeId),
    Sift(Sieve),
    /// Propose edits for this node, and then for those below it.
    Visit(NodeId),
    Try(Edit),
}

impl Reducer {
    pub fn new(tree: Tree, effort: Effort) -> Self {
        Self {
            effort,
            best: Version::of(&tree),
            survey: Survey::of(tree),
            tasks: vec![Task::FindLists(Tree::ROOT)],
            stage: Stage::Sifting,
            offer: None,
            offered: FxHashSet::default(),
        }
    }

    /// The smallest program that was accepted, or else the first. It is compact.
    pub fn best(&self) -> &Tree {
        &self.best.tree
    }

    /// The program to test, which stays the same until it is accepted or rejected. None when the work is done.
    pub fn candidate(&mut self) -> Option<&Tree> {
        while self.offer.is_none() {
            if self.effort == Effort::Quick && self.offered.len() >= QUICK_CANDIDATES {
                return None;
            }
            match self.tasks.pop() {
                Some(task) => self.perform(task),
                None => self.begin_round()?,
            }
        }
        self.offer.as_ref().map(|offer| &offer.candidate.tree)
    }

    /// The candidate has the property.
    pub fn accept(&mut self) {
        let Some(Offer { candidate, edited, asked_by }) = self.offer.take() else { return };
        let known_nodes = self.survey.tree.capacity();
        self.best = candidate;
        self.survey = Survey::of(edited);
        self.resume(asked_by, true);
        if let Stage::Editing { progressed } = &mut self.stage {
            *progressed = true;
            // A literal that got shorter may get shorter still, which should not take a round each time.
            let tree = &self.survey.tree;
            tree.walk(Tree::ROOT, &mut |_, node| {
                if node.index() >= known_nodes && tree.kind(node).spec().leaf.is_some() {
                    self.tasks.push(Task::Visit(node));
                }
            });
        }
    }

    /// The candidate lacks the property.
    pub fn reject(&mut self) {
        let asked_by = self.offer.take().and_then(|offer| offer.asked_by);
        self.resume(asked_by, false);
    }

    fn resume(&mut self, sieve: Option<Sieve>, accepted: bool) {
        if let Some(mut sieve) = sieve {
            sieve.answer(accepted);
            self.tasks.push(Task::Sift(sieve));
        }
    }

    fn begin_round(&mut self) -> Option<()> {
        self.stage = match (self.effort, self.stage) {
            (Effort::Quick, _) | (_, Stage::Renaming) => return None,
            (_, Stage::Sifting | Stage::Editing { progressed: true }) => Stage::Editing { progressed: false },
            (_, Stage::Editing { progressed: false }) => Stage::Renaming,
        };
        self.survey = Survey::of(self.best.tree.clone());
        match self.stage {
            Stage::Renaming => self.schedule(propose::renamings(&self.best.tree)),
            _ => self.tasks.push(Task::Visit(Tree::ROOT)),
        }
        Some(())
    }

    fn schedule(&mut self, edits: Vec<Edit>) {
        self.tasks.extend(edits.into_iter().rev().map(Task::Try));
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::FindLists(node) | Task::Visit(node) if !self.survey.has(node) => {}
            Task::FindLists(node) => self.find_lists(node),
            Task::Visit(node) => {
                // Last child first: once its uses are gone, a declaration goes whole, with no work spent inside it.
                self.tasks.extend(self.survey.tree.children(node).map(|(_, child)| Task::Visit(child)));
                self.schedule(propose::edits(&self.survey, node));
            }
            Task::Try(edit) => self.offer = self.prepare(&edit),
            Task::Sift(mut sieve) => {
                let Some(dropped) = sieve.question() else { return };
                match self.prepare(&Edit::Remove(dropped)) {
                    Some(offer) => self.offer = Some(Offer { asked_by: Some(sieve), ..offer }),
                    None => self.resume(Some(sieve), false),
                }
            }
        }
    }

    fn find_lists(&mut self, node: NodeId) {
        let tree = &self.survey.tree;
        let quick = self.effort == Effort::Quick;
        if quick && (tree.size(node) < QUICK_SMALLEST_LIST || ends_by_its_body(tree, node)) {
            return;
        }
        let mut children: Vec<_> = tree.children(node).map(|(_, child)| child).collect();
        children.sort_by_cached_key(|&child| tree.size(child));
        self.tasks.extend(children.into_iter().map(Task::FindLists));
        for spec in tree.kind(node).spec().fields {
            let place = Place::new(node, spec.field);
            let is_long = tree.list(node, spec.field).count() > 3 && tree.kind(node) != Kind::TemplateLiteral;
            if holds_statements(tree, place) || is_long && !quick {
                self.tasks.push(Task::Sift(Sieve::new(tree, place)));
            }
        }
    }

    /// None where the edit no longer applies, or gives no proper candidate.
    fn prepare(&mut self, edit: &Edit) -> Option<Offer> {
        let edited = edit.apply(&self.survey)?;
        check(&edited).ok()?;
        let candidate = Version::of(&edited);
        (candidate.size() < self.best.size() && self.offered.insert(FxBuildHasher.hash_one(&candidate.source)))
            .then_some(Offer { candidate, edited, asked_by: None })
    }
}

/// Whether this is a loop that could lose its way out with a statement, which would cost a whole timeout.
fn ends_by_its_body(tree: &Tree, node: NodeId) -> bool {
    match tree.kind(node) {
        Kind::ForStatement => tree.optional(node, Field::Test).and(tree.optional(node, Field::Update)).is_none(),
        kind => kind.is(LOOP) && kind.slot(Field::Test).is_some(),
    }
}
