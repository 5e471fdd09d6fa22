//! `atrx policy`: print the built-in policy.

use std::io::Write;

use atrx_policy::PolicySet;
use atrx_report::Status;
use atrx_report::output::Output;

use crate::error::{self, Error};

pub(crate) fn run() -> Result<Status, Error> {
    let mut out = Output::stdout();
    let written = out.write_all(PolicySet::BUILTIN_YAML.as_bytes());
    error::close(out, written, Status::Clean)
}
