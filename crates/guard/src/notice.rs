//! What the user is told beside the traffic.

use atrx_source::words::abridged;
use atrx_source::{Failure, escape};

/// Something for standard error, which clients keep in their logs.
#[derive(Debug)]
pub enum Notice {
    /// A line that is already masked and printable.
    Note(String),
    /// Something went wrong, and the guard goes on.
    Error(Failure),
}

/// The first `limit` characters of `text`, masked and printable.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    escape::printable(abridged(&atrx_secrets::masked(text), limit)).into_owned()
}
