//! What the measurements say of the corpus as a whole. None of this reads a sample's source.

use std::time::Duration;

use espalier_campaign::{Ending, Id, Measurement};
use roaring::RoaringBitmap;

use crate::columns::{Edges, Word};
use crate::{Campaign, Result};

impl Campaign<'_> {
    /// The edges that the active corpus has reached on this build, and how many of its samples have not run there.
    pub fn reached(self, build: &str) -> Result<(RoaringBitmap, u64)> {
        let sql = "SELECT gained FROM samples
                   LEFT JOIN measurements ON measurements.campaign = ?1 AND sample = id AND build = ?2
                   WHERE samples.campaign = ?1 AND superseded_by IS NULL";
        let (mut reached, mut unmeasured) = (RoaringBitmap::new(), 0);
        self.store.query(sql, (self.name, build), |row| {
            match row.get::<_, Option<Edges<RoaringBitmap>>>(0)? {
                Some(Edges(gained)) => reached |= gained,
                None => unmeasured += 1,
            }
            Ok(())
        })?;
        Ok((reached, unmeasured))
    }

    /// For imports that were run outside a campaign.
    pub fn record_crashes(self, samples: &[Id], build: &str) -> Result<()> {
        let crash = Measurement { ending: Ending::Crashed, cost: Duration::ZERO, gained: RoaringBitmap::new() };
        self.write(|| samples.iter().try_for_each(|&sample| self.measure(sample, &crash, build)))
    }

    /// The samples that have crashed any build, or that are themselves the original of a finding.
    ///
    /// That may be another campaign's, as a clone has samples without their findings.
    pub fn reproducers(self) -> Result<Vec<Id>> {
        let sql = "SELECT sample FROM measurements WHERE campaign = ?1 AND ending = 'crashed'
                   UNION SELECT sample FROM reproducers";
        self.store.query(sql, [self.name], |row| Ok(row.get::<_, Word<Id>>(0)?.0))
    }
}
