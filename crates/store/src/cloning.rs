//! A new campaign that starts where another stands.

use crate::{Campaign, Figures, Result};

/// In each, `?1` is the original and `?2` the clone. The build comes first and the measurements before the steering,
/// so that each sample is listed once, as measured.
const COPIES: [&str; 5] = [
    "UPDATE campaigns SET (engine, second_engine, build, builds, jobs, oracles, goal) =
     (SELECT engine, second_engine, build, builds, jobs, oracles, goal FROM campaigns WHERE name = ?1) WHERE name = ?2",
    "INSERT INTO revisions SELECT ?2, number, configuration, note, undoes_to, created FROM revisions WHERE campaign = ?1",
    "INSERT INTO targets SELECT ?2, name, reached, edges, patch FROM targets WHERE campaign = ?1 ORDER BY rowid",
    "INSERT INTO measurements SELECT ?2, sample, build, ending, nanoseconds, edges, gained FROM measurements
     WHERE campaign = ?1",
    "INSERT INTO samples (campaign, id, origin, superseded_by, parent, seed, imported_from, prelude, flags, mutations, source)
     SELECT ?2, id, origin, superseded_by, parent, seed, imported_from, prelude, flags, mutations, source FROM samples
     WHERE campaign = ?1 ORDER BY arrival",
];

/// The tables that go by a sample's arrival, with their other columns.
const PARTS: [(&str, &str); 4] =
    [("steering", "priority, share, 0, plan"), ("tags", "tag"), ("summaries", "summary"), ("trees", "tree")];

impl Campaign<'_> {
    /// Copies all that steers it and its samples. Its findings, history, notes and experiments stay its own.
    pub fn clone_as(self, name: &str) -> Result<()> {
        let store = self.store;
        store.write(|| {
            store.campaign(name).claim_name()?;
            for sql in COPIES {
                store.execute(sql, (self.name, name))?;
            }
            for (table, columns) in PARTS {
                let sql = format!(
                    "INSERT INTO {table} SELECT copy.arrival, {columns} FROM samples AS copy
                     CROSS JOIN samples AS original ON original.campaign = ?1 AND original.id = copy.id
                     CROSS JOIN {table} AS part ON part.arrival = original.arrival WHERE copy.campaign = ?2"
                );
                store.execute(&sql, (self.name, name))?;
            }
            let Figures { edges, engine_edges, .. } = self.standing()?.map(|it| it.figures).unwrap_or_default();
            store
                .campaign(name)
                .set_figures(&Figures { edges, engine_edges, ..Figures::default() }, &Default::default())
        })
    }
}
