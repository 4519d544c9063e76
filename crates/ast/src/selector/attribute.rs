//! Tests on a node's properties, such as `[callee.name="eval"]`.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::schema::Leaf;
use crate::{Field, Kind, NodeId, Tree, string};

#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub path: Vec<Key>,
    pub comparison: Comparison,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    /// A field or a property. `value` is either, by the node's kind.
    Name(&'static str, Option<Field>),
    Index(usize),
    Length,
}

#[derive(Clone, Debug)]
pub(super) enum Comparison {
    /// Neither absent nor false.
    Present,
    Equal(Value<'static>),
    Order {
        bound: f64,
        side: Ordering,
        inclusive: bool,
    },
    Regex(regex_lite::Regex),
}

/// What a path of keys leads to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Node(NodeId),
    List(&'a [Option<NodeId>]),
}

impl Attribute {
    pub fn holds(&self, tree: &Tree, id: NodeId) -> bool {
        let value = self.path.iter().fold(Value::Node(id), |value, &key| value.get(tree, key));
        let holds = match (&self.comparison, value) {
            (Comparison::Present, value) => !matches!(value, Value::Null | Value::Bool(false)),
            (Comparison::Equal(expected), value) => value == *expected,
            (Comparison::Order { bound, side, inclusive }, Value::Number(number)) => {
                number.partial_cmp(bound).is_some_and(|order| order == *side || *inclusive && order.is_eq())
            }
            (Comparison::Regex(regex), Value::Text(text)) => regex.is_match(&text),
            _ => false,
        };
        holds != self.negated
    }
}

impl<'a> Value<'a> {
    fn get(self, tree: &'a Tree, key: Key) -> Self {
        let node = |entry: Option<NodeId>| entry.map_or(Self::Null, Self::Node);
        match (self, key) {
            (Self::Node(id), Key::Name(name, field)) => match field.and_then(|field| tree.kind(id).field(field)) {
                Some(spec) if spec.is_list() => Self::List(tree.entries(id, spec.field)),
                Some(spec) => node(tree.optional(id, spec.field)),
                None => Self::property(tree, id, name),
            },
            (Self::List(entries), Key::Index(index)) => node(entries.get(index).copied().flatten()),
            (Self::List(entries), Key::Length) => Self::Number(entries.len() as f64),
            (Self::Text(text), Key::Length) => Self::Number(text.encode_utf16().count() as f64),
            _ => Self::Null,
        }
    }

    /// One of the node's [`properties`].
    pub fn property(tree: &'a Tree, id: NodeId, name: &str) -> Self {
        let spec = tree.kind(id).spec();
        let text = |text: &'a str| Self::Text(text.into());
        match (spec.leaf, name) {
            (_, "type") => text(tree.kind(id).name()),
            (Some(Leaf::Name), "name") => text(tree.name(id).as_str()),
            (Some(Leaf::Number), "value") => Self::Number(tree.number(id)),
            (Some(Leaf::String), "value") => Self::unescaped(tree.text(id)),
            (Some(Leaf::Source), "value") | (Some(Leaf::RegExp), "pattern") | (Some(Leaf::Template), "raw") => {
                text(tree.text(id))
            }
            (Some(Leaf::RegExp), "flags") => text(tree.texts(id).1.unwrap_or("")),
            (Some(Leaf::Template), "cooked") => tree.texts(id).1.map_or(Self::Null, Self::unescaped),
            _ if spec.choice.is_some_and(|choice| choice.name == name) => text(tree.choice(id)),
            _ => {
                let flag = spec.flags.iter().find(|flag| flag.name() == name);
                flag.map_or(Self::Null, |&flag| Self::Bool(tree.flag(id, flag)))
            }
        }
    }

    fn unescaped(escaped: &'a str) -> Self {
        if !escaped.contains('\\') {
            return Self::Text(escaped.into());
        }
        Self::Text(String::from_utf16_lossy(&string::unescape(escaped).collect::<Vec<_>>()).into())
    }
}

/// The names of what a kind carries besides its `type` and its fields.
pub(super) fn properties(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    let spec = kind.spec();
    let leaf: &[&str] = match spec.leaf {
        None => &[],
        Some(Leaf::Name) => &["name"],
        Some(Leaf::Number | Leaf::String | Leaf::Source) => &["value"],
        Some(Leaf::RegExp) => &["pattern", "flags"],
        Some(Leaf::Template) => &["raw", "cooked"],
    };
    leaf.iter().copied().chain(spec.choice.map(|choice| choice.name)).chain(spec.flags.iter().map(|flag| flag.name()))
}
