//! One module for each command.

pub(crate) mod add_case;
pub(crate) mod compile;
pub(crate) mod completions;
pub(crate) mod coverage;
pub(crate) mod gate;
pub(crate) mod guard;
pub(crate) mod matching;
pub(crate) mod measure;
pub(crate) mod mutate;
pub(crate) mod new;
#[cfg(unix)]
pub(crate) mod pins;
pub(crate) mod policy;
#[cfg(unix)]
pub(crate) mod proxy;
pub(crate) mod report;
pub(crate) mod scan;
pub(crate) mod server;
pub(crate) mod setup;
pub(crate) mod stats;
pub(crate) mod test;
pub(crate) mod timeline;
pub(crate) mod validate;
