//! All that a user sees.

mod agent;
mod campaign;
mod campaigns;
mod chart;
mod config;
mod coverage;
mod engines;
mod experiments;
mod findings;
pub mod format;
mod import;
mod keys;
mod live;
mod output;
mod programs;
mod proposals;
mod steering;

pub use agent::WrittenSkill;
pub use config::fit_report;
pub use findings::Row;
pub use live::Live;
pub use output::{Output, Show, note};
pub use steering::Programs;
