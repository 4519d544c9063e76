//! A campaign's workers, and how much of what each has sent is stored.

use espalier_campaign::{Delivery, WorkerState, WorkerStatus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::Json;
use crate::{Campaign, Result};

/// After so many seconds without a report, a worker is silent.
const SILENCE: u32 = 10;
/// A silent worker is listed for a week.
const LISTED_SECONDS: u32 = 7 * 24 * 60 * 60;
const MOST_WORKERS: u32 = 10_000;
/// A batch that is sent again after a year is taken for a new one.
const DELIVERY_SECONDS: u32 = 365 * 24 * 60 * 60;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Worker {
    /// It is another with each start of the worker.
    pub id: String,
    #[serde(flatten)]
    pub status: WorkerStatus,
    /// When it first reported, in seconds since 1970.
    pub joined: u64,
    /// When it last did.
    pub seen: u64,
}

impl Campaign<'_> {
    /// By name. A silent one is left out once another has come in its name.
    pub fn workers(self) -> Result<Vec<Worker>> {
        let sql = "SELECT session, status, joined, seen, seen + ?2 < unixepoch() AS silent FROM workers AS it
                   WHERE campaign = ?1 AND NOT (silent AND EXISTS (SELECT 1 FROM workers WHERE campaign = ?1
                   AND name = it.name AND joined >= it.seen AND joined > it.joined)) ORDER BY name, joined";
        self.store.query(sql, (self.name, SILENCE), |row| {
            let (id, Json(mut status), joined, seen, is_silent) =
                <(_, Json<WorkerStatus>, i64, i64, _)>::try_from(row)?;
            if is_silent {
                (status.state, status.speed) = (WorkerState::Silent, 0.0);
            }
            Ok(Worker { id, status, joined: joined as u64, seen: seen as u64 })
        })
    }

    /// Notes that these sessions have just reported.
    pub fn see_workers(self, workers: &[(String, WorkerStatus)]) -> Result<()> {
        let sql = "INSERT INTO workers (campaign, session, name, status) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET seen = excluded.seen, status = excluded.status";
        let see = |(session, status): &(String, WorkerStatus)| {
            self.store.execute(sql, (self.name, session, &status.name, Json(status))).map(drop)
        };
        self.write(|| workers.iter().try_for_each(see))
    }

    /// Drops the records of workers that are long gone.
    pub fn forget_old_workers(self) -> Result<()> {
        self.write(|| {
            let sql = "DELETE FROM workers WHERE campaign = ?1 AND (seen + ?2 < unixepoch() OR session IN
                       (SELECT session FROM workers WHERE campaign = ?1 ORDER BY seen DESC LIMIT -1 OFFSET ?3))";
            self.store.execute(sql, (self.name, LISTED_SECONDS, MOST_WORKERS))?;
            let sql = "DELETE FROM deliveries WHERE campaign = ? AND stored + ? < unixepoch()";
            self.store.execute(sql, (self.name, DELIVERY_SECONDS)).map(drop)
        })
    }

    /// The number of the session's last batch that is stored, or 0.
    pub fn delivered(self, session: &str) -> Result<u64> {
        let sql = "SELECT coalesce(max(number), 0) FROM deliveries WHERE campaign = ? AND session = ?";
        self.store.count(sql, (self.name, session))
    }

    /// Notes that workers are asked to fuzz this build, and returns all that they ever were.
    pub fn assign_build(self, build: &str) -> Result<Vec<String>> {
        self.write(|| self.store.execute("INSERT OR IGNORE INTO assigned_builds VALUES (?, ?)", (self.name, build)))?;
        self.store.query("SELECT build FROM assigned_builds WHERE campaign = ?", [self.name], |row| row.get(0))
    }

    pub(crate) fn set_delivered(self, Delivery { session, number }: &Delivery) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO deliveries (campaign, session, number) VALUES (?, ?, ?)";
        self.store.execute(sql, (self.name, session, *number as i64)).map(drop)
    }
}
