//! A compact JavaScript syntax tree in Babel's words.
//!
//! [`schema`] declares the node kinds once. A [`Tree`] holds any program made of them, and a
//! [`Context`] says what the language allows at one place in it.

mod context;
pub mod schema;
pub mod string;
mod tree;
mod walk;

pub use context::Context;
pub use schema::{Field, Flag, Kind, KindSet};
pub use tree::{Name, NodeId, Place, Tree};
pub use walk::Role;
