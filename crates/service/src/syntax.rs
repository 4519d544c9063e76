//! A program as Espalier understands it. These need no workspace.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::iter::successors;

use espalier_ast::{NodeId, Path, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Error, Result, Source};

/// How much of a node's code stands beside its path.
const EXCERPT_CHARS: usize = 60;
/// Of a subtree. The code of each listed node is printed whole, so every level costs as much as the program.
const MAX_LEVELS: usize = 20;
const MAX_LISTED: usize = 2000;

#[derive(Debug, Serialize, Deserialize)]
pub struct SyntaxRequest {
    pub source: Source,
    /// Without one, a script is tried and then a module.
    pub source_type: Option<SourceType>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceType {
    Script,
    Module,
}

impl SyntaxRequest {
    fn parse(&self) -> Result<Tree> {
        self.source.parse(self.source_type.map(|source_type| match source_type {
            SourceType::Script => espalier_ast::SourceType::Script,
            SourceType::Module => espalier_ast::SourceType::Module,
        }))
    }
}

/// Babel's `Program` node. It stays text, because its strings may hold lone surrogates.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ast(#[schemars(with = "serde_json::Map<String, serde_json::Value>")] pub Box<RawValue>);

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Printed {
    pub source: String,
}

/// A node, by the path that a plan gives in `at`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub path: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The beginning of its code, on one line.
    pub excerpt: String,
}

pub struct Subtree {
    /// Of each kind of node in it, listed or not, the commonest first.
    pub counts: Vec<(&'static str, usize)>,
    pub places: Vec<Place>,
}

pub fn ast(request: &SyntaxRequest) -> Result<Ast> {
    let json = espalier_ast::to_json(&request.parse()?);
    Ok(Ast(RawValue::from_string(json).expect("a tree is written as valid JSON")))
}

pub fn print(request: &SyntaxRequest) -> Result<Printed> {
    Ok(Printed { source: espalier_ast::print(&request.parse()?) })
}

/// Every node, each before its children.
pub fn paths(request: &SyntaxRequest) -> Result<Vec<Place>> {
    Ok(places_of(&request.parse()?, |_| true))
}

/// The node at a path and what is below it. Nodes are listed level by level, as deep as is asked and the limits allow.
pub fn subtree(source: &Source, path: &str, depth: usize) -> Result<Subtree> {
    let tree = source.parse(None)?;
    let root = path.parse::<Path>().and_then(|path| path.resolve(&tree));
    let root = root.map_err(|cause| Error::Invalid(format!("the path {cause}")))?;
    let mut counts = BTreeMap::from([(tree.kind(root).name(), 1)]);
    tree.walk(root, &mut |_, node| *counts.entry(tree.kind(node).name()).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));

    let below = |level: &Vec<NodeId>| Some(level.iter().flat_map(|&it| tree.children(it)).map(|it| it.1).collect());
    let levels = successors(Some(vec![root]), below).take(depth.min(MAX_LEVELS) + 1);
    let listed: HashSet<_> = levels.flatten().take(MAX_LISTED).collect();
    Ok(Subtree { counts, places: places_of(&tree, |node| listed.contains(&node)) })
}

pub(crate) fn places_of(tree: &Tree, wanted: impl Fn(NodeId) -> bool) -> Vec<Place> {
    let mut places = Vec::new();
    Path::walk(tree, &mut |path, node| {
        if wanted(node) {
            let excerpt = excerpt(&espalier_ast::print_node(tree, node));
            places.push(Place { path: path.to_string(), kind: tree.kind(node).name().to_owned(), excerpt });
        }
    });
    places
}

fn excerpt(code: &str) -> String {
    let mut line = code.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let beginning: String = line.by_ref().take(EXCERPT_CHARS).collect();
    if line.next().is_some() { beginning + "…" } else { beginning }
}
