//! Threads, and the times at which they stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::Result;

/// Values nest, and so do the functions that walk them.
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub at: Option<Instant>,
    pub stop: &'a AtomicBool,
}

impl Deadline<'_> {
    pub fn has_passed(self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.at.is_some_and(|at| Instant::now() >= at)
    }
}

/// One thread for each item. The results keep their order.
pub fn in_parallel<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let start = |item| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(item));
        let threads = items.into_iter().map(start).collect::<Result<Vec<_>, _>>()?;
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
