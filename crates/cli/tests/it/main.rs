//! Tests of the real binary, on the built-in engine.

mod campaigns;
mod config;
mod coverage;
mod engines;
mod findings;
mod fleet;
mod fuzz;
mod import;
mod kit;
mod oracles;
mod planted;
mod programs;
mod project;
mod server;
mod skills;
mod steering;
mod suites;
mod unattended;
mod workspace;
