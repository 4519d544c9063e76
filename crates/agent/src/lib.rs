//! Espalier's MCP tools, agent kit, skills and research loop.

pub mod client;
mod error;
mod files;
pub mod kit;
pub mod mcp;
mod model;
pub mod research;
pub mod skill;

pub use client::Client;
pub use error::{Error, Result};
pub use model::Model;
