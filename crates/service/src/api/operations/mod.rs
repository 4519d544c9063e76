//! The requests, by area. Each checks what is particular to a key, and calls the function that the command line calls.

pub mod campaigns;
pub mod config;
pub mod coverage;
pub mod experiments;
pub mod findings;
pub mod keys;
pub mod notebook;
pub mod plans;
pub mod presets;
pub mod programs;
pub mod proposals;
pub mod research;
pub mod samples;
pub mod targets;
pub mod tool_calls;
pub mod workers;
