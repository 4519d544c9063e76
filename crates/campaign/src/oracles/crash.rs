//! The oracle that is always on: the engine died.

use std::sync::Arc;

use espalier_engine::{Execution, Outcome};

use crate::protocol::{Finding, FindingKind, Id};

/// How much of the end of an engine's output a finding keeps.
const OUTPUT_BYTES: usize = 64 << 10;

/// The finding that a run of `script` under `flags` shows, not yet triaged.
pub fn judge(execution: &Execution, script: &str, flags: &[String]) -> Option<Finding> {
    let (kind, signature, output) = match &execution.outcome {
        Outcome::Crashed(crash) => (FindingKind::Crash, &crash.signature, &crash.stderr),
        Outcome::Ok | Outcome::Threw | Outcome::TimedOut | Outcome::OutOfMemory => return None,
    };
    let script = Arc::<str>::from(script);
    Some(Finding {
        id: Id::of([kind.name(), signature]),
        kind,
        signature: signature.clone(),
        count: 1,
        reproducer: script.clone(),
        original: script,
        sample: None,
        output: output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..].into(),
        flags: flags.to_vec(),
        attempts: Vec::new(),
        triaged: false,
        known: false,
    })
}
