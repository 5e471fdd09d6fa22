//! What `scan`, `scan-skill` and `timeline` share: setting a scan up, and giving it an exit status.

pub(crate) mod baseline;
pub(crate) mod job;
mod progress;
mod redaction;
mod run;
pub(crate) mod trust;
