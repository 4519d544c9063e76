//! Espalier's MCP tools, agent kit, skills and research loop.

pub mod client;

pub use client::Client;
