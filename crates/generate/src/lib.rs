//! Generates, mutates and reduces JavaScript programs. It does no I/O.

pub mod description;
pub mod reduce;
pub mod text;
pub mod weights;
