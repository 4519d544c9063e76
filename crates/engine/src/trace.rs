//! The order in which a script reaches an engine's edges.

use std::time::Duration;

use crate::calibrate::GENEROUS_TIMEOUT;
use crate::{EdgeSet, EngineError, Executor};

impl Executor {
    /// Runs a script in a process of its own, with this executor's flags, and gives each edge where it was first
    /// reached. A script that crashes or runs out of time gives those up to that point.
    ///
    /// A stock engine is watched only while it compiles and runs the script. Other engines set up and tear down a
    /// realm as part of each run, so there the edges that an empty script reaches are left out.
    pub fn trace(&self, source: &str, timeout: Duration) -> Result<Vec<u32>, EngineError> {
        let mut tracer = self.with_breakpoints()?;
        let mut seen = EdgeSet::default();
        if self.engine().profile().stock.is_none() {
            // A process's first script takes other paths than its later ones.
            for _ in 0..2 {
                tracer.run("", GENEROUS_TIMEOUT)?;
                seen.extend(tracer.hits()?);
            }
        }
        tracer.run(source, timeout)?;
        Ok(tracer.hits()?.into_iter().filter(|&edge| seen.insert(edge)).collect())
    }
}
