//! The oracle that is always on: the engine died.

use espalier_engine::{Execution, Outcome};
use espalier_generate::config::TriageRules;

use crate::protocol::{Finding, FindingKind};

/// The finding that a run of `script` under `flags` shows, not yet triaged, and signed by the default rules.
pub fn judge(execution: &Execution, script: &str, flags: &[String]) -> Option<Finding> {
    let Outcome::Crashed(crash) = &execution.outcome else { return None };
    let finding = Finding::new(FindingKind::Crash, crash.signature.clone(), script, &crash.stderr, flags);
    Some(
        Finding { frames: crash.frames.clone(), earlier: crash.earlier.clone(), ..finding }
            .signed(&TriageRules::default()),
    )
}
