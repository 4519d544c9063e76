//! What the generator knows about values: the engine's types and built-ins, and the variables in scope.

mod catalog;
mod infer;
mod scope;
mod types;
mod want;

pub use catalog::{BuiltinId, Catalog, Form, Key, Owner, Pool, PropertyId};
pub use infer::{Callee, Origin, Value, key_of, member_value, members};
pub use scope::{Private, Scope, Variable};
pub use types::{Type, Types};
pub use want::{Member, Span, Want, Wants};
