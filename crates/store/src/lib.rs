//! The workspace: a folder with one SQLite database, which several processes may use at once.
//!
//! A [`Store`] holds what all campaigns share. A [`Campaign`] is the part that belongs to one of
//! them, and a [`Run`] is the sole right to fuzz it. Each write is one transaction, on disk when it returns.

mod activity;
mod campaign;
mod columns;
mod configurations;
mod engines;
mod error;
mod findings;
mod journal;
mod keys;
mod measurements;
mod open;
mod run;
mod samples;
mod search;
mod steering;

pub use activity::{Activity, ActivityFilter};
pub use campaign::{Campaign, LastRun};
pub use configurations::Revision;
pub use error::{Error, Result};
pub use findings::{Note, Presence, Recheck, StoredFinding};
pub use keys::{Access, Capability, Key, Role};
pub use open::Store;
pub use run::{HistoryPoint, Run};
pub use samples::{Import, StoredSample};
pub use search::Search;
pub use steering::Adjustment;
