//! A compact JavaScript syntax tree in Babel's words.
//!
//! [`schema`] declares the node kinds once. A [`Tree`] holds any program made of them, and a
//! [`Context`] says what the language allows at one place in it.

mod check;
mod context;
mod json;
mod limits;
mod packed;
mod parse;
mod path;
mod print;
pub mod schema;
pub mod selector;
mod shape;
pub mod spelling;
pub mod string;
mod tree;
mod walk;

pub use check::{EarlyError, check};
pub use context::Context;
pub use json::to_json;
pub use limits::{MAX_BRACKET_DEPTH, MAX_DEPTH, MAX_SOURCE_BYTES, STACK_SIZE};
pub use packed::{pack, unpack};
pub use parse::{ParseError, SourceType, parse};
pub use path::{Path, PathError};
pub use print::{print, print_into, print_node, print_with_spans};
pub use schema::{Field, Flag, Kind, KindSet};
pub use selector::{Selector, SelectorError};
pub use tree::{Name, NodeId, Place, Tree};
pub use walk::Role;
