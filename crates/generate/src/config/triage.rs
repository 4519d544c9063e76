//! What makes two findings the same, and which are of no interest.

use std::ops::RangeInclusive;

use wildmatch::WildMatch;

use super::entry::{Entry, Read};

pub(super) const SIGNATURE_DEPTHS: RangeInclusive<usize> = 0..=16;

#[derive(Clone, Debug)]
pub struct TriageRules {
    /// How many frames of the stack a signature has.
    pub depth: usize,
    ignore_frames: Vec<WildMatch>,
    ignore: Vec<WildMatch>,
}

impl Default for TriageRules {
    fn default() -> Self {
        Self { depth: 3, ignore_frames: Vec::new(), ignore: Vec::new() }
    }
}

impl TriageRules {
    /// Whether signatures pass over this function.
    pub fn ignores_frame(&self, function: &str) -> bool {
        self.ignore_frames.iter().any(|pattern| pattern.matches(function))
    }

    /// Whether a finding with this signature is only counted.
    pub fn ignores(&self, signature: &str) -> bool {
        self.ignore.iter().any(|pattern| pattern.matches(signature))
    }
}

pub(super) fn read_triage(entry: &Entry) -> Read<TriageRules> {
    let mut record = entry.record()?;
    let patterns = |list: &Entry| list.list(|pattern| Ok(WildMatch::new(&pattern.line()?)));
    let rules = TriageRules {
        depth: record.get("depth", |entry| entry.integer(SIGNATURE_DEPTHS))?.unwrap_or(TriageRules::default().depth),
        ignore_frames: record.or_default("ignore_frames", patterns)?,
        ignore: record.or_default("ignore", patterns)?,
    };
    record.finish(rules)
}
