//! Carries a campaign's commands and events between machines, over NATS JetStream.
//!
//! The server's [`Station`] writes a feed of [`Note`]s, which any number of workers read through a [`Link`]. Each
//! worker's [`Courier`] keeps what it finds on disk, and reports it until a [`Receipt`] says that the workspace has
//! it. So nothing that the broker holds is the only copy. `docs/fleet.md` gives the reasons.

mod broker;
mod courier;
mod link;
mod message;
mod outbox;
mod parcel;
mod reader;
mod spool;
mod station;

use std::io;
use std::path::PathBuf;

pub use broker::{Broker, BrokerOptions};
pub use courier::Courier;
pub use link::Link;
pub use message::{Batch, Note, Receipt, Report, Terms};
pub use parcel::{Parcel, Unreadable};
pub use reader::Reader;
pub use station::Station;

/// A server and its workers must have the same.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// No message holds a secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the NATS URL: {0}")]
    Url(io::Error),
    #[error("cannot use the credentials in {path}: {cause}")]
    Credentials { path: PathBuf, cause: io::Error },
    #[error("cannot connect to the broker at {address}: {cause}")]
    Connect { address: String, cause: async_nats::ConnectError },
    #[error("another server runs a campaign `{0}` on this broker; use another name, or another NATS account")]
    Taken(String),
    #[error("cannot use the spool in {path}: {cause}")]
    Spool { path: PathBuf, cause: io::Error },
}
