use std::sync::Arc;

use espalier_generate::config::TriageRules;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Id;

/// How much of the end of an engine's output a finding keeps.
const OUTPUT_BYTES: usize = 64 << 10;

/// One way in which the engine misbehaved, however often.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// Derived from the kind and the signature, and for a further reproducer of a signature also from its text.
    pub id: Id,
    pub kind: FindingKind,
    pub signature: String,
    /// The signature without its frames.
    pub fault: String,
    /// The engine's functions on the stack, innermost first. None where the fault alone tells the place.
    pub frames: Vec<String>,
    pub count: u64,
    /// The smallest standalone program so far that shows it.
    pub reproducer: Arc<str>,
    /// What must run before the reproducer in the same process. Until triage has begun, all that did.
    pub earlier: Vec<Arc<str>>,
    /// The standalone program that the reproducer was reduced from.
    pub original: Arc<str>,
    /// The sample that the original is, or was made from.
    pub sample: Option<Id>,
    /// What the engine wrote when it ran the reproducer, or how two runs differ.
    pub output: String,
    /// What is added to the engine's own flags. `!` before one of those leaves it out.
    pub flags: Vec<String>,
    /// Each run of the reproducer in a fresh process.
    pub attempts: Vec<Attempt>,
    /// False while work on the reproducer remains, which a resumed campaign takes up.
    pub triaged: bool,
    /// An imported sample shows it as it is.
    pub known: bool,
    pub status: Status,
    /// The finding that it is listed under, as a further reproducer or because it was merged.
    pub parent: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    /// It showed the same finding again.
    pub shown: bool,
    /// What happened, in words.
    pub outcome: String,
}

/// Where a finding stands with its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FindingStatus")]
pub enum Status {
    New,
    Confirmed,
    Reported,
    Fixed,
    /// It is counted, and no time is spent on it.
    Ignored,
}

impl Finding {
    /// A first occurrence, not yet triaged.
    pub fn new(kind: FindingKind, signature: String, script: &str, output: &str, flags: &[String]) -> Self {
        let script = Arc::<str>::from(script);
        Self {
            id: Id::of([kind.name(), &signature]),
            kind,
            fault: signature.clone(),
            signature,
            frames: Vec::new(),
            count: 1,
            reproducer: script.clone(),
            earlier: Vec::new(),
            original: script,
            sample: None,
            output: output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..].into(),
            flags: flags.to_vec(),
            attempts: Vec::new(),
            triaged: false,
            known: false,
            status: Status::New,
            parent: None,
        }
    }

    /// A first occurrence with the signature, the id and the status that these rules give it.
    pub fn signed(self, rules: &TriageRules) -> Self {
        let signature = self.signature_under(rules);
        let status = if rules.ignores(&signature) { Status::Ignored } else { Status::New };
        Self { id: Id::of([self.kind.name(), &signature]), signature, status, ..self }
    }

    pub(crate) fn signature_under(&self, rules: &TriageRules) -> String {
        let telling = self.frames.iter().map(String::as_str).filter(|frame| !rules.ignores_frame(frame));
        let top: Vec<_> = telling.take(rules.depth).collect();
        if top.is_empty() { self.fault.clone() } else { format!("{} in {}", self.fault, top.join(" < ")) }
    }

    pub(crate) fn has_signature_of(&self, other: &Self) -> bool {
        self.kind == other.kind && self.signature == other.signature
    }

    /// The earlier scripts, and then the reproducer.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.earlier.iter().chain([&self.reproducer]).map(|script| &**script)
    }

    /// How many of the attempts showed it.
    pub fn shown(&self) -> usize {
        Attempt::shown_in(&self.attempts)
    }

    /// Whether some run in a fresh process failed to show it.
    pub fn is_flaky(&self) -> bool {
        self.shown() < self.attempts.len()
    }
}

impl Attempt {
    /// How many of these showed the finding.
    pub fn shown_in(attempts: &[Self]) -> usize {
        attempts.iter().filter(|attempt| attempt.shown).count()
    }
}

/// The oracle that raised a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Crash,
    Bytecode,
    Jit,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Bytecode => "bytecode",
            Self::Jit => "jit",
        }
    }
}
