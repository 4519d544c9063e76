//! The weights in force: the defaults, under a user's settings, less the syntax that the engine lacks.

use std::collections::BTreeSet;

use espalier_ast::schema::{Arity, FieldSpec};
use espalier_ast::{Field, Flag, Kind, KindSet, NodeId, Tree};

use super::quota::Quota;
use super::raised::Factors;
use super::{defaults, raised};
use crate::config::{Count, Literal, NodeSettings, Nodes, Part};

#[derive(Clone, Debug)]
pub struct Tables {
    pub settings: Nodes,
    /// The kinds whose weight is above the default.
    pub raised: KindSet,
    /// The user has ruled something out, and not only shifted weights.
    pub forbids: bool,
    nodes: Vec<NodeTable>,
}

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

impl Tables {
    pub fn new(settings: Nodes, unsupported: &BTreeSet<String>) -> Self {
        let factors = Factors::new(&settings);
        let raised = Kind::ALL.iter().copied().filter(|kind| factors.carried[*kind as usize] > 1.0).collect();
        let unset = NodeSettings::default();
        let table = |kind: &Kind| NodeTable::new(*kind, settings.get(kind).unwrap_or(&unset), &factors);
        let mut tables = Self {
            nodes: Kind::ALL.iter().map(table).collect(),
            raised,
            forbids: settings.values().any(NodeSettings::forbids),
            settings,
        };
        unsupported.iter().for_each(|key| tables.forbid(key).unwrap_or_default());
        tables
    }

    pub fn node(&self, kind: Kind) -> &NodeTable {
        &self.nodes[kind as usize]
    }

    pub fn node_mut(&mut self, kind: Kind) -> &mut NodeTable {
        &mut self.nodes[kind as usize]
    }

    pub fn has_quotas(&self) -> bool {
        self.settings.keys().any(|kind| self.node(*kind).has_quotas())
    }

    pub fn rebalance(&mut self) {
        self.settings.keys().for_each(|kind| self.nodes[*kind as usize].rebalance());
    }

    /// Applies one key of `EngineDescription::unsupported_syntax`. None where it is not about nodes.
    fn forbid(&mut self, key: &str) -> Option<()> {
        let mut words = key.splitn(3, '.');
        let kind = Kind::from_name(words.next()?)?;
        let Some(part) = words.next() else {
            self.nodes.iter_mut().flat_map(|node| &mut node.fields).for_each(|field| field.forbid(Some(kind)));
            return Some(());
        };
        let node = self.node_mut(kind);
        node.restricted = true;
        // No ratio can be kept with an option that the engine lacks.
        node.choice_quota.take_if(|_| kind.spec().choice.is_some_and(|choice| choice.name == part));
        node.flag_quotas.retain(|(flag, _)| flag.name() != part);
        match (Flag::from_name(part).filter(|flag| kind.spec().flags.contains(flag)), words.next()) {
            (Some(flag), None) => node.flags[flag as usize] = 0.0,
            (Some(_), Some(_)) => node.async_excludes_generator = true,
            (None, value) => match Field::from_name(part) {
                Some(field) => node.fields[kind.slot(field)?].forbid(Kind::from_name(value?)),
                None => node.choices[kind.spec().choice?.values.iter().position(|known| Some(*known) == value)?] = 0.0,
            },
        }
        Some(())
    }
}

impl NodeTable {
    fn new(kind: Kind, settings: &NodeSettings, factors: &Factors) -> Self {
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

    fn has_quotas(&self) -> bool {
        self.choice_quota.is_some()
            || !self.flag_quotas.is_empty()
            || self.fields.iter().any(|field| field.quota.is_some())
    }

    fn rebalance(&mut self) {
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

impl FieldTable {
    fn new(parent: Kind, spec: &FieldSpec, settings: &NodeSettings, factors: &Factors) -> Self {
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

    pub fn count(&mut self, kind: Option<Kind>) {
        self.quota.iter_mut().for_each(|quota| quota.count(option(kind)));
    }

    fn rebalance(&mut self) {
        if let Some(quota) = &mut self.quota
            && quota.rebalance()
        {
            self.weights.iter_mut().enumerate().for_each(|(option, weight)| *weight = quota.weight(option));
            let none = quota.weight(option(None));
            self.absence = none / (none + self.weights.iter().sum::<f32>());
        }
    }

    fn forbid(&mut self, kind: Option<Kind>) {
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

    fn admits(&self, entries: &[Option<NodeId>]) -> bool {
        self.allows_count(entries.len()) && (self.absence > 0.0 || !entries.contains(&None))
    }
}

fn option(kind: Option<Kind>) -> usize {
    kind.map_or(Kind::COUNT, |kind| kind as usize)
}
