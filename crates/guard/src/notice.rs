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

/// `text` on one line, masked whatever the options say.
pub(crate) fn printable(text: &str) -> String {
    escape::printable(atrx_secrets::masked(text)).into_owned()
}

/// The first `limit` characters of `text`, printable. It is masked before it is cut, since half a
/// credential would not be known for one.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    printable(&abridged(&atrx_secrets::masked(text), limit))
}
