//! The `atrx` binary, run as people run it. One module for each command.

mod add_case;
mod compile;
mod completions;
mod config;
mod coverage;
mod daily;
mod fix_labels;
mod gate;
mod guard;
mod hooks;
mod in_traffic;
mod lookarounds;
#[cfg(unix)]
mod manual;
mod matching;
mod measure;
mod mutate;
mod new;
mod output;
mod provenance;
#[cfg(unix)]
mod proxy;
mod report;
mod review;
mod scan;
mod scan_formats;
mod scan_page;
mod scan_policy;
mod schemas;
mod secrets;
mod server;
mod sessions;
mod starter_pack;
mod stats;
mod support;
mod test;
mod test_formats;
mod timeline;
mod triage;
#[cfg(unix)]
mod unevaluable;
mod validate;
mod vetting;
mod watch;
