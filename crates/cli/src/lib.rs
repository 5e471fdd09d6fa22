//! A test runner and log scanner for Agent Threat Rules.
