//! Loads Agent Threat Rules and evaluates events against them.
