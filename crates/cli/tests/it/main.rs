//! Tests of the real binary, on the built-in engine.

mod engines;
mod fuzz;
mod import;
mod programs;
mod project;
mod suites;
