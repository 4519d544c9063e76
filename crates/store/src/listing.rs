//! Pages of the active corpus. Sorting and counting read only `listing`, whose rows are a few bytes each.

use std::ops::Range;

use espalier_campaign::{Ending, Id, Origin, Priority};
use rusqlite::{ToSql, params_from_iter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{Campaign, Result, StoredSample};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SampleOrder {
    #[default]
    Newest,
    Oldest,
    Smallest,
    Largest,
    /// By the edges that each was first to reach.
    MostEdges,
}

/// A sample must meet all that is given.
#[derive(Debug, Default)]
pub struct SampleFilter<'a> {
    pub origin: Option<Origin>,
    pub priority: Option<Priority>,
    pub outcome: Option<Ending>,
    pub has_plan: Option<bool>,
    pub tag: Option<&'a str>,
    pub parent: Option<Id>,
    pub among: Option<&'a [Id]>,
    pub except: &'a [Id],
}

impl Campaign<'_> {
    /// One page, and how many samples there are on all of them.
    pub fn page(
        self,
        filter: &SampleFilter,
        order: SampleOrder,
        rows: Range<usize>,
    ) -> Result<(Vec<StoredSample>, u64)> {
        let (condition, values) = filter.to_sql(self.name);
        let order = match order {
            SampleOrder::Newest => "arrival DESC",
            SampleOrder::Oldest => "arrival",
            SampleOrder::Smallest => "size, arrival",
            SampleOrder::Largest => "size DESC, arrival DESC",
            SampleOrder::MostEdges => "edges DESC, arrival DESC",
        };
        let (offset, limit) = (rows.start, rows.len());
        let _snapshot = self.store.connection.unchecked_transaction()?;
        let sql =
            format!("SELECT arrival FROM listing WHERE {condition} ORDER BY {order} LIMIT {limit} OFFSET {offset}");
        let arrivals: Vec<i64> = self.store.query(&sql, params_from_iter(&values), |row| row.get(0))?;
        let sql = format!("SELECT count(*) FROM listing WHERE {condition}");
        let is_filtered = values.len() > 1;
        let total = match arrivals.len() {
            _ if !is_filtered => self.count_corpus()?,
            // The last page tells the total, which spares a rare filter a second pass.
            found if found < limit && (found > 0 || offset == 0) => (offset + found) as u64,
            _ => self.store.count(&sql, params_from_iter(&values))?,
        };
        let build = self.build()?;
        let mut samples = Vec::new();
        for arrival in arrivals {
            samples.extend(self.select(build.as_deref(), "arrival = ?3", &arrival)?);
        }
        Ok((samples, total))
    }

    pub fn count_corpus(self) -> Result<u64> {
        Ok(self.column::<u32>("corpus")?.unwrap_or(0).into())
    }
}

impl SampleFilter<'_> {
    /// Only what is given enters the condition, so that SQLite can choose an index by it.
    fn to_sql<'a>(&'a self, campaign: &'a str) -> (String, Vec<Box<dyn ToSql + 'a>>) {
        fn boxed<'a>(value: Option<impl ToSql + 'a>) -> Option<Box<dyn ToSql + 'a>> {
            Some(Box::new(value?))
        }
        let [among, except] = ["IN", "NOT IN"].map(|test| {
            format!("arrival {test} (SELECT arrival FROM samples WHERE campaign = ?1 AND id IN (SELECT value FROM json_each(?)))")
        });
        let tests = [
            ("campaign = ?", boxed(Some(campaign))),
            ("origin = ?", boxed(self.origin.map(Word))),
            ("priority = ?", boxed(self.priority.map(Word))),
            ("ending = ?", boxed(self.outcome.map(Word))),
            ("has_plan = ?", boxed(self.has_plan)),
            ("tags IS NOT NULL AND instr(' ' || tags || ' ', ' ' || ? || ' ')", boxed(self.tag)),
            (
                "arrival IN (SELECT arrival FROM samples WHERE campaign = ?1 AND parent = ?)",
                boxed(self.parent.map(Word)),
            ),
            (among.as_str(), boxed(self.among.map(Json))),
            (except.as_str(), boxed((!self.except.is_empty()).then_some(Json(self.except)))),
        ];
        let (tests, values): (Vec<_>, _) = tests.into_iter().filter_map(|(test, value)| Some((test, value?))).unzip();
        (tests.join(" AND "), values)
    }
}
