use similar::TextDiff;

const CONTEXT_LINES: usize = 2;

/// The hunks of a unified diff.
pub(crate) fn unified(before: &str, after: &str) -> String {
    TextDiff::from_lines(before, after).unified_diff().context_radius(CONTEXT_LINES).to_string()
}
