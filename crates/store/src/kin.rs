//! The little of each sample that it takes to tell which are related.

use espalier_campaign::Id;
use roaring::RoaringBitmap;

use crate::columns::{Edges, Word};
use crate::{Campaign, Result};

impl Campaign<'_> {
    /// A sample's parent and up to `limit` of its children, superseded ones included.
    pub fn next_of_kin(self, sample: Id, limit: u32) -> Result<(Option<Id>, Vec<Id>)> {
        let sql = "SELECT parent FROM samples WHERE campaign = ? AND id = ? AND parent IS NOT NULL";
        let parent = self.store.query(sql, (self.name, Word(sample)), read_id)?.pop();
        let sql = "SELECT id FROM samples WHERE campaign = ? AND parent = ? LIMIT ?";
        Ok((parent, self.store.query(sql, (self.name, Word(sample), limit), read_id)?))
    }

    /// Shows the summary of the tree of each active sample.
    pub fn each_summary(self, mut look: impl FnMut(Id, &[u8])) -> Result<()> {
        let sql = "SELECT id, summary FROM listing CROSS JOIN summaries USING (arrival) WHERE campaign = ?";
        let visit = |row: &rusqlite::Row| {
            look(read_id(row)?, row.get_ref(1)?.as_blob()?);
            Ok(())
        };
        self.store.query(sql, [self.name], visit).map(drop)
    }

    /// The active samples that gained edges on a build, with those edges, oldest first.
    pub fn credits(self, build: &str) -> Result<Vec<(Id, RoaringBitmap)>> {
        let sql = "SELECT id, gained FROM listing CROSS JOIN measurements
                   ON measurements.campaign = ?1 AND sample = id AND build = ?2
                   WHERE listing.campaign = ?1 AND measurements.edges > 0 ORDER BY arrival";
        self.store.query(sql, (self.name, build), |row| Ok((read_id(row)?, row.get::<_, Edges<_>>(1)?.0)))
    }
}

fn read_id(row: &rusqlite::Row) -> rusqlite::Result<Id> {
    Ok(row.get::<_, Word<_>>(0)?.0)
}
