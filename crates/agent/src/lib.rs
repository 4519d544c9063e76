//! Espalier's MCP tools, agent kit, skills and research loop.

pub mod client;
pub mod mcp;

pub use client::Client;
