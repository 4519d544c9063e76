//! Runs one script in a JavaScript engine and reports what it reached.
//!
//! A [`Registration`] is what a workspace stores. It resolves to an [`Engine`], from which each job
//! makes its own [`Executor`].

mod breakpoints;
mod cache;
mod calibrate;
mod crash;
mod discover;
mod edges;
mod engine;
mod error;
mod executor;
mod health;
mod invocation;
mod native;
mod oracle_profile;
mod outcome;
mod profile;
mod registration;
mod reprl;
mod trace;

pub use cache::Cache;
pub use crash::Crash;
pub use discover::{DiscoveryError, discover};
pub use edges::EdgeSet;
pub use engine::Engine;
pub use error::{EngineError, StartFailure};
pub use espalier_sandbox::Confinement;
pub use executor::{Execution, Executor, Limits};
pub use health::{Check, check_health};
pub use invocation::Invocation;
pub use native::{Detail, Place, SourceMap};
pub use oracle_profile::{BytecodeProfile, JitProfile, OracleProfile, SelfCheck, Tier};
pub use outcome::Outcome;
pub use profile::Profile;
pub use registration::{Registration, Shell};
