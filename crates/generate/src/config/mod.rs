//! What a user says about generation and execution. Whatever is left out keeps its default.

mod document;
mod edit;
mod entry;
mod json_schema;
pub(crate) mod keys;
mod nodes;
mod plan;
mod presets;
pub(crate) mod read;
mod read_nodes;
mod spelled_out;
mod triage;

use std::collections::BTreeMap;
use std::time::Duration;

use espalier_ast::Selector;

pub use document::MAX_TEXT_BYTES;
pub use edit::Change;
pub(crate) use nodes::overlaid;
pub use nodes::{Count, FieldSettings, Literal, NodeSettings, Nodes, Part};
pub use plan::{Anchor, Lock, Plan, PlanRule};
pub use triage::TriageRules;

use crate::mutate::Mutator;
use crate::text::{NumberKind, RegExpPart, TextKind};
use crate::wasm::WasmPart;
use crate::weights::Weights;

/// A campaign's configuration.
///
/// The fields are read from a document, which is what gets stored and sent. [`Config::set`] changes both.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub name: Option<String>,
    pub description: Option<String>,
    pub author: Option<String>,
    pub nodes: Nodes,
    pub rules: Vec<Rule>,
    pub program: ProgramSettings,
    pub mutators: Weights<Mutator>,
    pub strings: Weights<TextKind>,
    pub numbers: Weights<NumberKind>,
    pub regexp: Weights<RegExpPart>,
    pub wasm: Weights<WasmPart>,
    /// By names such as `buffers/shrinkDuringUse`.
    pub idioms: Factors,
    /// By names such as `Array.prototype.map` and `%OptimizeFunctionOnNextCall`.
    pub builtins: Factors,
    /// The user's own files of idioms: each one's source, by the name that stands before the `/`.
    pub idiom_files: BTreeMap<String, String>,
    pub execution: Execution,
    pub triage: TriageRules,
    document: toml::Table,
}

document::backed_by_document!(Config);

impl Config {
    /// Whether the document has this very key, such as `rule[0].nodes.IfStatement.test`, and not a group for it.
    pub(crate) fn names(&self, key: &str) -> bool {
        let mut words = key.split(['.', '[', ']']).filter(|word| !word.is_empty());
        let first = words.next().and_then(|word| self.document.get(word));
        first
            .and_then(|first| {
                words.try_fold(first, |value, word| {
                    word.parse().map_or(value.get(word), |index: usize| value.get(index))
                })
            })
            .is_some()
    }

    fn document(&self) -> toml::Table {
        self.document.clone()
    }
}

/// Settings for the subtrees that a selector matches. The deepest match wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub selector: Selector,
    pub nodes: Nodes,
}

/// The size and temper of programs. How many statements one has is `nodes.Program.body.count`.
#[derive(Clone, Debug)]
pub struct ProgramSettings {
    /// Past this many nodes, a program stops growing.
    pub size: usize,
    /// How deep generated statements and expressions nest.
    pub depth: usize,
    /// The share of statements that come from idioms.
    pub idiom_share: f32,
    /// How often an operand is chosen to fail where nothing catches the exception.
    pub risk: f32,
    /// The same inside `try` and async functions.
    pub caught_risk: f32,
}

impl Default for ProgramSettings {
    fn default() -> Self {
        Self { size: 1200, depth: 14, idiom_share: 0.12, risk: 0.0001, caught_risk: 0.2 }
    }
}

/// How engines are run.
#[derive(Clone, Debug)]
pub struct Execution {
    pub flags: Vec<String>,
    /// Each is drawn with its probability whenever an engine starts.
    pub optional_flags: BTreeMap<String, f32>,
    /// Calibrated where absent.
    pub timeout: Option<Duration>,
    pub memory_mb: u64,
}

impl Default for Execution {
    fn default() -> Self {
        Self { flags: Vec::new(), optional_flags: BTreeMap::new(), timeout: None, memory_mb: 2048 }
    }
}

/// Factors on default weights, by names in which `*` stands for any text.
#[derive(Clone, Debug, Default)]
pub struct Factors(pub BTreeMap<String, f32>);

impl Factors {
    /// The factor of the longest pattern that matches, or 1.
    pub fn of(&self, name: &str) -> f32 {
        self.find(name).unwrap_or(1.0)
    }

    fn find(&self, name: &str) -> Option<f32> {
        let matching = self.0.iter().filter(|(pattern, _)| wildmatch::WildMatch::new(pattern).matches(name));
        let best = matching.max_by_key(|(pattern, _)| (pattern.replace('*', "").len(), !pattern.contains('*')));
        best.map(|(_, factor)| *factor)
    }
}

/// Why a configuration is refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{place}: {reason}")]
pub struct ConfigError {
    /// A dotted key, such as `nodes.BinaryExpression.operator`.
    pub place: String,
    pub reason: String,
}

impl ConfigError {
    pub(crate) fn new(place: impl Into<String>, reason: impl std::fmt::Display) -> Self {
        Self { place: place.into(), reason: reason.to_string() }
    }
}
