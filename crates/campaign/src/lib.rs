//! The fuzzing loop: commands in, events out.
//!
//! [`run`] starts one thread for each job and carries out [`Command`]s until the campaign ends. The jobs share a
//! corpus and the findings, and report each change to them as an [`Event`]. `docs/campaigns.md` gives the reasons,
//! and `tuning.rs` holds the numbers.

mod aim;
mod corpus;
mod counters;
mod error;
mod findings;
mod flags;
mod job;
mod oracles;
mod protocol;
mod settings;
mod shared;
mod standalone;
mod supervisor;
mod tuning;

pub use aim::{Aim, Target};
pub use error::Error;
pub use findings::Reproduction;
pub use flags::{Flags, flags_line};
pub use oracles::{Examiner, Obstacle, Side, Verdict, judge, sides};
pub use protocol::*;
pub use settings::check_config;
pub use standalone::{examine, observe, reduce, replay, reproduce, triage};
pub use supervisor::{Setup, run};
