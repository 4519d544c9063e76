//! Real campaigns on the built-in QuickJS, bounded by executions.

mod commands;
mod corpus;
mod findings;
mod harness;
