//! The parts of a result that stands for a problem in a rule file.

use atrx_engine::Diagnostic;
use sha2::{Digest, Sha256};

use super::Location;

pub(crate) fn location(diagnostic: &Diagnostic) -> Location {
    Location { file: diagnostic.source.name().into(), line: Some(diagnostic.position().0 as u64) }
}

/// The message and its help, on one line.
pub(crate) fn message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.iter().flat_map(|help| help.lines());
    Vec::from_iter([diagnostic.message.as_str()].into_iter().chain(help)).join("; ")
}

/// A short digest of whatever makes the problem the same one from run to run.
pub(crate) fn fingerprint(identity: &str) -> String {
    hex::encode(&Sha256::digest(identity)[..8])
}
