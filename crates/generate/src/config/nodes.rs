//! Settings for node kinds, as a campaign or one of its rules gives them.

use std::collections::BTreeMap;

use espalier_ast::{Field, Flag, Kind};

pub type Nodes = BTreeMap<Kind, NodeSettings>;

/// The settings `under`, with each one that `over` has put in its place.
pub(crate) fn overlaid(under: &Nodes, over: &Nodes) -> Nodes {
    let mut merged = under.clone();
    over.iter().for_each(|(kind, settings)| merged.entry(*kind).or_default().override_with(settings));
    merged
}

/// What differs from the defaults for one kind. A table is the whole list of choices, with their weights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeSettings {
    /// Times the default, wherever the kind fits.
    pub weight: Option<f32>,
    pub fields: BTreeMap<Field, FieldSettings>,
    /// The probability that each is true.
    pub flags: BTreeMap<Flag, f32>,
    /// The table for `operator`, `kind` or `sourceType`, in the schema's words.
    pub choice: Option<Vec<(&'static str, f32)>>,
    /// The table of a literal's values.
    pub pool: Option<Vec<(Literal, f32)>>,
    /// The table of parts that may change in an existing node.
    pub mutations: Option<Vec<(Part, f32)>>,
}

impl NodeSettings {
    /// Whether these settings can rule a node out.
    pub(crate) fn forbids(&self) -> bool {
        let has_table = !self.fields.is_empty() || self.choice.is_some() || self.pool.is_some();
        has_table || self.weight == Some(0.0) || self.flags.values().any(|odds| *odds == 0.0 || *odds == 1.0)
    }

    /// Takes each setting that `other` has.
    fn override_with(&mut self, other: &Self) {
        self.weight = other.weight.or(self.weight);
        for (field, settings) in &other.fields {
            let own = self.fields.entry(*field).or_default();
            *own = FieldSettings {
                kinds: settings.kinds.clone().or(own.kinds.take()),
                count: settings.count.or(own.count),
            };
        }
        self.flags.extend(&other.flags);
        self.choice = other.choice.clone().or(self.choice.take());
        self.pool = other.pool.clone().or(self.pool.take());
        self.mutations = other.mutations.clone().or(self.mutations.take());
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldSettings {
    /// The table of kinds. `None` is an optional field's absence, or a hole in an array.
    pub kinds: Option<Vec<(Option<Kind>, f32)>>,
    /// A list's length.
    pub count: Option<Count>,
}

/// A range of lengths, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub min: usize,
    pub max: usize,
}

/// One value in a pool.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// For a `NumericLiteral`: never negative or NaN.
    Number(f64),
    /// For a `StringLiteral`, `BigIntLiteral`, `DirectiveLiteral` or `RegExpLiteral`, as `Tree::texts` gives it.
    Text(String, Option<String>),
}

/// A part of a node that a mutation can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Anything in or below this field.
    Field(Field),
    Flag(Flag),
    /// The `operator` or `kind`.
    Choice,
    /// A literal's `value` or `pattern`, or an identifier's `name`.
    Leaf,
}
