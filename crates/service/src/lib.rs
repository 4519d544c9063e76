//! Every operation that a user can ask of Espalier, once.
//!
//! Each is a plain function from a serialisable request to a serialisable result, in the module of its
//! area. Those that use a workspace also take a [`Scope`]. Call them on a thread with [`STACK_SIZE`].
//! Those that others than the machine's owner may ask for are listed in [`api`].

pub mod access;
pub mod activity;
pub mod api;
pub mod backup;
pub mod campaigns;
pub mod config;
pub mod corpus;
pub mod coverage;
mod descriptions;
mod diff;
pub mod distill;
pub mod doctor;
pub mod engines;
mod error;
pub mod experiments;
pub mod findings;
pub mod fleet;
pub mod fuzz;
pub mod import;
pub mod keys;
pub mod lineage;
pub mod observer;
pub mod outline;
pub mod plans;
pub mod playground;
pub mod preview;
pub mod proposals;
pub mod related;
pub mod search;
pub mod skill;
mod source;
pub mod syntax;
pub mod targets;
pub mod tool_calls;

use std::ops::RangeTo;
use std::path::PathBuf;

pub use error::{Error, Result};
pub use espalier_ast::STACK_SIZE;
use espalier_store::Store;
use serde::{Deserialize, Serialize};
pub use source::Source;

/// The seeds that Espalier picks itself, which survive any reader of JSON.
const SEEDS: RangeTo<u64> = ..1 << 53;
const MAX_NAME_BYTES: usize = 200;

/// Where an operation takes place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub workspace: PathBuf,
    pub campaign: String,
    /// What the key that asks may do. Without one, it is the machine's owner who asks.
    pub access: Option<access::Access>,
}

impl Scope {
    /// For operations that store nothing, and so leave no workspace behind.
    fn open(&self) -> Result<Store> {
        Ok(Store::open(&self.workspace)?)
    }

    fn create(&self) -> Result<Store> {
        Ok(Store::create(&self.workspace)?)
    }
}

/// Refuses a name that would need quoting somewhere. `what` is "an engine's name" or the like.
fn check_name(what: &'static str, name: &str) -> Result<()> {
    api::at_most(&format!("the length of {what}"), name.len(), MAX_NAME_BYTES)?;
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    if is_plain { Ok(()) } else { Err(Error::Name { what, name: name.to_owned() }) }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The text, or as much of it as fits in about so many bytes, and `…`.
fn cut_short(text: String, bytes: usize) -> String {
    if text.len() <= bytes { text } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

/// The cores that this process may use.
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A thread's result. Its panic becomes the caller's.
fn join<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
