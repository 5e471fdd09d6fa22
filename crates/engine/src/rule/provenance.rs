//! Where a signature's indicator comes from.

use std::fmt;

use atrx_source::yaml::Node;
use serde::{Deserialize, Serialize};

/// An indicator's `provenance`. The spec names the keys `first_observed`, `source` and
/// `attribution`, and any others are kept too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance(Vec<(String, String)>);

impl Provenance {
    /// No verdict rests on it, so any value loads. One that is no mapping is taken as the `source`.
    pub(crate) fn read(node: &Node) -> Self {
        let Some(entries) = node.as_map() else {
            return Self(vec![("source".into(), node.to_text().value)]);
        };
        let mut pairs = Vec::new();
        for (key, value) in entries {
            pairs.push((key.name.clone(), value.to_text().value));
        }
        Self(pairs)
    }

    /// Its keys and values, in the order written. A value that is no string is given as JSON.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (key, value) in self.entries() {
            write!(f, "{separator}{key}: {value}")?;
            separator = ", ";
        }
        Ok(())
    }
}
