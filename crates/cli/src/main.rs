//! A fuzzer for JavaScript engines, steered along the syntax tree.

fn main() {}
