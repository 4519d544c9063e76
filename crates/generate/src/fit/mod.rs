//! Derives a configuration from samples, and measures how near its programs come to them.
//!
//! The generator follows a field's table in proportion. Tables that hold the samples' own counts therefore give
//! each (parent, field, child) triple about the share that it has in the samples.

mod measure;

use std::collections::BTreeMap;

use espalier_ast::schema::{FieldSpec, MAX_FIELDS};
use espalier_ast::{Field, Flag, Kind, NodeId, Tree};
use toml::{Table, Value};

pub use self::measure::{Closeness, closeness, node_mix};
use crate::config::keys::{COUNT, NONE, lengths};
use crate::config::read::DEPTHS;
use crate::config::{Config, ProgramSettings};

/// However large the samples are, programs stay quick to run.
const MAX_SIZE: usize = 5000;
/// About as many nodes as the generator gives one top-level statement.
const STATEMENT_SIZE: usize = 100;

/// A configuration that generates programs shaped like the samples. Kinds that they lack keep their settings, but no
/// table leads to them.
pub fn fit(samples: &[Tree]) -> Config {
    let mut census = Census::default();
    samples.iter().for_each(|tree| census.add_sample(tree));
    let default = ProgramSettings::default();
    let largest = samples.iter().map(|tree| tree.size(Tree::ROOT)).max().unwrap_or(0);
    let program = table([
        ("size", integer((2 * largest).clamp(default.size, MAX_SIZE))),
        ("depth", integer(census.depth.clamp(default.depth, *DEPTHS.end()))),
        ("idiom_share", integer(0)),
    ]);
    let nodes = census.kinds.iter().map(|(kind, counts)| (kind.name(), counts.settings(*kind)));
    let nodes = table(nodes.filter(|(_, settings)| !settings.is_empty()));
    Config::from_document(table([("program", program), ("nodes", nodes)])).expect("what samples hold can be configured")
}

#[derive(Default)]
struct Census {
    kinds: BTreeMap<Kind, KindCounts>,
    depth: usize,
}

/// What the nodes of one kind hold.
#[derive(Default)]
struct KindCounts {
    nodes: usize,
    flags: [usize; Flag::COUNT],
    choices: Tally,
    fields: [FieldCounts; MAX_FIELDS],
}

#[derive(Default)]
struct FieldCounts {
    children: Tally,
    lengths: Vec<usize>,
}

type Tally = BTreeMap<&'static str, usize>;

impl Census {
    /// Many samples are one large statement, such as a function that is called at once. The tables seldom lead into
    /// it, and a generated statement is smaller, so top-level blocks stand in for its bulk.
    fn add_sample(&mut self, tree: &Tree) {
        self.add(tree, Tree::ROOT, 0);
        let has_blocks = |id: &NodeId| tree.any(*id, &mut |id| tree.kind(id) == Kind::BlockStatement);
        let wrappers = tree.list(Tree::ROOT, Field::Body).filter(has_blocks);
        let blocks: usize = wrappers.map(|id| tree.size(id) / STATEMENT_SIZE).sum();
        let slot = Kind::Program.slot(Field::Body).expect("a program has a body");
        let FieldCounts { children, lengths } = &mut self.kinds.entry(Kind::Program).or_default().fields[slot];
        if blocks > 0 {
            *children.entry(Kind::BlockStatement.name()).or_default() += blocks;
        }
        let length = lengths.last_mut().expect("the sample was just counted");
        *length = ((*length + blocks) * MAX_SIZE).div_ceil(tree.size(Tree::ROOT).max(MAX_SIZE));
    }

    fn add(&mut self, tree: &Tree, id: NodeId, depth: usize) {
        self.depth = self.depth.max(depth);
        self.kinds.entry(tree.kind(id)).or_default().add(tree, id);
        tree.children(id).for_each(|(_, child)| self.add(tree, child, depth + 1));
    }
}

impl KindCounts {
    fn add(&mut self, tree: &Tree, id: NodeId) {
        let spec = tree.kind(id).spec();
        self.nodes += 1;
        spec.flags.iter().for_each(|&flag| self.flags[flag as usize] += usize::from(tree.flag(id, flag)));
        *self.choices.entry(tree.choice(id)).or_default() += 1;
        for (counts, spec) in self.fields.iter_mut().zip(spec.fields) {
            let entries = tree.entries(id, spec.field);
            counts.lengths.push(entries.len());
            for entry in entries {
                *counts.children.entry(entry.map_or(NONE, |child| tree.kind(child).name())).or_default() += 1;
            }
        }
    }

    fn settings(&self, kind: Kind) -> Table {
        let spec = kind.spec();
        let flags = spec.flags.iter().map(|&flag| (flag.name(), probability(self.flags[flag as usize], self.nodes)));
        let choice = spec.choice.map(|choice| (choice.name, weights(&self.choices).into()));
        let fields =
            self.fields.iter().zip(spec.fields).map(|(counts, spec)| (spec.field.name(), counts.settings(spec)));
        let fields =
            fields.filter(|(_, settings)| !settings.is_empty()).map(|(name, settings)| (name, settings.into()));
        table(flags.chain(choice).chain(fields))
    }
}

impl FieldCounts {
    fn settings(&self, spec: &FieldSpec) -> Table {
        let has_choice = spec.allows_none() || spec.accepts.iter().nth(1).is_some();
        let mut settings = if has_choice { weights(&self.children) } else { Table::new() };
        // A template's `quasis` follow from its `expressions`.
        if spec.is_list() && spec.field != Field::Quasis {
            settings.extend(self.count(spec).map(|count| (COUNT.to_owned(), count)));
        }
        settings
    }

    /// The widest range within the samples' lengths whose middle is their mean. Lengths are drawn evenly, so the full
    /// range of a few long lists among many short ones would make programs grow without end.
    fn count(&self, spec: &FieldSpec) -> Option<Value> {
        let (least, most) = (*self.lengths.iter().min()?, *self.lengths.iter().max()?);
        let twice_mean = (2.0 * self.lengths.iter().sum::<usize>() as f64 / self.lengths.len() as f64).round() as usize;
        if twice_mean == 0 && most > 0 && matches!(spec.field, Field::Directives | Field::Attributes) {
            // No range is as sparse as the default for these.
            return None;
        }
        let max = (twice_mean - least).clamp(most.min(1), most);
        let ends = [twice_mean.saturating_sub(max), max].map(|end| integer(end.min(*lengths(spec).end())));
        Some(if ends[0] == ends[1] { ends[0].clone() } else { ends.to_vec().into() })
    }
}

fn weights(tally: &Tally) -> Table {
    table(tally.iter().map(|(name, count)| (*name, integer(*count))))
}

/// To three places, but never rounded to a guarantee.
fn probability(count: usize, total: usize) -> Value {
    if count == 0 || count == total {
        return (count > 0).into();
    }
    ((1000.0 * count as f64 / total as f64).round().clamp(1.0, 999.0) / 1000.0).into()
}

fn integer(number: usize) -> Value {
    (number as i64).into()
}

fn table(entries: impl IntoIterator<Item = (&'static str, impl Into<Value>)>) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}
