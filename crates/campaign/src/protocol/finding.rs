use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Id;

/// One way in which the engine misbehaved, however often.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// Derived from the kind and the signature.
    pub id: Id,
    pub kind: FindingKind,
    pub signature: String,
    pub count: u64,
    /// The smallest standalone program so far that shows it.
    pub reproducer: Arc<str>,
    /// The standalone program that the reproducer was reduced from.
    pub original: Arc<str>,
    /// The sample that the original is, or was made from.
    pub sample: Option<Id>,
    /// What the engine wrote when it ran the reproducer.
    pub output: String,
    /// The flags that the configuration added to the engine's own.
    pub flags: Vec<String>,
    /// For each run of the reproducer in a fresh process, whether it showed the finding again.
    pub attempts: Vec<bool>,
    /// False while work on the reproducer remains, which a resumed campaign takes up.
    pub triaged: bool,
    /// An imported sample shows it as it is.
    pub known: bool,
}

impl Finding {
    /// Whether some run in a fresh process failed to show it.
    pub fn is_flaky(&self) -> bool {
        self.attempts.contains(&false)
    }
}

/// The oracle that raised a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Crash,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
        }
    }
}
