//! Finds a timeout that suits an engine's speed on this machine.

use std::time::Duration;

use crate::{EdgeSet, EngineError, Executor, Outcome, StartFailure};

/// A little of everything, as in a typical sample. Any engine since ES5 can run it.
const BASELINE: &str = r#"
function label(item, index) { return item.name + ":" + index; }
var items = [];
for (var i = 0; i < 100; i++) items.push({ name: "n" + i, rank: (i * 37) % 101 });
items.sort(function (a, b) { return a.rank - b.rank; });
JSON.parse(JSON.stringify(items)).slice(0, 10).map(label).join().replace(/n(\d+)/g, "$1");
"#;

const ROUNDS: usize = 10;
const BASELINES_PER_TIMEOUT: u32 = 20;
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(10);
pub(crate) const GENEROUS_TIMEOUT: Duration = Duration::from_secs(10);

impl Executor {
    /// A timeout in whole milliseconds that few useful samples exceed.
    pub fn calibrate_timeout(&mut self) -> Result<Duration, EngineError> {
        let timeout = (self.baseline()? * BASELINES_PER_TIMEOUT).max(SHORTEST_TIMEOUT);
        Ok(Duration::from_millis(timeout.as_millis() as u64))
    }

    /// The fastest of several runs, because other work on the machine only ever adds time.
    pub(crate) fn baseline(&mut self) -> Result<Duration, EngineError> {
        let (mut fastest, mut reached) = (Duration::MAX, EdgeSet::default());
        for _ in 0..ROUNDS {
            let execution = self.run(BASELINE, GENEROUS_TIMEOUT)?;
            let failure = match execution.outcome {
                Outcome::Ok if execution.edges.is_empty() && reached.is_empty() => StartFailure::NoCoverage,
                Outcome::Ok => {
                    fastest = fastest.min(execution.duration);
                    // In a campaign, too, most edges are muted.
                    let new: Vec<_> = execution.edges.difference(&reached).collect();
                    reached.extend(new.iter().copied());
                    self.mute(new)?;
                    continue;
                }
                outcome => StartFailure::CannotRun(outcome.to_string()),
            };
            return Err(self.failure(failure));
        }
        self.unmute(reached.iter())?;
        Ok(fastest)
    }
}
