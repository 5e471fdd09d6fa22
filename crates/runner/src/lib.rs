//! Runs the test cases of Agent Threat Rules against a whole pack.
