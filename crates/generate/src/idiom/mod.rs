//! Idioms: JavaScript with holes, for patterns that drawing node by node would hardly ever give.
//!
//! A file's top-level labelled statements are its idioms. A file without any is one idiom.

mod demand;
mod hole;

use std::collections::BTreeMap;

use espalier_ast::spelling::unknown;
use espalier_ast::{Field, Kind, Name, NodeId, Role, Tree};
use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

use demand::Demand;
pub use demand::StandsFor;
pub use hole::Hole;

use crate::ConfigError;
use crate::config::Factors;
use crate::knowledge::{Types, Want};
use crate::weights::Pool;

macro_rules! embed {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../idioms/", $name, ".js")))),+] };
}

const BUILT_IN: &[(&str, &str)] = &embed![
    "arrays",
    "async",
    "buffers",
    "classes",
    "collections",
    "control",
    "iterators",
    "jit",
    "numbers",
    "objects",
    "proxies",
    "regexp",
    "scopes",
    "strings",
    "values",
    "wasm"
];

#[derive(Debug)]
pub struct IdiomFile {
    pub tree: Tree,
    /// By the index of the node that each replaces.
    pub holes: Vec<Option<Hole>>,
    /// Every name that the file declares.
    pub declared: FxHashSet<Name>,
}

#[derive(Debug)]
pub struct Idiom {
    pub name: String,
    pub file: usize,
    pub weight: f32,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Statements(Vec<NodeId>),
    /// An expression that stands in for a wanted value. One that `breaks` is meant to make its user throw.
    Value {
        expression: NodeId,
        stands_for: StandsFor,
        breaks: bool,
    },
}

#[derive(Debug, Default)]
pub struct Idioms {
    pub files: Vec<IdiomFile>,
    pub all: Vec<Idiom>,
    pub statements: Pool,
    /// By a demand's index: the values that meet it, and those that break it.
    values: Vec<[Pool; 2]>,
    /// Also of those that this engine cannot have.
    names: Vec<String>,
}

impl Idioms {
    /// The built-in idioms and the user's.
    pub fn load(own: &BTreeMap<String, String>, factors: &Factors, types: &Types) -> Result<Self, ConfigError> {
        let mut idioms = Self::default();
        let own = own.iter().map(|(name, source)| (name.as_str(), source.as_str()));
        for (name, source) in BUILT_IN.iter().copied().chain(own) {
            idioms
                .add_file(name, source, types)
                .map_err(|reason| ConfigError { place: format!("idiom_files.{name}"), reason })?;
        }
        if let Some(pattern) =
            factors.0.keys().find(|pattern| !idioms.names.iter().any(|name| WildMatch::new(pattern).matches(name)))
        {
            return Err(ConfigError::new("idioms", unknown("idiom", pattern, idioms.names.iter().map(String::as_str))));
        }
        idioms.all.iter_mut().for_each(|idiom| idiom.weight *= factors.of(&idiom.name));
        idioms.statements = idioms.pool(|body| matches!(body, Body::Statements(_)));
        let pool = |demand, should_break| {
            idioms.pool(|body| matches!(*body, Body::Value { stands_for, breaks, .. } if breaks == should_break && stands_for.serves(demand, breaks, types)))
        };
        idioms.values = Demand::all(types).map(|demand| [pool(demand, false), pool(demand, true)]).collect();
        Ok(idioms)
    }

    /// The idioms that can stand in for a wanted value, or else break its user.
    pub fn values(&self, want: Want, breaks: bool) -> &Pool {
        &self.values[Demand::of(want).index()][usize::from(breaks)]
    }

    fn pool(&self, fits: impl Fn(&Body) -> bool) -> Pool {
        let mut pool = Pool::default();
        self.all
            .iter()
            .zip(0..)
            .filter(|(idiom, _)| fits(&idiom.body))
            .for_each(|(idiom, index)| pool.add(index, idiom.weight));
        pool
    }

    fn add_file(&mut self, file_name: &str, source: &str, types: &Types) -> Result<(), String> {
        let tree = espalier_ast::parse(source, None).map_err(|error| error.to_string())?;
        let holes = hole::find_all(&tree, types)?;
        let top: Vec<NodeId> = tree.list(Tree::ROOT, Field::Body).collect();
        let is_idiom = |node: &NodeId| tree.kind(*node) == Kind::LabeledStatement && !holes.contains_key(node);
        let named = |node: &NodeId| {
            let (label, body) = (tree.name(tree.child(*node, Field::Label)), tree.child(*node, Field::Body));
            let statements = if tree.kind(body) == Kind::BlockStatement {
                tree.list(body, Field::Body).collect()
            } else {
                vec![body]
            };
            (format!("{file_name}/{label}"), statements)
        };
        let idioms =
            if top.iter().all(is_idiom) { top.iter().map(named).collect() } else { vec![(file_name.to_owned(), top)] };
        for (name, mut statements) in idioms {
            self.names.push(name.clone());
            let hole_of = |statement: &NodeId| holes.get(statement).copied();
            let mut weight = 1.0;
            if let Some(Hole::Weight(stated)) = statements.first().and_then(hole_of) {
                weight = stated;
                statements.remove(0);
            }
            let body = match statements.first().and_then(hole_of) {
                // The engine has no such class.
                Some(Hole::Gives { stands_for: None, .. }) => continue,
                Some(Hole::Gives { expression, stands_for: Some(stands_for), breaks }) => {
                    Body::Value { expression, stands_for, breaks }
                }
                _ => Body::Statements(statements),
            };
            self.all.push(Idiom { name, file: self.files.len(), weight, body });
        }
        let mut file = IdiomFile { holes: vec![None; tree.capacity()], declared: FxHashSet::default(), tree };
        holes.into_iter().for_each(|(node, hole)| file.holes[node.index()] = Some(hole));
        file.tree.variables(Tree::ROOT, Role::Value, &mut |id, role| {
            file.declared.extend((role == Role::Binding).then(|| file.tree.name(id)))
        });
        self.files.push(file);
        Ok(())
    }
}
