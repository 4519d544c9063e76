//! A mutation plan, bound to the nodes of its sample.

use espalier_ast::{Name, NodeId, Path, Role, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Anchor, Lock, Plan, PlanRule};

#[derive(Default)]
pub struct BoundPlan<'p> {
    rules: FxHashMap<NodeId, Vec<&'p PlanRule>>,
    /// Nodes that must stay where they are, since something below them must.
    pinned: FxHashSet<NodeId>,
}

impl<'p> BoundPlan<'p> {
    pub fn new(plan: &'p Plan, tree: &Tree) -> Self {
        let mut bound = Self::default();
        if plan.rules.is_empty() {
            return bound;
        }
        let mut parents = vec![None; tree.capacity()];
        tree.walk(Tree::ROOT, &mut |place, node| parents[node.index()] = Some(place.parent));
        let mut pin =
            |node: Option<NodeId>| bound.pinned.extend(std::iter::successors(node, |node| parents[node.index()]));
        let mut needed: FxHashSet<Name> = FxHashSet::default();
        for rule in &plan.rules {
            for node in rule.place.find(tree) {
                bound.rules.entry(node).or_default().push(rule);
                match (rule.lock, &rule.place) {
                    (Some(_), _) => pin(Some(node)),
                    (None, Anchor::At(_)) => pin(parents[node.index()]),
                    (None, Anchor::Match(_)) => {}
                }
                if rule.lock == Some(Lock::Subtree) || rule.lock.is_some() && tree.children(node).next().is_none() {
                    tree.variables(node, Role::Value, &mut |id, _| _ = needed.insert(tree.name(id)));
                }
            }
        }
        tree.variables(Tree::ROOT, Role::Value, &mut |id, role| {
            if role == Role::Binding && needed.contains(&tree.name(id)) {
                pin(Some(id));
            }
        });
        bound
    }

    pub fn rules(&self, node: NodeId) -> &[&'p PlanRule] {
        self.rules.get(&node).map_or(&[], Vec::as_slice)
    }

    pub fn is_pinned(&self, node: NodeId) -> bool {
        self.pinned.contains(&node)
    }
}

/// The plan for a variant: each path leads to where its node now is, or to what `replaced` it.
pub fn inherit(plan: &Plan, parent: &Tree, variant: &Tree, replaced: &[(NodeId, NodeId)]) -> Plan {
    plan.with_paths(|path| {
        let node = path.resolve(parent).ok()?;
        Path::of(variant, replaced.iter().find(|(old, _)| *old == node).map_or(node, |(_, new)| *new))
    })
}
