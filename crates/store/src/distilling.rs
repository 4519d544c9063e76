//! Takes samples out of the corpus.

use std::collections::HashSet;

use espalier_campaign::{Id, Measurement};

use crate::columns::Word;
use crate::{Claim, Result};

/// The samples of campaign `?1` that a finding, or a proposal that waits, names.
const NAMED: &str =
    "SELECT outline ->> 'sample' AS id FROM findings WHERE campaign = ?1 AND outline ->> 'sample' NOT NULL
                     UNION SELECT replace(motion ->> 'subject', 'plan of ', '') FROM proposals
                     WHERE campaign = ?1 AND state = 'pending'";

impl Claim<'_> {
    /// The samples that stay whatever they reach: those that a user has added or steered, or that something names.
    pub fn pinned(&self) -> Result<HashSet<Id>> {
        let sql = format!(
            "SELECT id FROM samples JOIN steering USING (arrival) WHERE campaign = ?1
             AND (imported_from NOT NULL OR plan NOT NULL OR share > 0 OR priority != 'normal'
                  OR arrival IN (SELECT arrival FROM tags) OR id IN ({NAMED}))"
        );
        let ids = self.campaign.store.query(&sql, [self.campaign.name], |row| Ok(row.get::<_, Word<Id>>(0)?.0))?;
        Ok(ids.into_iter().collect())
    }

    /// Drops samples unless they are pinned by now, and measures those that take over their edges. Returns how many went.
    ///
    /// Other builds' measurements go too, as the dropped samples held some of their edges.
    pub fn distill(&self, build: &str, dropped: &[Id], kept: &[(Id, Measurement)]) -> Result<u64> {
        let campaign = self.campaign;
        campaign.write(|| {
            campaign.move_to(build, 1)?;
            kept.iter().try_for_each(|(id, measurement)| campaign.measure(*id, measurement, build))?;
            let (pinned, before) = (self.pinned()?, campaign.count_corpus()?);
            for &id in dropped.iter().filter(|id| !pinned.contains(id)) {
                campaign.set_superseded_by(id, Some(id))?;
            }
            self.delete_unneeded()?;
            Ok(before - campaign.count_corpus()?)
        })
    }

    /// Of the samples outside the active corpus, only the named ones and those in a lineage are needed.
    fn delete_unneeded(&self) -> Result<()> {
        let samples = format!(
            "WITH RECURSIVE needed (id) AS (
                 SELECT id FROM listing WHERE campaign = ?1 UNION {NAMED}
                 UNION SELECT parent FROM needed CROSS JOIN samples ON campaign = ?1 AND samples.id = needed.id
                 WHERE parent NOT NULL)
             DELETE FROM samples WHERE campaign = ?1 AND id NOT IN needed"
        );
        let smaller_forms = "UPDATE samples SET superseded_by = id WHERE campaign = ?1 AND superseded_by NOT NULL
                             AND superseded_by NOT IN (SELECT id FROM samples WHERE campaign = ?1)";
        let measurements = "DELETE FROM measurements WHERE campaign = ?1 AND ending != 'crashed'
                            AND sample NOT IN (SELECT id FROM listing WHERE campaign = ?1)";
        let run = |sql| self.campaign.store.execute(sql, [self.campaign.name]).map(drop);
        [&samples, smaller_forms, measurements].into_iter().try_for_each(run)
    }
}
