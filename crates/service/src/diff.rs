use std::time::Duration;

use similar::TextDiff;

const CONTEXT_LINES: usize = 2;
/// After this, the rest of a diff is right but not the shortest.
const TIME: Duration = Duration::from_millis(500);

/// The hunks of a unified diff.
pub(crate) fn unified(before: &str, after: &str) -> String {
    TextDiff::configure()
        .timeout(TIME)
        .diff_lines(before, after)
        .unified_diff()
        .context_radius(CONTEXT_LINES)
        .to_string()
}
