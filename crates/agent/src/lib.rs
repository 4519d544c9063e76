//! Espalier's MCP tools, agent kit, skills and research loop.
