//! The weights for one field of one kind.

use espalier_ast::schema::{Arity, FieldSpec};
use espalier_ast::{Kind, KindSet, NodeId};

use super::quota::Quota;
use super::raised::Factors;
use super::{defaults, raised};
use crate::config::{Count, NodeSettings};

/// What may stand in one field.
#[derive(Clone, Debug)]
pub struct FieldTable {
    pub weights: [f32; Kind::COUNT],
    pub allowed: KindSet,
    /// The probability of no node at all.
    pub absence: f32,
    pub count: Count,
    /// The user wrote the table of kinds, so it is followed even where a kind suits the place badly.
    pub exact: bool,
    /// The same for the count.
    pub exact_count: bool,
    /// Its options are the kinds, and then absence.
    quota: Option<Quota>,
}

impl FieldTable {
    pub(super) fn new(parent: Kind, spec: &FieldSpec, settings: &NodeSettings, factors: &Factors) -> Self {
        let settings = settings.fields.get(&spec.field);
        let (kinds, count) = settings.map_or((None, None), |settings| (settings.kinds.as_ref(), settings.count));
        let listed =
            |wanted| kinds.map(|table| table.iter().find(|(kind, _)| *kind == wanted).map_or(0.0, |row| row.1));
        let default = |kind| defaults::weight(kind) * defaults::bias(parent, spec.field, kind);
        let total: f32 = spec.accepts.iter().map(default).sum();
        let mut weights = [0.0; Kind::COUNT];
        for kind in spec.accepts.iter() {
            weights[kind as usize] = match listed(Some(kind)) {
                Some(weight) => weight * factors.own[kind as usize],
                None => raised::weight(default(kind), total, factors.carried[kind as usize]),
            };
        }
        let raised = spec.accepts.iter().map(|kind| factors.carried[kind as usize]).fold(1.0, f32::max);
        let absence = match listed(None) {
            _ if spec.arity == Arity::One || count.is_some() && spec.arity != Arity::Sparse => 0.0,
            Some(none) if spec.allows_none() => none / (none + weights.iter().sum::<f32>()).max(f32::MIN_POSITIVE),
            _ => {
                let default = defaults::absence(parent, spec.field);
                default / (default + (1.0 - default) * raised * raised)
            }
        };
        Self {
            quota: listed(None).and_then(|none| Quota::new(weights.into_iter().chain([none]))),
            weights,
            allowed: spec.accepts.iter().filter(|kind| weights[*kind as usize] > 0.0).collect(),
            absence,
            count: count.unwrap_or_else(|| raised::count(defaults::count(parent, spec.field), raised)),
            exact: kinds.is_some(),
            exact_count: count.is_some(),
        }
    }

    pub fn vetoes(&self, kind: Option<Kind>, luck: f32) -> bool {
        self.quota.as_ref().is_some_and(|quota| quota.vetoes(option(kind), luck))
    }

    pub(super) fn has_quota(&self) -> bool {
        self.quota.is_some()
    }

    pub fn count(&mut self, kind: Option<Kind>) {
        self.quota.iter_mut().for_each(|quota| quota.count(option(kind)));
    }

    pub(super) fn rebalance(&mut self) {
        if let Some(quota) = &mut self.quota
            && quota.rebalance()
        {
            self.weights.iter_mut().enumerate().for_each(|(option, weight)| *weight = quota.weight(option));
            let none = quota.weight(option(None));
            self.absence = none / (none + self.weights.iter().sum::<f32>());
        }
    }

    pub(super) fn forbid(&mut self, kind: Option<Kind>) {
        if kind.is_none_or(|kind| self.allowed.contains(kind)) {
            self.quota = None;
        }
        match kind {
            Some(kind) => self.allowed = self.allowed.without(&[kind]),
            None => self.absence = 0.0,
        }
    }

    pub fn allows_count(&self, count: usize) -> bool {
        !self.exact_count || (self.count.min..=self.count.max).contains(&count)
    }

    pub(super) fn admits(&self, entries: &[Option<NodeId>]) -> bool {
        self.allows_count(entries.len()) && (self.absence > 0.0 || !entries.contains(&None))
    }
}

fn option(kind: Option<Kind>) -> usize {
    kind.map_or(Kind::COUNT, |kind| kind as usize)
}
