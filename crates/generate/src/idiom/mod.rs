//! Idioms: JavaScript with holes, for patterns that drawing node by node would hardly ever give.
//!
//! A file's top-level labelled statements are its idioms. A file without any is one idiom.

mod hole;

use std::collections::BTreeMap;

use espalier_ast::spelling::unknown;
use espalier_ast::{Field, Kind, NodeId, Tree};
use rustc_hash::FxHashMap;
use wildmatch::WildMatch;

pub use hole::Hole;

use crate::ConfigError;
use crate::config::Factors;
use crate::knowledge::{Type, Types, Want};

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
    "values"
];

#[derive(Debug)]
pub struct IdiomFile {
    pub tree: Tree,
    pub holes: FxHashMap<NodeId, Hole>,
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

/// The wants that a value idiom serves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandsFor {
    /// Anything that is converted to a primitive.
    Convertible,
    /// Anything whose properties are read, or which is called.
    Object,
    Iterable,
    Function,
    Constructor,
    Type(Type),
}

impl StandsFor {
    pub fn serves(self, want: Want, breaks: bool, types: &Types) -> bool {
        use Want::*;
        match (self, want) {
            (_, Any) if breaks => true,
            (Self::Convertible, _) => {
                matches!(want, Numeric | Integer(..) | Textual | Key)
                    || breaks && matches!(want, Text(_) | Word(_) | Want::BIGINT | Want::NUMBER | Want::STRING)
            }
            (Self::Object, Type(of)) => of == crate::knowledge::Type::OBJECT || breaks && of.is_object(),
            (Self::Object, _) => {
                matches!(want, Record(_) | Dictionary(_) | List(_) | Tuple(_) | Callback(_) | Constructor | Fresh)
                    || breaks && matches!(want, Iterable(_))
            }
            (Self::Iterable, _) => matches!(want, Iterable(_) | Fresh),
            (Self::Function, _) => matches!(want, Callback(_) | Fresh),
            (Self::Constructor, _) => matches!(want, Constructor | Fresh),
            (Self::Type(gives), Type(of)) => types.is(gives, of),
            (Self::Type(gives), Textual) => gives == crate::knowledge::Type::STRING,
            (Self::Type(_), _) => want == Fresh,
        }
    }

    /// What `$wanted` is where the place asks for nothing in particular.
    pub fn usual_want(self) -> Want {
        match self {
            Self::Convertible => Want::Numeric,
            Self::Object => Want::OBJECT,
            Self::Iterable => Want::ITERABLE,
            Self::Function => Want::FUNCTION,
            Self::Constructor => Want::Constructor,
            Self::Type(of) => Want::of(of),
        }
    }
}

#[derive(Debug, Default)]
pub struct Idioms {
    pub files: Vec<IdiomFile>,
    pub all: Vec<Idiom>,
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
        Ok(idioms)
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
        self.files.push(IdiomFile { tree, holes });
        Ok(())
    }
}
