//! The code that a campaign is aimed at, and how much of it has been reached.

use espalier_campaign::TargetProgress;

use crate::{Campaign, Result};

#[derive(Clone, Debug)]
pub struct StoredTarget {
    /// Its name is a region, unless it is a patch.
    pub progress: TargetProgress,
    pub patch: Option<String>,
}

impl Campaign<'_> {
    /// In the order in which they were given.
    pub fn targets(self) -> Result<Vec<StoredTarget>> {
        let sql = "SELECT name, reached, edges, patch FROM targets WHERE campaign = ? ORDER BY rowid";
        self.store.query(sql, [self.name], |row| {
            let (name, reached, edges, patch): (_, u32, u32, _) = row.try_into()?;
            Ok(StoredTarget { progress: TargetProgress { name, reached: reached.into(), edges: edges.into() }, patch })
        })
    }

    /// How often they have been changed.
    pub fn targets_version(self) -> Result<u32> {
        Ok(self.column("targets_version")?.unwrap_or(0))
    }

    /// Refused if they are no longer at the version that was `seen`. Of several with one name, the last stays.
    pub fn change_targets(self, seen: Option<u32>, change: impl FnOnce(&mut Vec<StoredTarget>)) -> Result<()> {
        self.write(|| {
            self.next_version("targets", seen)?;
            let mut targets = self.targets()?;
            change(&mut targets);
            self.store.execute("DELETE FROM targets WHERE campaign = ?", [self.name])?;
            targets.iter().try_for_each(|StoredTarget { progress, patch }| {
                let values = (self.name, &progress.name, progress.reached as u32, progress.edges as u32, patch);
                self.store.execute("INSERT OR REPLACE INTO targets VALUES (?, ?, ?, ?, ?)", values).map(drop)
            })
        })
    }

    pub(crate) fn set_progress(self, TargetProgress { name, reached, edges }: &TargetProgress) -> Result<()> {
        let sql = "UPDATE targets SET reached = ?, edges = ? WHERE campaign = ? AND name = ?";
        self.store.execute(sql, (*reached as u32, *edges as u32, self.name, name)).map(drop)
    }
}
