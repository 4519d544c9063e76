//! Works on findings in slices, between which fuzzing goes on.

use std::time::{Duration, Instant};

use espalier_engine::Executor;

use super::Job;
use crate::error::Halt;
use crate::findings::{Findings, Triage};
use crate::protocol::Finding;
use crate::tuning::{REPEAT_HEAD_START, REPEAT_SHARE, TRIAGE_SLICE};

/// The findings that a job is working on.
pub struct Desk {
    first: Option<Work>,
    /// It waits while there is a first finding.
    repeat: Option<Work>,
    opened: Instant,
    time_on_repeats: Duration,
}

/// Triage ends process after process, so it leaves the one that fuzzes alone.
struct Work {
    triage: Triage,
    executor: Executor,
}

impl Desk {
    pub fn new() -> Self {
        Self { first: None, repeat: None, opened: Instant::now(), time_on_repeats: Duration::ZERO }
    }

    fn has_time_for_repeats(&self) -> bool {
        self.time_on_repeats < REPEAT_HEAD_START + self.opened.elapsed().mul_f64(REPEAT_SHARE)
    }
}

impl Job<'_> {
    /// Does nothing where no finding waits.
    pub(super) fn triage(&mut self) -> Result<(), Halt> {
        let started = Instant::now();
        let first = self.triage.first.take();
        if let Some(work) = self.resume_or_take(first, Findings::take_first)? {
            self.triage.first = self.advance(work)?;
        } else if self.triage.has_time_for_repeats() {
            let repeat = self.triage.repeat.take();
            if let Some(work) = self.resume_or_take(repeat, Findings::take_repeat)? {
                self.triage.repeat = self.advance(work)?;
                self.triage.time_on_repeats += started.elapsed();
            }
        }
        Ok(())
    }

    fn resume_or_take(
        &self,
        work: Option<Work>,
        take: fn(&mut Findings) -> Option<Finding>,
    ) -> Result<Option<Work>, Halt> {
        if work.is_some() {
            return Ok(work);
        }
        let Some(finding) = take(&mut self.shared.findings.lock()) else { return Ok(None) };
        let mut executor = Executor::new(&self.shared.engine, self.settings.limits)?;
        executor.mute_all()?;
        executor.set_interrupt(self.shared.stopping.clone());
        let timeouts = self.settings.timeouts;
        Ok(Some(Work { triage: Triage::new(finding, self.settings.triage.clone(), timeouts, timeouts.long), executor }))
    }

    /// Returns the work unless it is done.
    fn advance(&self, mut work: Work) -> Result<Option<Work>, Halt> {
        let (started, Work { triage, executor }) = (Instant::now(), &mut work);
        while started.elapsed() < TRIAGE_SLICE && !triage.finding().triaged && self.shared.counters.admit_execution() {
            let other = triage.step(executor)?;
            // A trial that was cut short is no evidence, so this slice is not saved.
            if self.shared.is_stopping() {
                return Err(Halt::Stopped);
            }
            if let Some(other) = other {
                self.shared.findings.lock().record_if_new(Finding { sample: triage.finding().sample, ..other });
            }
        }
        self.shared.findings.lock().update(triage.finding());
        Ok(Some(work).filter(|work| !work.triage.finding().triaged))
    }
}
