//! Replaces a sample with a smaller form that reaches all the edges that it gained.

use espalier_ast::Tree;
use espalier_generate::reduce::{Effort, Reducer};

use super::Job;
use crate::error::Halt;
use crate::protocol::{Ending, Measurement, Origin, Sample};

impl Job<'_> {
    /// Does nothing unless the sample is due.
    pub(super) fn minimise(&mut self, sample: &Sample, tree: &Tree) -> Result<(), Halt> {
        let Some(goal) = self.shared.corpus.lock().take_for_minimising(sample.id) else { return Ok(()) };
        let flags = self.settings.flags.of_sample(sample);
        self.runner.executor.set_flags(&flags);
        self.runner.watch(&goal.gained)?;
        let mut reducer = Reducer::new(tree.clone(), Effort::Quick);
        let mut best = None;
        while let Some(candidate) = reducer.candidate() {
            let smaller = Sample::new(Origin::Minimised, espalier_ast::print(candidate).into(), sample.prelude.clone());
            let smaller = Sample { parent: Some(sample.id), flags: flags.clone(), ..smaller };
            if self.meets(&smaller, &goal)?.is_some() {
                reducer.accept();
                best = Some(smaller);
            } else {
                reducer.reject();
            }
        }
        // As with a new sample, edges count only when they repeat.
        if let Some(best) = best
            && let Some(measurement) = self.meets(&best, &goal)?
        {
            self.shared.corpus.lock().supersede(sample.id, best, measurement);
        }
        Ok(self.runner.mute(&goal.gained)?)
    }

    /// The candidate's measurement, if it reaches the goal's edges and ends no worse.
    fn meets(&mut self, candidate: &Sample, goal: &Measurement) -> Result<Option<Measurement>, Halt> {
        let script = candidate.script();
        let mut reached = false;
        let run = self.runner.run_and(&script, self.settings.timeouts.short(goal.cost), |execution| {
            reached = goal.gained.iter().all(|edge| execution.edges.contains(edge));
        })?;
        let (ending, cost) = (run.ending, run.cost);
        // One that gains edges of its own joins the corpus, and so cannot take the sample's place as well.
        let kept = !self.runner.harvest(run, &script, || candidate.clone())?.is_empty();
        let meets = reached && !kept && (ending == Ending::Ok || ending == goal.ending);
        Ok(meets.then(|| Measurement { ending, cost, gained: goal.gained.clone() }))
    }
}
