//! A campaign's figures: the latest, and a bounded number of earlier ones.

use std::collections::BTreeMap;

use espalier_campaign::{Statistics, Yield};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::Json;
use crate::{Campaign, Result};

/// Points are added no closer together than this many would be, spread over all of the fuzzing so far.
const EVEN_POINTS: f64 = 250.0;
const MOST_POINTS: u32 = 500;

/// A campaign at one moment. Time and counts are of all its runs together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    /// In seconds since 1970.
    pub time: u64,
    /// Of fuzzing.
    pub seconds: f64,
    pub executions: u64,
    pub new_samples: u64,
    /// New samples that ran to their end without an exception.
    pub valid: u64,
    /// Executions a second, since the moment before.
    pub speed: f64,
    /// Of the new samples since the moment before.
    pub valid_share: f64,
    pub edges: u64,
    /// How many the engine has.
    pub engine_edges: u64,
    pub corpus: u64,
    /// Samples that wait for their first run on this build.
    pub unmeasured: u64,
    pub findings: u64,
}

impl Figures {
    /// The figures now, where these are the ones that the run began with. The rates are the whole run's.
    pub fn after(&self, run: &Statistics) -> Self {
        let &Statistics { edges, engine_edges, corpus, unmeasured, findings, .. } = run;
        let now = Self {
            time: crate::now(),
            seconds: self.seconds + run.elapsed.as_secs_f64(),
            executions: self.executions + run.executions,
            new_samples: self.new_samples + run.new_samples,
            valid: self.valid + run.valid,
            edges,
            engine_edges,
            corpus,
            unmeasured,
            findings,
            ..*self
        };
        now.since(self)
    }

    /// With the rates between the two moments. Without a new sample between them, the earlier rates stay.
    pub fn since(self, earlier: &Self) -> Self {
        let (seconds, new_samples) = (self.seconds - earlier.seconds, self.new_samples - earlier.new_samples);
        let (executions, valid) = (self.executions - earlier.executions, self.valid - earlier.valid);
        Self {
            speed: if executions == 0 { earlier.speed } else { executions as f64 / seconds },
            valid_share: if new_samples == 0 { earlier.valid_share } else { valid as f64 / new_samples as f64 },
            ..self
        }
    }

    /// Whether enough time has passed for another point of a history.
    pub(crate) fn is_due_after(&self, point: &Self) -> bool {
        self.seconds - point.seconds >= (self.seconds / EVEN_POINTS).max(1.0)
    }
}

impl Campaign<'_> {
    /// Oldest first.
    pub fn history(self) -> Result<Vec<Figures>> {
        let sql = "SELECT figures FROM history WHERE campaign = ? ORDER BY seconds";
        let mut earlier = Figures::default();
        self.store.query(sql, [self.name], |row| {
            earlier = row.get::<_, Json<Figures>>(0)?.0.since(&earlier);
            Ok(earlier)
        })
    }

    /// Of all runs, by the mutator's name.
    pub fn yields(self) -> Result<BTreeMap<String, Yield>> {
        Ok(self.column::<Json<_>>("yields")?.map(|json| json.0).unwrap_or_default())
    }

    pub(crate) fn set_figures(self, figures: &Figures, yields: &BTreeMap<String, Yield>) -> Result<()> {
        let sql = "UPDATE campaigns SET figures = ?, yields = ? WHERE name = ?";
        self.store.execute(sql, (Json(figures), Json(yields), self.name)).map(drop)
    }

    /// Past the limit, the point goes whose neighbours are closest together. The first and the last always stay.
    pub(crate) fn add_point(self, figures: &Figures) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO history VALUES (?, ?, ?)";
        self.store.execute(sql, (self.name, figures.seconds, Json(figures)))?;
        let sql = "DELETE FROM history WHERE campaign = ?1 AND (SELECT count(*) FROM history WHERE campaign = ?1) > ?2
                   AND seconds = (SELECT seconds FROM history WHERE campaign = ?1 WINDOW time AS (ORDER BY seconds)
                                  ORDER BY lead(seconds) OVER time - lag(seconds) OVER time NULLS LAST LIMIT 1)";
        self.store.execute(sql, (self.name, MOST_POINTS)).map(drop)
    }
}
