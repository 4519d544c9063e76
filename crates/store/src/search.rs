//! Finds samples of the active corpus, on every core. A summary rules most of them out at a glance, and the
//! stored tree decides on the rest.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicUsize};
use std::thread;

use espalier_ast::selector::Filter;
use espalier_ast::{Selector, Tree, parse, unpack};
use espalier_campaign::{Id, Origin, Priority};
use rusqlite::{OptionalExtension, Row};

use crate::columns::Word;
use crate::{Campaign, Error, Result, Store};

/// How many rows a thread takes at a time.
const STRETCH: i64 = 128;

/// A sample must meet all that is given.
#[derive(Debug)]
pub struct Search<'a> {
    pub selector: Option<Selector>,
    pub text: Option<&'a str>,
    pub origin: Option<Origin>,
    pub priority: Option<Priority>,
    pub tag: Option<&'a str>,
}

impl Campaign<'_> {
    /// The oldest matches, up to the limit.
    pub fn search(self, search: &Search, limit: usize, threads: usize) -> Result<Vec<Id>> {
        let (folder, name, last) = (&self.store.folder, self.name, self.store.last_arrival()?);
        let filter = search.selector.as_ref().map(Selector::filter);
        let (next, found) = (AtomicI64::new(1), AtomicUsize::new(0));
        // Stretches are taken in order and always finished, so the matches have no gap.
        let work = || -> Result<Vec<(i64, Id)>> {
            let store = Store::open(folder)?;
            let _snapshot = store.connection.unchecked_transaction()?;
            let mut matches = Vec::new();
            while found.load(Relaxed) < limit
                && let start = next.fetch_add(STRETCH, Relaxed)
                && start <= last
            {
                let more = store.campaign(name).search_stretch(search, filter.as_ref(), start..start + STRETCH)?;
                found.fetch_add(more.len(), Relaxed);
                matches.extend(more);
            }
            Ok(matches)
        };
        let mut matches = thread::scope(|scope| -> Result<_> {
            let spawn = |_| thread::Builder::new().stack_size(espalier_ast::STACK_SIZE).spawn_scoped(scope, work);
            let workers: Vec<_> = (0..threads).map(spawn).collect::<std::io::Result<_>>().map_err(Error::at(folder))?;
            let parts = workers.into_iter().map(|worker| worker.join().expect("a search does not panic"));
            Ok(parts.collect::<Result<Vec<_>>>()?.concat())
        })?;
        matches.sort_unstable();
        Ok(matches.into_iter().take(limit).map(|(_, id)| id).collect())
    }

    fn search_stretch(self, search: &Search, filter: Option<&Filter>, rows: Range<i64>) -> Result<Vec<(i64, Id)>> {
        let candidates: Vec<Option<i64>> = match filter {
            None => rows.map(Some).collect(),
            Some(filter) => {
                let sql = "SELECT arrival, summary FROM summaries WHERE arrival >= ? AND arrival < ?";
                self.store.query(sql, (rows.start, rows.end), |row| {
                    filter.admits(row.get_ref(1)?.as_blob()?).then(|| row.get(0)).transpose()
                })?
            }
        };
        let undecided = search.selector.as_ref().filter(|_| filter.is_some_and(|filter| !filter.is_exact()));
        let read = |row: &Row| {
            let source = row.get_ref(1)?.as_str()?;
            search.text.is_none_or(|text| source.contains(text)).then(|| row.get::<_, Word<Id>>(0)).transpose()
        };
        let mut statement = self.store.connection.prepare_cached(
            "SELECT id, iif(?3, source, '') FROM steering CROSS JOIN samples USING (arrival)
             WHERE arrival = ?1 AND campaign = ?2 AND superseded_by IS NULL
             AND (?4 IS NULL OR origin = ?4) AND (?5 IS NULL OR priority = ?5)
             AND (?6 IS NULL OR EXISTS (SELECT 1 FROM tags WHERE tags.arrival = ?1 AND tag = ?6))",
        )?;
        let mut matches = Vec::new();
        for arrival in candidates.into_iter().flatten() {
            let Search { text, origin, priority, tag, .. } = *search;
            let values = (arrival, self.name, text.is_some(), origin.map(Word), priority.map(Word), tag);
            let Some(Word(id)) = statement.query_row(values, read).optional()?.flatten() else { continue };
            if let Some(selector) = undecided
                && self.store.tree(arrival)?.is_none_or(|tree| selector.find(&tree).is_empty())
            {
                continue;
            }
            matches.push((arrival, id));
        }
        Ok(matches)
    }
}

impl Store {
    /// A tree that was stored under another node schema is parsed again.
    fn tree(&self, arrival: i64) -> Result<Option<Tree>> {
        let sql = "SELECT tree FROM trees WHERE arrival = ?";
        if let Some(Some(tree)) = self.query(sql, [arrival], |row| Ok(unpack(row.get_ref(0)?.as_blob()?)))?.pop() {
            return Ok(Some(tree));
        }
        let sql = "SELECT source FROM samples WHERE arrival = ?";
        Ok(self.query(sql, [arrival], |row| Ok(parse(row.get_ref(0)?.as_str()?, None).ok()))?.pop().flatten())
    }
}
