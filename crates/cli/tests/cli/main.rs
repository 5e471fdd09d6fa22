//! The `atrx` binary, run as people run it. One module for each command.

mod completions;
mod config;
mod gate;
mod guard;
mod matching;
mod measure;
mod new;
mod output;
mod report;
mod scan;
mod scan_formats;
mod scan_policy;
mod starter_pack;
mod stats;
mod support;
mod test;
mod test_formats;
mod triage;
#[cfg(unix)]
mod tutorial;
mod validate;
mod watch;
