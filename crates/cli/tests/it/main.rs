//! Tests of the real binary, on the built-in engine.

mod config;
mod coverage;
mod engines;
mod fuzz;
mod import;
mod programs;
mod project;
mod steering;
mod suites;
