//! The scripts that one process has run, since a crash may need them.

use std::collections::VecDeque;
use std::sync::Arc;

/// Beyond this the oldest scripts are forgotten.
const MAX_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(crate) struct History {
    scripts: VecDeque<Arc<str>>,
    bytes: usize,
}

impl History {
    pub(crate) fn push(&mut self, script: &str) {
        self.bytes += script.len();
        self.scripts.push_back(script.into());
        while self.bytes > MAX_BYTES {
            self.bytes -= self.scripts.pop_front().map_or(self.bytes, |oldest| oldest.len());
        }
    }

    /// Oldest first. It leaves the history empty.
    pub(crate) fn take(&mut self) -> Vec<Arc<str>> {
        std::mem::take(self).scripts.into()
    }
}
