//! Generates, mutates and reduces JavaScript programs. It does no I/O.
//!
//! A [`Model`] joins a user's [`Config`] with what an engine says about itself, and a [`Generator`] draws from it.

mod build;
pub mod config;
pub mod description;
pub mod fit;
mod focus;
mod generator;
mod idiom;
mod knowledge;
mod learning;
mod model;
mod mutate;
mod names;
pub mod observe;
pub mod reduce;
mod steering;
pub mod text;
mod wasm;
pub mod weights;

pub use config::{Config, ConfigError, Plan};
pub use generator::{Generator, Program, SwitchedOff, Variant};
pub use learning::Feedback;
pub use model::Model;
pub use mutate::{Mutation, Mutator};
pub use observe::Observations;
