//! What a user says about generation and execution. Whatever is left out keeps its default.

mod nodes;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use nodes::{Count, FieldSettings, Literal, NodeSettings, Nodes, Part};

use crate::mutate::Mutator;
use crate::text::TextKind;
use crate::weights::Weights;

/// A campaign's configuration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Config {
    #[serde(skip)]
    pub nodes: Nodes,
    pub program: ProgramSettings,
    #[serde(skip)]
    pub mutators: Weights<Mutator>,
    #[serde(skip)]
    pub strings: Weights<TextKind>,
    /// By names such as `buffers/shrinkDuringUse`.
    pub idioms: Factors,
    /// By names such as `Array.prototype.map` and `%OptimizeFunctionOnNextCall`.
    pub builtins: Factors,
    /// The user's own files of idioms: each one's source, by the name that stands before the `/`.
    pub idiom_files: BTreeMap<String, String>,
    pub execution: Execution,
}

/// The size and temper of programs. How many statements one has is `nodes.Program.body.count`.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
        Self { size: 1200, depth: 14, idiom_share: 0.12, risk: 0.0005, caught_risk: 0.2 }
    }
}

/// How engines are run.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Factors(pub BTreeMap<String, f32>);

impl Factors {
    /// The factor of the longest pattern that matches, or 1.
    pub fn of(&self, name: &str) -> f32 {
        let matching = self.0.iter().filter(|(pattern, _)| wildmatch::WildMatch::new(pattern).matches(name));
        matching.max_by_key(|(pattern, _)| pattern.replace('*', "").len()).map_or(1.0, |(_, factor)| *factor)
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
