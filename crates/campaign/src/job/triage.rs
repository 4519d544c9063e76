//! Works on a finding in slices, between which fuzzing goes on.

use std::time::Instant;

use super::Job;
use crate::error::Halt;
use crate::findings::Triage;
use crate::protocol::{Origin, Sample};
use crate::tuning::TRIAGE_SLICE;

impl Job<'_> {
    /// Does nothing where no finding waits.
    pub(super) fn triage(&mut self) -> Result<(), Halt> {
        let timeouts = self.settings.timeouts;
        let next = || Some(Triage::new(self.shared.findings.lock().take_for_triage()?, timeouts, timeouts.long));
        let Some(mut triage) = self.triage.take().or_else(next) else { return Ok(()) };
        let result = self.advance(&mut triage);
        self.shared.findings.lock().update(triage.finding());
        self.triage = Some(triage).filter(|triage| !triage.finding().triaged);
        result
    }

    fn advance(&mut self, triage: &mut Triage) -> Result<(), Halt> {
        let started = Instant::now();
        while started.elapsed() < TRIAGE_SLICE
            && let Some(trial) = triage.next_trial()
        {
            trial.prepare(&mut self.runner.executor, &triage.finding().flags);
            let mut run = self.runner.run(&trial.script, trial.timeout)?;
            triage.record(run.finding.take_if(|shown| shown.id == triage.finding().id), run.cost);
            let parent = triage.finding().sample;
            let sample = || Sample { parent, ..Sample::new(Origin::Minimised, trial.script.clone(), None) };
            self.runner.harvest(run, &trial.script, sample)?;
        }
        Ok(())
    }
}
