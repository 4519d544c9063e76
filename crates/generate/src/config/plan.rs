//! Mutation plans: rules that are bound to the places of one sample.

use std::sync::Arc;

use espalier_ast::spelling::{quoted, unknown};
use espalier_ast::{NodeId, Path, Selector, Tree, named_enum};
use toml::{Table, Value};

use super::document::backed_by_document;
use super::entry::{Entry, Read, Record};
use super::read::read_weights;
use super::read_nodes::read_nodes;
use super::{ConfigError, Nodes};
use crate::mutate::Mutator;
use crate::weights::Weights;

/// How variants of one sample are made. The default plan has no rules, and leaves everything to the configuration.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub rules: Vec<PlanRule>,
    /// Regions of the engine, such as `function:GLOB`. Variants that still reach them all are preferred.
    pub targets: Arc<[String]>,
}

/// What holds for the nodes at one place, and for what is below them.
#[derive(Clone, Debug)]
pub struct PlanRule {
    pub place: Anchor,
    pub lock: Option<Lock>,
    /// How often the place is picked, as a factor.
    pub weight: Option<f32>,
    pub nodes: Nodes,
    /// The whole list of mutators for the place.
    pub mutators: Option<Weights<Mutator>>,
    /// The rule as it was first written. Descendants share it, and differ in `place` alone.
    document: Arc<Table>,
}

/// How a rule names its nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    At(Path),
    Match(Selector),
}

named_enum! {
    /// What no mutation may change.
    pub enum Lock {
        /// The node and everything below it.
        Subtree = "subtree",
        /// The node's kind and properties. Its children may change.
        Node = "node",
    }
}

backed_by_document!(Plan);

impl Plan {
    /// Whether it says nothing, as the default one.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.targets.is_empty()
    }

    /// Refuses a rule that matches nothing in the sample.
    pub fn check(&self, sample: &Tree) -> Result<(), ConfigError> {
        for (index, rule) in self.rules.iter().enumerate() {
            let (key, reason) = match &rule.place {
                Anchor::At(path) => ("at", path.resolve(sample).err().map(|error| error.to_string())),
                Anchor::Match(selector) => {
                    let reason = || format!("{} matches nothing in the sample", quoted(&selector.to_string()));
                    ("match", selector.find(sample).is_empty().then(reason))
                }
            };
            reason.map_or(Ok(()), |reason| Err(ConfigError::new(format!("rule[{index}].{key}"), reason)))?;
        }
        Ok(())
    }

    /// The plan with each `at` path moved. A rule whose node is gone is dropped.
    #[must_use]
    pub fn with_paths(&self, mut moved: impl FnMut(&Path) -> Option<Path>) -> Self {
        let rules = self.rules.iter().filter_map(|rule| match &rule.place {
            Anchor::At(path) => Some(PlanRule { place: Anchor::At(moved(path)?), ..rule.clone() }),
            Anchor::Match(_) => Some(rule.clone()),
        });
        Self { rules: rules.collect(), targets: self.targets.clone() }
    }

    fn from_document(document: Table) -> Read<Self> {
        let mut record = Record::new(String::new(), &document);
        let rules = record.or_default("rule", |rules| rules.list(read_rule))?;
        let targets = record.or_default("targets", |targets| targets.list(|target| target.line()))?;
        record.finish(Self { rules, targets: targets.into() })
    }

    fn document(&self) -> Table {
        let rules = self.rules.iter().map(|rule| {
            let mut document = Table::clone(&rule.document);
            if let Anchor::At(path) = &rule.place {
                document.insert("at".to_owned(), path.to_string().into());
            }
            Value::Table(document)
        });
        let mut document = Table::from_iter([("rule".to_owned(), Value::Array(rules.collect()))]);
        if !self.targets.is_empty() {
            document.insert("targets".to_owned(), self.targets.to_vec().into());
        }
        document
    }
}

impl Anchor {
    /// The nodes that it names.
    pub fn find(&self, tree: &Tree) -> Vec<NodeId> {
        match self {
            Self::At(path) => path.resolve(tree).into_iter().collect(),
            Self::Match(selector) => selector.find(tree),
        }
    }
}

fn read_rule(entry: Entry) -> Read<PlanRule> {
    let mut record = entry.record()?;
    let anchors = (record.get("at", Entry::parsed)?, record.get("match", Entry::parsed)?);
    let lock = record.get("lock", read_lock)?;
    let weight = record.get("weight", Entry::weight)?;
    let nodes = record.or_default("nodes", read_nodes)?;
    let mutators = record
        .get("mutators", |entry| read_weights(entry, "mutator", entry.rows()?, |_, weight| weight.unwrap_or(0.0)))?;
    let place = match record.finish(anchors)? {
        (Some(path), None) => Anchor::At(path),
        (None, Some(selector)) => Anchor::Match(selector),
        _ => return Err(entry.error("a rule needs either a path in `at` or a selector in `match`")),
    };
    Ok(PlanRule { place, lock, weight, nodes, mutators, document: Arc::new(entry.table()?.clone()) })
}

fn read_lock(entry: &Entry) -> Read<Lock> {
    let name = entry.value.as_str().ok_or_else(|| entry.expected(r#""subtree" or "node""#))?;
    Lock::from_name(name).ok_or_else(|| entry.error(unknown("lock", name, Lock::ALL.iter().map(|lock| lock.name()))))
}
