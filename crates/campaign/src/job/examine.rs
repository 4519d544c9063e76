//! Puts samples to the oracles that the user chose, for as long as their share of the time lasts.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use espalier_ast::Tree;

use super::Job;
use crate::error::Halt;
use crate::oracles::can_trip;
use crate::protocol::{Finding, FindingKind, Id, Origin};
use crate::tuning::{BATCH, KEPT_SUSPECTS, ORACLE_SLOWDOWN};

/// A program that ran to its end or threw, and waits for one oracle.
struct Suspect {
    kind: FindingKind,
    script: Arc<str>,
    cost: Duration,
    /// The sample that it is, or was made from.
    sample: Option<Id>,
    imported: bool,
}

/// Three queues that take turns. The oracles are slower than fuzzing, so most recent programs are pushed out.
#[derive(Default)]
pub struct Suspects {
    stored: VecDeque<Suspect>,
    /// Those that reached new edges.
    kept: VecDeque<Suspect>,
    recent: VecDeque<Suspect>,
}

impl Job<'_> {
    /// Offers a new sample to each oracle that it can trip.
    pub(super) fn suspect_new(&mut self, tree: &Tree, script: &str, cost: Duration, parent: Option<Id>, kept: bool) {
        let Suspects { kept: corpus, recent, .. } = &mut self.suspects;
        let (queue, room) = if kept { (corpus, KEPT_SUSPECTS) } else { (recent, 4 * BATCH) };
        for &kind in &self.shared.oracles.kinds {
            if can_trip(kind, tree, self.shared.engine.profile()) {
                queue.push_front(Suspect { kind, script: script.into(), cost, sample: parent, imported: false });
            }
        }
        queue.truncate(room);
    }

    /// Takes a sample that came from an earlier run or from outside.
    fn suspect_stored(&mut self) {
        let Some(sample) = self.shared.unexamined.lock().pop() else { return };
        let (script, cost) = (Arc::<str>::from(sample.script()), self.settings.timeouts.full);
        let (imported, sample) = (sample.origin == Origin::Imported, Some(sample.id));
        let suspect = |&kind| Suspect { kind, script: script.clone(), cost, sample, imported };
        self.suspects.stored.extend(self.shared.oracles.kinds.iter().map(suspect));
    }

    /// False where no program waits.
    pub(super) fn examine(&mut self) -> Result<bool, Halt> {
        if self.shared.oracles.kinds.is_empty() {
            return Ok(false);
        }
        if self.suspects.stored.is_empty() {
            self.suspect_stored();
        }
        let Suspects { stored, kept, recent } = &mut self.suspects;
        let mut queues = [stored, kept, recent];
        self.rng.shuffle(&mut queues);
        let Some(suspect) = queues.into_iter().find_map(VecDeque::pop_front) else { return Ok(false) };
        if self.shared.is_stopping() {
            return Err(Halt::Stopped);
        }
        let executor = &mut self.runner.executor;
        executor.set_flags(self.settings.flags.asked_by(&suspect.script).as_ref().unwrap_or(&self.flags));
        let timeout = self.settings.timeouts.rerun(suspect.cost * ORACLE_SLOWDOWN);
        let verdict = self.examiner.examine(suspect.kind, executor, &suspect.script, timeout)?;
        self.shared.counters.count_examination(verdict.compared.is_ok());
        if let Some(finding) = verdict.finding {
            let known = suspect.imported && finding.kind == suspect.kind;
            self.shared.findings.lock().record(Finding { sample: suspect.sample, known, ..finding });
        }
        Ok(true)
    }
}
