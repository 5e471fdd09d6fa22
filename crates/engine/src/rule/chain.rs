//! A correlation rule: findings of other rules that belong together.

use std::time::Duration;

use super::{Rule, Test};
use crate::{Method, Spanned};

/// `correlation_logic`. The rule's conditions are its `source_rules`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Chain {
    /// For each finding that it needs, the index of the condition that the finding must fit.
    pub links: Vec<usize>,
    /// Each link comes in a later message than the one before.
    pub is_ordered: bool,
    /// The most time between its first link and its last.
    pub within: Option<Duration>,
    /// Its links share a session.
    pub joins_session: bool,
    /// Its links share a tool.
    pub joins_tool: bool,
}

impl Chain {
    /// The most sources, and the most links of a chain that is no count.
    pub(crate) const MOST_SOURCES: usize = 32;
    /// The greatest `threshold` of a count.
    pub const MOST_LINKS: usize = 1000;
}

/// One of `source_rules`.
#[derive(Debug)]
pub(crate) struct Picker {
    pub(crate) by_category: bool,
    /// A `*` stands for any text.
    pub(crate) name: Spanned<String>,
}

impl Picker {
    /// A trace is judged when its file ends, and a chain's finding is no link of another.
    pub(crate) fn picks(&self, rule: &Rule) -> bool {
        let own = if self.by_category { &rule.category } else { &rule.id };
        rule.chain.is_none() && rule.method != Method::Trace && fits(&self.name.value, own)
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

impl Rule {
    /// What a correlation rule looks for.
    #[doc(hidden)]
    pub fn chain(&self) -> Option<&Chain> {
        self.chain.as_deref()
    }

    pub(crate) fn pickers(&self) -> impl Iterator<Item = &Picker> {
        self.conditions
            .iter()
            .filter_map(|it| if let Test::Source(picker) = &it.test { Some(picker) } else { None })
    }

    /// A bit for each of its sources that picks `other`.
    #[doc(hidden)]
    pub fn sources_picking(&self, other: &Self) -> u32 {
        self.pickers().zip(0..).map(|(picker, index)| u32::from(picker.picks(other)) << index).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(["ab-12", "ab*", "*12", "a*-*2", "*", "ab-12*"].iter().all(|pattern| fits(pattern, "ab-12")));
        assert!(!["ab", "b*", "*1", "ab-1*12", ""].iter().any(|pattern| fits(pattern, "ab-12")));
    }
}
