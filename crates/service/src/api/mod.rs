//! What a key may ask for. Each [`Operation`] is one row of [`routes`], and every call goes through [`Api::dispatch`].
//!
//! The REST server, its OpenAPI document and the MCP tools are all derived from that table.

mod dispatch;
mod gate;
pub mod http;
pub mod operations;
mod paging;
mod problem;
mod route;
mod table;
mod versioned;

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::dispatch::{Api, Context};
pub use self::paging::{Page, Paging};
pub use self::problem::Problem;
pub use self::route::{Method, Route};
pub use self::table::routes;
pub use self::versioned::Versioned;
use crate::{Error, Result};

/// A request. The type's name is the operation's id, and its doc comment the summary.
///
/// No field may name a program or a path on the server, or ask for a run without the sandbox.
pub trait Operation: Serialize + DeserializeOwned + JsonSchema + 'static {
    type Output: Serialize + DeserializeOwned + JsonSchema;

    /// The caller has the row's capability, and the campaign in its path exists and is open to them.
    fn run(self, context: &Context) -> Result<Self::Output>;
}

/// Refuses a value beyond its limit.
pub(crate) fn at_most<T: PartialOrd + Display>(what: &str, value: T, limit: T) -> Result<T> {
    if value <= limit { Ok(value) } else { Err(Error::Invalid(format!("{what} is at most {limit}, not {value}"))) }
}
