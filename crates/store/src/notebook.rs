//! What the people and agents of a campaign write for each other: its research goal and its notes.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Campaign, Result};

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Goal {
    /// Empty while there is none.
    pub text: String,
    /// How often it has been changed.
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SharedNote {
    pub number: u32,
    pub author: String,
    /// In seconds since 1970.
    pub written: u64,
    pub text: String,
}

impl Campaign<'_> {
    pub fn goal(self) -> Result<Goal> {
        let sql = "SELECT goal, goal_version FROM campaigns WHERE name = ?";
        let goal = self.store.query(sql, [self.name], |row| Ok(Goal { text: row.get(0)?, version: row.get(1)? }));
        Ok(goal?.pop().unwrap_or_default())
    }

    /// Refused if it is no longer at the version that was `seen`.
    pub fn set_goal(self, text: &str, seen: Option<u32>) -> Result<Goal> {
        self.write(|| {
            self.next_version("goal", seen)?;
            self.store.execute("UPDATE campaigns SET goal = ? WHERE name = ?", (text, self.name))?;
            self.goal()
        })
    }

    /// Some of them, newest first, and how many there are.
    pub fn shared_notes(self, rows: Range<usize>) -> Result<(Vec<SharedNote>, u64)> {
        let sql =
            "SELECT number, author, written, text FROM notes WHERE campaign = ? ORDER BY number DESC LIMIT ? OFFSET ?";
        let notes = self.store.query(sql, (self.name, rows.len() as i64, rows.start as i64), read_note)?;
        Ok((notes, self.store.count("SELECT count(*) FROM notes WHERE campaign = ?", [self.name])?))
    }

    pub fn add_shared_note(self, author: &str, text: &str) -> Result<SharedNote> {
        let sql = "INSERT INTO notes (campaign, author, text) VALUES (?, ?, ?) RETURNING number, author, written, text";
        self.write(|| Ok(self.store.query(sql, (self.name, author, text), read_note)?.remove(0)))
    }

    /// None if there is no such note.
    pub fn remove_shared_note(self, number: u32) -> Result<Option<SharedNote>> {
        let sql = "DELETE FROM notes WHERE campaign = ? AND number = ? RETURNING number, author, written, text";
        Ok(self.store.query(sql, (self.name, number), read_note)?.pop())
    }
}

fn read_note(row: &rusqlite::Row) -> rusqlite::Result<SharedNote> {
    let (number, author, written, text): (_, _, i64, _) = row.try_into()?;
    Ok(SharedNote { number, author, written: written as u64, text })
}
