//! The workspace: a folder with one SQLite database, which several processes may use at once.
//!
//! A [`Store`] holds what all campaigns share. A [`Campaign`] is the part that belongs to one of
//! them, and a [`Claim`] is the sole right to fuzz it. Each write is one transaction, on disk when it returns.

mod activity;
mod backup;
mod builds;
mod campaign;
mod cloning;
mod columns;
mod configurations;
mod distilling;
mod engines;
mod error;
mod experiments;
mod findings;
mod history;
mod journal;
mod keys;
mod kin;
mod listing;
mod lock;
mod measurements;
mod notebook;
mod observer;
mod open;
mod proposals;
mod resuming;
mod run;
mod samples;
mod search;
mod steering;
mod targets;
mod tool_calls;
mod unattended;
mod workers;

pub use activity::{Activity, ActivityFilter};
pub use campaign::{Campaign, Settings, Standing};
pub use configurations::Revision;
pub use error::{Error, Result};
pub use experiments::StoredExperiment;
pub use findings::{FindingOutline, FindingSummary, Note, Presence, Recheck, StoredFinding};
pub use history::Figures;
pub use keys::{Access, Capability, Key, Role};
pub use listing::{SampleFilter, SampleOrder};
pub use notebook::{Goal, SharedNote};
pub use observer::ObservedStep;
pub use open::Store;
pub use proposals::{Decision, Motion, Proposal, ProposalState};
pub use run::{Claim, Run};
pub use samples::{Import, StoredSample};
pub use search::Search;
pub use steering::Adjustment;
pub use targets::StoredTarget;
pub use tool_calls::{ToolCall, ToolUse};
pub use workers::Worker;

/// In seconds since 1970.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs())
}
