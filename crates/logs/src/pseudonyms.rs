//! The names that stand for sessions and users in a redacted scan.

use crate::fingerprint;

/// Among a million names, the chance that any two share this many digits is 1 in 500.
const DIGITS: usize = 12;

/// Gives each name a pseudonym that depends on a secret key alone. Names are easy to guess, so a
/// plain hash would let a report's reader check a guess.
#[derive(Clone)]
pub struct Pseudonyms {
    key: String,
}

impl Pseudonyms {
    /// Scans with the same `key` give the same pseudonyms.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into() }
    }

    pub(crate) fn session(&self, id: &str) -> String {
        self.of("session", id)
    }

    pub(crate) fn user(&self, name: &str) -> String {
        self.of("user", name)
    }

    fn of(&self, kind: &str, name: &str) -> String {
        let digest = fingerprint::of_texts(&[&self.key, kind, name]);
        format!("{}-{}", &kind[..1], &digest[..DIGITS])
    }
}
