//! Follows the variants of a chosen sample for several generations, whether or not they gain edges.

use espalier_generate::{Program, Variant};

use super::fuzz::Tried;
use super::{Job, Stage};
use crate::corpus::Parent;
use crate::error::Halt;
use crate::protocol::Ending;
use crate::tuning::FOLLOWED_GENERATIONS;

impl Job<'_> {
    /// None while chosen samples have had their share.
    pub(super) fn pick_chosen(&mut self) -> Option<Parent> {
        let corpus = self.shared.corpus.lock();
        self.ledger.chosen_share = corpus.chosen_share();
        if self.ledger.allows(Stage::Follow) { corpus.pick_chosen(&mut self.rng) } else { None }
    }

    /// The generations in between are not stored. A variant that is kept has the chosen sample as its parent, and
    /// lists every mutation since.
    pub(super) fn follow(&mut self, chosen: Parent) -> Result<(), Halt> {
        let Some(mut program) = self.load(&chosen)? else { return Ok(()) };
        let chosen = Parent { observations: None, ..chosen };
        let mut history = Vec::new();
        for generation in 1..=FOLLOWED_GENERATIONS {
            let mut heir: Option<(Variant, _)> = None;
            for mut draft in self.children(&chosen, &program) {
                draft.variant.mutations.splice(..0, history.iter().cloned());
                let Tried { ending, strays, .. } = self.try_draft(&draft, Some(&chosen))?;
                // One that misses its plan's targets, or throws, will do only until there is a better one.
                let merit = (!strays, ending == Ending::Ok);
                if ending.is_complete() && heir.as_ref().is_none_or(|(_, best)| merit > *best) {
                    heir = Some((draft.variant, merit));
                }
            }
            let Some((heir, _)) = heir.filter(|_| generation < FOLLOWED_GENERATIONS) else { break };
            let mut next = Program::new(heir.tree.compact());
            (next.plan, history) = (heir.plan, heir.mutations);
            program = self.observe(&chosen, next)?.into();
        }
        Ok(())
    }
}
