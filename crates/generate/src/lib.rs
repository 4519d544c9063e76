//! Generates, mutates and reduces JavaScript programs. It does no I/O.

pub mod config;
pub mod description;
pub mod fit;
mod mutate;
pub mod reduce;
pub mod text;
pub mod weights;

pub use config::{Config, ConfigError, Plan};
pub use mutate::{Mutation, Mutator};
