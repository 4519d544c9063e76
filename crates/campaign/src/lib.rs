//! The fuzzing loop: commands in, events out.

mod protocol;

pub use protocol::*;
