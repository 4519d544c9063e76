//! The fuzzing loop: commands in, events out.

mod oracle;
mod protocol;

pub use oracle::judge;
pub use protocol::*;
