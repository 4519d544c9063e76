//! The tree patterns that many samples have, and few programs of the default configuration.

use std::collections::HashSet;
use std::fmt;

use espalier_ast::schema::groups::{CLASS, CLASS_FIELD, FUNCTION, LOOP, MEMBER, PATTERN};
use espalier_ast::{Field, Flag, Kind, KindSet, NodeId, Selector, Tree};
use espalier_generate::description::{EngineDescription, Key};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_PATTERNS: usize = 12;
/// How many of the best candidates are matched against the samples, to find those that repeat another.
const MAX_CANDIDATES: usize = 200;
/// How many times as common a pattern must be in the samples as in default programs: of their size, and of any.
const LEAST_RATIO: f64 = 3.0;
const LEAST_PLAIN_RATIO: f64 = 1.5;
/// Of two patterns that tell as much, the one that names a single node wins.
const CONTEXT_DISCOUNT: f64 = 0.8;

/// Which built-in is called tells more than syntax that is as rare.
const BUILTIN_BONUS: f64 = 2.0;

/// Where these stand is a matter of style.
const FILLERS: KindSet = KindSet::of(&[
    Kind::Identifier,
    Kind::StringLiteral,
    Kind::NumericLiteral,
    Kind::BooleanLiteral,
    Kind::NullLiteral,
    Kind::TemplateElement,
    Kind::ExpressionStatement,
    Kind::BlockStatement,
    Kind::ClassBody,
    Kind::VariableDeclaration,
    Kind::VariableDeclarator,
]);

/// Kinds that change what the code inside them means, however deep it lies.
const ENCLOSURES: [(&str, KindSet); 9] = [
    ("Function", FUNCTION),
    ("Class", CLASS),
    ("ClassField", CLASS_FIELD),
    ("Loop", LOOP),
    ("Pattern", PATTERN),
    ("StaticBlock", KindSet::of(&[Kind::StaticBlock])),
    ("SwitchStatement", KindSet::of(&[Kind::SwitchStatement])),
    ("TryStatement", KindSet::of(&[Kind::TryStatement])),
    ("WithStatement", KindSet::of(&[Kind::WithStatement])),
];

/// Each figure is the share of programs that have a match, from 0 to 1.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pattern {
    pub selector: String,
    pub in_samples: f64,
    pub by_default: f64,
    pub with_preset: f64,
}

/// Something that can be said of one node. It is displayed as a selector.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Feature {
    context: Context,
    kind: Kind,
    detail: Detail,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Context {
    Anywhere,
    Parent(Kind, Field),
    /// Below the node in this field of one of the [`ENCLOSURES`].
    Within(&'static str, Field),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Detail {
    None,
    Flag(Flag),
    /// An attribute and its value.
    Equal(&'static str, &'static str),
}

pub(super) fn distinctive(
    samples: &[Tree],
    by_default: &[Tree],
    with_preset: &[Tree],
    engine: &EngineDescription,
) -> Vec<Pattern> {
    let keys = engine.builtins.iter().filter_map(|it| if let Key::Name(key) = &it.key { Some(&**key) } else { None });
    let builtins: HashSet<_> = keys.collect();
    let usual = Census::of(by_default, &builtins);
    let least_support = if samples.len() > 3 { 2 } else { 1 };
    let relative_size = median_size(samples) / median_size(by_default);
    let score = |(feature, support): (Feature, Support)| {
        let usual = usual.get(&feature).map_or(0, |support| support.programs);
        let (ours, theirs) = (share(support.programs, samples), share(usual, by_default));
        // A short program has fewer chances, so this is the share among default programs of the samples' size.
        let expected = 1.0 - (1.0 - theirs).powf(relative_size);
        let discount = if feature.context == Context::Anywhere { 1.0 } else { CONTEXT_DISCOUNT };
        let bonus = if feature.kind.slot(Field::Callee).is_some() && matches!(feature.detail, Detail::Equal(..)) {
            BUILTIN_BONUS
        } else {
            1.0
        };
        // The samples' term of the Kullback-Leibler divergence, smoothed.
        let score = discount * bonus * ours * ((ours + 0.01) / (expected + 0.01)).ln();
        let stands_out = ours >= LEAST_PLAIN_RATIO * theirs && ours >= LEAST_RATIO * expected;
        (stands_out && support.programs >= least_support).then_some((score, feature, ours, theirs))
    };
    let mut candidates: Vec<_> = Census::of(samples, &builtins).into_iter().filter_map(score).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

    let mut explained = HashSet::new();
    let pattern = |(_, feature, in_samples, by_default): (f64, Feature, f64, f64)| {
        let selector: Selector = feature.to_string().parse().ok()?;
        explains_more(&selector, samples, &mut explained).then(|| {
            let matching = with_preset.iter().filter(|tree| !selector.find(tree).is_empty()).count();
            Pattern {
                selector: selector.to_string(),
                in_samples,
                by_default,
                with_preset: share(matching, with_preset),
            }
        })
    };
    candidates.into_iter().take(MAX_CANDIDATES).filter_map(pattern).take(MAX_PATTERNS).collect()
}

fn median_size(programs: &[Tree]) -> f64 {
    let mut sizes: Vec<_> = programs.iter().map(|tree| tree.size(Tree::ROOT)).collect();
    *sizes.select_nth_unstable(programs.len() / 2).1 as f64
}

fn share(count: usize, programs: &[Tree]) -> f64 {
    count as f64 / programs.len() as f64
}

/// Whether most matches are other nodes than earlier patterns' matches and their children. If so, they join those.
fn explains_more(selector: &Selector, samples: &[Tree], explained: &mut HashSet<(usize, NodeId)>) -> bool {
    let in_sample = |(index, tree)| selector.find(tree).into_iter().map(move |node| (index, node));
    let matches: Vec<_> = samples.iter().enumerate().flat_map(in_sample).collect();
    let is_new = 2 * matches.iter().filter(|place| explained.contains(place)).count() < matches.len();
    for (index, node) in matches.into_iter().filter(|_| is_new) {
        explained.insert((index, node));
        explained.extend(samples[index].children(node).map(|(_, child)| (index, child)));
    }
    is_new
}

/// The attribute that holds the name of what a call calls, and that name.
pub(super) fn called(tree: &Tree, node: NodeId) -> Option<(&'static str, &'static str)> {
    tree.kind(node).slot(Field::Callee)?;
    let callee = tree.child(node, Field::Callee);
    let (attribute, named) = match tree.kind(callee) {
        kind if kind.is(MEMBER) && !tree.flag(callee, Flag::Computed) => {
            ("callee.property.name", tree.child(callee, Field::Property))
        }
        _ => ("callee.name", callee),
    };
    let has_name = matches!(tree.kind(named), Kind::Identifier | Kind::V8IntrinsicIdentifier);
    has_name.then(|| (attribute, tree.name(named).as_str()))
}

#[derive(Default)]
struct Support {
    programs: usize,
    /// The number of the last one, from 1.
    latest: usize,
}

/// Counts the programs that have each feature.
struct Census<'a> {
    /// Other names belong to one sample or to its test harness, and say nothing about the engine.
    builtins: &'a HashSet<&'a str>,
    features: FxHashMap<Feature, Support>,
    program: usize,
    enclosures: Vec<Context>,
}

impl<'a> Census<'a> {
    fn of(programs: &[Tree], builtins: &'a HashSet<&'a str>) -> FxHashMap<Feature, Support> {
        let mut census = Self { builtins, features: FxHashMap::default(), program: 0, enclosures: Vec::new() };
        for tree in programs {
            census.program += 1;
            census.visit_children(tree, Tree::ROOT);
        }
        census.features
    }

    fn visit_children(&mut self, tree: &Tree, parent: NodeId) {
        let enclosure = ENCLOSURES.iter().find(|(_, kinds)| kinds.contains(tree.kind(parent)));
        for (place, node) in tree.children(parent) {
            // That an expression is a statement says nothing about it.
            let is_statement = tree.kind(parent) == Kind::ExpressionStatement;
            self.count(
                tree,
                node,
                if is_statement { Context::Anywhere } else { Context::Parent(tree.kind(parent), place.field) },
            );
            let outer = self.enclosures.len();
            let within = enclosure.map(|(name, _)| Context::Within(name, place.field));
            self.enclosures.extend(within.filter(|within| !self.enclosures.contains(within)));
            self.visit_children(tree, node);
            self.enclosures.truncate(outer);
        }
    }

    fn count(&mut self, tree: &Tree, node: NodeId, parent: Context) {
        let kind = tree.kind(node);
        if kind.is(FILLERS) {
            return;
        }
        let flags = kind.spec().flags.iter().filter(|&&flag| tree.flag(node, flag)).map(|&flag| Detail::Flag(flag));
        let choice = kind.spec().choice.map(|choice| (choice.name, tree.choice(node)));
        let is_native = || tree.kind(tree.child(node, Field::Callee)) == Kind::V8IntrinsicIdentifier;
        let call = called(tree, node).filter(|(_, name)| self.builtins.contains(name) || is_native());
        let attributes = choice.into_iter().chain(call).map(|(attribute, value)| Detail::Equal(attribute, value));
        for detail in flags.chain(attributes).chain([Detail::None]) {
            for &context in self.enclosures.iter().chain(&[Context::Anywhere, parent]) {
                let support = self.features.entry(Feature { context, kind, detail }).or_default();
                support.programs += usize::from(support.latest != self.program);
                support.latest = self.program;
            }
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = self.kind;
        match self.context {
            Context::Anywhere => write!(formatter, "{kind}"),
            Context::Parent(parent, field) => write!(formatter, "{parent} > {kind}.{field}"),
            Context::Within(enclosure, field) => write!(formatter, "{enclosure} > .{field} {kind}"),
        }?;
        match self.detail {
            Detail::None => Ok(()),
            Detail::Flag(flag) => write!(formatter, "[{flag}]"),
            Detail::Equal(attribute, value) => write!(formatter, "[{attribute}=\"{value}\"]"),
        }
    }
}
