//! Reads MCP logs and scans them with Agent Threat Rules.
