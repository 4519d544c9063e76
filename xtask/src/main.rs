//! Benchmarks and conformance runs.

fn main() {}
