//! What the generator knows about values: the engine's types and built-ins, and the variables in scope.

mod catalog;
mod expect;
mod infer;
mod scope;
mod types;
mod value;
mod want;

pub use catalog::{BuiltinId, Catalog, Form, Key, Owner, PropertyId};
pub use infer::Callee;
pub use scope::{Private, Scope, Variable};
pub use types::{Type, Types};
pub use value::{Origin, Value, key_of, member_value, members};
pub use want::{Member, Span, Want, Wants};
