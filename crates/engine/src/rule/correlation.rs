//! A correlation rule: findings of other rules that belong together.

use std::fmt;
use std::time::Duration;

use atrx_source::Spanned;
use serde::{Deserialize, Serialize};

/// `correlation_logic`. The rule's conditions are its `source_rules`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Correlation {
    /// For each finding that it needs, the index of the condition that the finding must fit.
    pub links: Vec<usize>,
    /// Whether each link must come in a later message than the one before.
    pub is_ordered: bool,
    /// The most time between its first link and its last.
    pub within: Option<Duration>,
    /// Whether its links must share a session.
    pub joins_session: bool,
    /// Whether its links must share a tool.
    pub joins_tool: bool,
}

impl Correlation {
    /// The most items of `source_rules` or of `sequence`. Each source has a bit in a `u32`.
    pub(crate) const MAX_SOURCES: usize = 32;
    /// The greatest `threshold` of a count.
    pub const MAX_LINKS: usize = 1000;
}

/// One of `source_rules`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RuleSelector {
    pub(crate) by_category: bool,
    /// A `*` stands for any text.
    pub(crate) name: Spanned<String>,
}

impl RuleSelector {
    pub(crate) fn matches(&self, id: &str, category: &str) -> bool {
        let text = if self.by_category { category } else { id };
        matches_wildcard(&self.name.value, text)
    }
}

impl fmt::Display for RuleSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = if self.by_category { "category" } else { "id" };
        write!(f, "a rule with the {key} `{}`", self.name.value)
    }
}

fn matches_wildcard(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let first = pieces.next().unwrap_or_default();
    let Some(mut rest) = text.strip_prefix(first) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    for piece in pieces {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    use super::matches_wildcard;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["ab-12", "ab*", "*12", "a*-*2", "*", "ab-12*"] {
            assert!(matches_wildcard(pattern, "ab-12"), "{pattern}");
        }
        for pattern in ["ab", "b*", "*1", "ab-1*12", ""] {
            assert!(!matches_wildcard(pattern, "ab-12"), "{pattern}");
        }
    }
}
