//! What users say about single samples: priorities, tags, plans and shares of the time.

use espalier_campaign::{Id, Priority};
use espalier_generate::Plan;
use rusqlite::ToSql;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Word};
use crate::{Campaign, Error, Result};

/// Shares that were divided evenly may not add up exactly.
const ROUNDING: f64 = 1e-9;

/// A change to some samples. What it leaves out stays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Adjustment {
    pub priority: Option<Priority>,
    /// The part of all time, from 0 to 1, that the samples get between them.
    pub share: Option<f64>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
}

impl Campaign<'_> {
    /// Changes all of the samples or none. The smaller form of one that is superseded stands in for it.
    pub fn adjust(self, samples: &[Id], adjustment: &Adjustment) -> Result<()> {
        let Adjustment { priority, share, add_tags, remove_tags } = adjustment;
        let share = share.map(|share| share / samples.len() as f64);
        self.write(|| {
            self.count_change()?;
            for &sample in samples {
                let arrival = self.active_arrival(sample)?;
                priority.map_or(Ok(()), |priority| self.steer(arrival, "priority", &Word(priority)))?;
                share.map_or(Ok(()), |share| self.steer(arrival, "share", &share))?;
                for tag in remove_tags {
                    self.store.execute("DELETE FROM tags WHERE arrival = ? AND tag = ?", (arrival, tag))?;
                }
                for tag in add_tags {
                    self.store.execute("INSERT OR IGNORE INTO tags VALUES (?, ?)", (arrival, tag))?;
                }
            }
            let sql =
                "SELECT total(share) FROM steering CROSS JOIN samples USING (arrival) WHERE share > 0 AND campaign = ?";
            let total: f64 = self.store.query(sql, [self.name], |row| row.get(0))?[0];
            if total > 1.0 + ROUNDING { Err(Error::Overbooked(total)) } else { Ok(()) }
        })
    }

    /// A plan's paths hold in this very text, so a sample that was superseded becomes active again.
    pub fn set_plan(self, sample: Id, plan: Option<&Plan>) -> Result<()> {
        self.write(|| {
            self.count_change()?;
            if plan.is_some() {
                self.set_superseded_by(sample, None)?;
            }
            self.steer(self.arrival(sample)?.0, "plan", &plan.map(Json))
        })
    }

    /// Gives a smaller form its sample's tags, and any priority that the campaign had not yet heard of.
    pub(crate) fn hand_down(self, larger: Id, smaller: Id, priority: Priority) -> Result<()> {
        let (from, to) = (self.arrival(larger)?.0, self.arrival(smaller)?.0);
        self.store.execute("INSERT OR IGNORE INTO tags SELECT ?, tag FROM tags WHERE arrival = ?", (to, from))?;
        let sql = "SELECT priority FROM steering WHERE arrival = ?";
        let latest = self.store.query(sql, [from], |row| Ok(row.get::<_, Word<Priority>>(0)?.0))?[0];
        if latest != priority {
            self.count_change()?;
        }
        self.steer(to, "priority", &Word(latest))
    }

    /// How often the steering of samples has been changed.
    pub(crate) fn changes(self) -> Result<i64> {
        Ok(self.column("changes")?.unwrap_or(0))
    }

    fn count_change(self) -> Result<()> {
        self.store.execute("UPDATE campaigns SET changes = changes + 1 WHERE name = ?", [self.name]).map(drop)
    }

    fn steer(self, arrival: i64, column: &str, value: &dyn ToSql) -> Result<()> {
        let changes = "SELECT changes FROM campaigns WHERE name = ?";
        let sql = format!("UPDATE steering SET {column} = ?, changed = ({changes}) WHERE arrival = ?");
        self.store.execute(&sql, (value, self.name, arrival)).map(drop)
    }

    fn active_arrival(self, sample: Id) -> Result<i64> {
        let (arrival, smaller) = self.arrival(sample)?;
        smaller.filter(|&smaller| smaller != sample).map_or(Ok(arrival), |smaller| self.active_arrival(smaller))
    }

    /// A sample's row, and what superseded it.
    fn arrival(self, sample: Id) -> Result<(i64, Option<Id>)> {
        let sql = "SELECT arrival, superseded_by FROM samples WHERE campaign = ? AND id = ?";
        let mut statement = self.store.connection.prepare_cached(sql)?;
        let (arrival, smaller): (_, Option<Word<_>>) =
            statement.query_one((self.name, Word(sample)), |row| row.try_into())?;
        Ok((arrival, smaller.map(|id| id.0)))
    }
}
