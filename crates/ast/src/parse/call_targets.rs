//! Annex B lets a call be assigned to, as in `f() = 1`, and oxc stops at one.
//!
//! So each such call gets a property access after it, which conversion takes off again.

use std::borrow::Cow;

use oxc_span::{LabeledSpan, Span};

const SUFFIX: &str = "._";

/// Each one costs another parse.
const MAX_CALL_TARGETS: usize = 100;

/// A source in which the call targets found so far have the suffix.
pub(super) struct Patched<'a> {
    pub text: Cow<'a, str>,
    /// Where each suffix ends in `text`, in ascending order.
    ends: Vec<usize>,
}

impl<'a> Patched<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { text: Cow::Borrowed(source), ends: Vec::new() }
    }

    /// Where to patch, if this diagnostic may be about a call target.
    pub fn cure(&self, message: &str, labels: &[LabeledSpan]) -> Option<usize> {
        let end = labels.first()?.span().end as usize;
        let is_call = message == "Cannot assign to this expression" && self.text[..end].ends_with(')');
        (is_call && self.ends.len() < MAX_CALL_TARGETS && self.ends.last() < Some(&end)).then_some(end)
    }

    pub fn patch(&mut self, offset: usize) {
        self.text.to_mut().insert_str(offset, SUFFIX);
        self.ends.push(offset + SUFFIX.len());
    }

    pub fn ends_in_suffix(&self, span: Span) -> bool {
        self.ends.contains(&(span.end as usize))
    }

    pub fn original_offset(&self, offset: usize) -> usize {
        offset - SUFFIX.len() * self.ends.partition_point(|end| *end <= offset)
    }
}
