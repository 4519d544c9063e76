//! A few hundred bytes for each tree, by which a search passes over most trees without parsing them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::attribute::{Attribute, Comparison, Key, Value, properties};
use super::{Chain, Relation, Step, Test};
use crate::{Field, Kind, KindSet, Tree};

/// A choice among more features than this rules out too few trees to be worth its time.
const MAX_CHOICES: usize = 32;
/// The hashes below this are kept for kinds, so that a summary tells exactly which kinds a tree has.
const KIND_FEATURES: u16 = 1 << 13;
/// Any under which no two kinds share a hash.
const KIND_SEED: u64 = 1;

/// The hash of something that a tree contains. It is made from names, so it outlives changes to the schema's order.
type Feature = [u8; 2];

/// The sorted hashes of a tree's kinds, its (parent, field, child) triples and its properties' values.
pub fn summarize(tree: &Tree) -> Vec<u8> {
    let mut features = Vec::new();
    let mut add_node = |id, triple: Option<Feature>| {
        features.extend(triple.into_iter().chain([kind_feature(tree.kind(id))]));
        let values = properties(tree.kind(id)).map(|name| (name, Value::property(tree, id, name)));
        features.extend(values.filter_map(|(name, value)| property_feature(name, &value)));
    };
    add_node(Tree::ROOT, None);
    tree.walk(Tree::ROOT, &mut |place, id| {
        add_node(id, Some(triple_feature((tree.kind(place.parent), place.field, tree.kind(id)))));
    });
    features.sort_unstable();
    features.dedup();
    features.into_flattened()
}

/// What a tree must contain for a selector to match in it.
#[derive(Clone, Debug)]
pub struct Filter {
    need: Need,
    is_exact: bool,
}

#[derive(Clone, Debug)]
enum Need {
    Feature(Feature),
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Filter {
    pub(super) fn new(chains: &[Chain]) -> Self {
        let is_bare =
            |step: &Step| step.fields.is_empty() && step.tests.is_empty() && step.kinds.iter().count() <= MAX_CHOICES;
        let is_exact = chains
            .iter()
            .all(|chain| matches!(&chain[..], [step] if is_bare(step) && step.relation == Relation::Descendant));
        Self { need: Need::of_chains(chains), is_exact }
    }

    /// Whether every tree that it admits has a match, as for a selector that only names kinds.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// False only if the tree with this summary has no match.
    pub fn admits(&self, summary: &[u8]) -> bool {
        self.need.is_met(summary.as_chunks().0)
    }
}

impl Need {
    fn is_met(&self, features: &[Feature]) -> bool {
        match self {
            Self::Feature(feature) => features.binary_search(feature).is_ok(),
            Self::All(needs) => needs.iter().all(|need| need.is_met(features)),
            Self::Any(needs) => needs.iter().any(|need| need.is_met(features)),
        }
    }

    fn of_chains(chains: &[Chain]) -> Self {
        Self::Any(chains.iter().map(|chain| Self::of_chain(chain)).collect())
    }

    fn of_chain(chain: &[Step]) -> Self {
        let mut needs = Vec::new();
        let mut previous = KindSet::ALL;
        for step in chain {
            needs.extend(step.tests.iter().filter_map(|test| match test {
                Test::Attribute(attribute) => attribute_feature(attribute).map(Self::Feature),
                Test::Is(chains) | Test::Has(chains) => Some(Self::of_chains(chains)),
                Test::Not(_) | Test::FromStart(_) | Test::FromEnd(_) => None,
            }));
            needs.extend(Self::one_of(step.kinds.iter().map(kind_feature)));
            if step.relation == Relation::Child || !step.fields.is_empty() {
                let parents = if step.relation == Relation::Child { previous } else { KindSet::ALL };
                needs.extend(Self::one_of(step.triples(parents).map(triple_feature)));
            }
            previous = step.kinds;
        }
        Self::All(needs)
    }

    fn one_of(features: impl Iterator<Item = Feature>) -> Option<Self> {
        let needs: Vec<_> = features.take(MAX_CHOICES + 1).map(Self::Feature).collect();
        (needs.len() <= MAX_CHOICES).then_some(Self::Any(needs))
    }
}

fn attribute_feature(attribute: &Attribute) -> Option<Feature> {
    match (attribute.path.last()?, &attribute.comparison) {
        _ if attribute.negated => None,
        (Key::Name("type", _), Comparison::Equal(Value::Text(name))) => Kind::from_name(name).map(kind_feature),
        (Key::Name(name, _), Comparison::Equal(value)) => property_feature(name, value),
        (Key::Name(name, None), Comparison::Present) if crate::Flag::from_name(name).is_some() => {
            property_feature(name, &Value::Bool(true))
        }
        _ => None,
    }
}

fn kind_feature(kind: Kind) -> Feature {
    (xxh3_64_with_seed(kind.name().as_bytes(), KIND_SEED) as u16 % KIND_FEATURES).to_le_bytes()
}

fn triple_feature((parent, field, child): (Kind, Field, Kind)) -> Feature {
    hash(&[parent.name(), field.name(), child.name()].map(str::as_bytes))
}

fn property_feature(name: &str, value: &Value) -> Option<Feature> {
    let name = name.as_bytes();
    match value {
        Value::Bool(true) => Some(hash(&[name])),
        Value::Number(number) => Some(hash(&[name, &number.abs().to_le_bytes()])),
        Value::Text(text) => Some(hash(&[name, text.as_bytes()])),
        _ => None,
    }
}

fn hash(parts: &[&[u8]]) -> Feature {
    let hash = parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part, seed));
    (KIND_FEATURES + (hash % u64::from(u16::MAX - KIND_FEATURES)) as u16).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_kinds_share_a_feature() {
        let features: std::collections::BTreeSet<_> = KindSet::ALL.iter().map(kind_feature).collect();
        assert_eq!(features.len(), KindSet::ALL.iter().count());
    }
}
