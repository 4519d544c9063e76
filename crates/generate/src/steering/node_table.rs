//! The weights for one kind of node.

use espalier_ast::schema::FieldSpec;
use espalier_ast::{Field, Flag, Kind, NodeId, Tree};

use super::quota::Quota;
use super::raised::Factors;
use super::{FieldTable, defaults};
use crate::config::{Literal, NodeSettings, Part};

/// What may be chosen for the nodes of one kind.
#[derive(Clone, Debug)]
pub struct NodeTable {
    kind: Kind,
    fields: Vec<FieldTable>,
    pub flags: [f32; Flag::COUNT],
    /// In the order of the schema's values.
    pub choices: Vec<f32>,
    /// The user wrote the table of choices.
    pub has_own_choices: bool,
    pub pool: Option<Vec<(Literal, f32)>>,
    pub mutations: Option<Vec<(Part, f32)>>,
    /// The engine has no async generators.
    async_excludes_generator: bool,
    /// Some node of this kind is forbidden.
    restricted: bool,
    choice_quota: Option<Quota>,
    /// Each has the options false and true.
    flag_quotas: Vec<(Flag, Quota)>,
}

impl NodeTable {
    pub(super) fn new(kind: Kind, settings: &NodeSettings, factors: &Factors) -> Self {
        let spec = kind.spec();
        let mut flags = [0.0; Flag::COUNT];
        for flag in spec.flags {
            flags[*flag as usize] =
                settings.flags.get(flag).copied().unwrap_or_else(|| factors.flag(*flag, defaults::flag(kind, *flag)));
        }
        let choice = |value: &&str| match &settings.choice {
            Some(table) => table.iter().find(|(listed, _)| listed == value).map_or(0.0, |(_, weight)| *weight),
            None => defaults::choice(kind, value),
        };
        let choices: Vec<f32> = spec.choice.iter().flat_map(|choice| choice.values).map(choice).collect();
        let flag_quota = |(flag, odds): (&Flag, &f32)| Some((*flag, Quota::new([1.0 - odds, *odds])?));
        Self {
            kind,
            choice_quota: settings.choice.as_ref().and_then(|_| Quota::new(choices.iter().copied())),
            flag_quotas: settings.flags.iter().filter_map(flag_quota).collect(),
            fields: spec.fields.iter().map(|field| FieldTable::new(kind, field, settings, factors)).collect(),
            flags,
            choices,
            has_own_choices: settings.choice.is_some(),
            pool: settings.pool.clone(),
            mutations: settings.mutations.clone(),
            async_excludes_generator: false,
            restricted: *settings != NodeSettings::default(),
        }
    }

    #[inline]
    pub fn field(&self, field: Field) -> &FieldTable {
        &self.fields[self.kind.slot(field).expect("the kind has this field")]
    }

    pub fn field_mut(&mut self, field: Field) -> &mut FieldTable {
        &mut self.fields[self.kind.slot(field).expect("the kind has this field")]
    }

    pub fn allows_flag(&self, flag: Flag, value: bool) -> bool {
        self.flags[flag as usize] != f32::from(!value)
    }

    pub fn allows_choice(&self, value: &str) -> bool {
        let values = self.kind.spec().choice.iter().flat_map(|choice| choice.values);
        values.zip(&self.choices).any(|(known, weight)| *known == value && *weight > 0.0)
    }

    /// Whether a new node has a property that is already far too common. `luck` is uniform between 0 and 1.
    pub fn vetoes(&self, tree: &Tree, node: NodeId, luck: f32) -> bool {
        let is_absent = |spec: &FieldSpec| tree.entries(node, spec.field).contains(&None);
        self.restricted
            && (self.choice_quota.as_ref().is_some_and(|quota| quota.vetoes(tree.choice_index(node), luck))
                || self.flag_quotas.iter().any(|(flag, quota)| quota.vetoes(tree.flag(node, *flag).into(), luck))
                || self
                    .kind
                    .spec()
                    .fields
                    .iter()
                    .zip(&self.fields)
                    .any(|(spec, table)| table.vetoes(None, luck) && is_absent(spec)))
    }

    /// Notes a new node's properties and absences.
    pub fn count(&mut self, tree: &Tree, node: NodeId) {
        self.choice_quota.iter_mut().for_each(|quota| quota.count(tree.choice_index(node)));
        self.flag_quotas.iter_mut().for_each(|(flag, quota)| quota.count(tree.flag(node, *flag).into()));
        for (spec, table) in self.kind.spec().fields.iter().zip(&mut self.fields) {
            tree.entries(node, spec.field).iter().filter(|entry| entry.is_none()).for_each(|_| table.count(None));
        }
    }

    pub(super) fn has_quotas(&self) -> bool {
        self.choice_quota.is_some() || !self.flag_quotas.is_empty() || self.fields.iter().any(FieldTable::has_quota)
    }

    pub(super) fn forbid_child(&mut self, child: Kind) {
        self.fields.iter_mut().for_each(|field| field.forbid(Some(child)));
    }

    /// Rules out a flag, a pair of flags, a choice, or a kind in a field. No ratio can be kept with what is ruled out.
    pub(super) fn forbid(&mut self, part: &str, value: Option<&str>) -> Option<()> {
        let spec = self.kind.spec();
        self.restricted = true;
        match (Flag::from_name(part).filter(|flag| spec.flags.contains(flag)), Field::from_name(part)) {
            (Some(_), _) if value.is_some() => self.async_excludes_generator = true,
            (Some(flag), _) => {
                self.flags[flag as usize] = 0.0;
                self.flag_quotas.retain(|(other, _)| *other != flag);
            }
            (None, Some(field)) => self.fields[self.kind.slot(field)?].forbid(Kind::from_name(value?)),
            (None, None) => {
                let weight = &mut self.choices[spec.choice?.values.iter().position(|known| Some(*known) == value)?];
                let was_allowed = std::mem::take(weight) > 0.0;
                self.choice_quota.take_if(|_| was_allowed);
            }
        }
        Some(())
    }

    pub(super) fn rebalance(&mut self) {
        if let Some(quota) = &mut self.choice_quota
            && quota.rebalance()
        {
            self.choices.iter_mut().enumerate().for_each(|(option, weight)| *weight = quota.weight(option));
        }
        for (flag, quota) in &mut self.flag_quotas {
            quota.rebalance();
            self.flags[*flag as usize] =
                (quota.weight(1) / (quota.weight(0) + quota.weight(1))).min(1.0 - f32::EPSILON);
        }
        self.fields.iter_mut().for_each(FieldTable::rebalance);
    }

    /// Whether a node's own properties, absences and list lengths are all allowed. Its children are not looked at.
    pub fn admits(&self, tree: &Tree, node: NodeId) -> bool {
        let spec = self.kind.spec();
        !self.restricted
            || spec.flags.iter().all(|flag| self.allows_flag(*flag, tree.flag(node, *flag)))
                && !(self.async_excludes_generator && tree.flag(node, Flag::Async) && tree.flag(node, Flag::Generator))
                && self.choices.get(tree.choice_index(node)).is_none_or(|weight| *weight > 0.0)
                && self.pool.as_ref().is_none_or(|pool| in_pool(pool, tree, node))
                && spec
                    .fields
                    .iter()
                    .zip(&self.fields)
                    .all(|(spec, table)| table.admits(tree.entries(node, spec.field)))
    }
}

fn in_pool(pool: &[(Literal, f32)], tree: &Tree, node: NodeId) -> bool {
    pool.iter().filter(|(_, weight)| *weight > 0.0).any(|(literal, _)| match literal {
        Literal::Number(number) => tree.number(node) == *number,
        Literal::Text(first, second) => tree.texts(node) == (first, second.as_deref()),
    })
}
