//! A correlation rule: findings of other rules that belong together.

use std::time::Duration;

use super::{Rule, Test};
use crate::Spanned;

/// `correlation_logic`. The rule's conditions are its `source_rules`.
#[derive(Debug)]
pub struct Correlation {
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

impl Correlation {
    /// The most sources, and the most links of a correlation that is no count.
    pub(crate) const MOST_SOURCES: usize = 32;
    /// The greatest `threshold` of a count.
    pub const MOST_LINKS: usize = 1000;
}

/// One of `source_rules`.
#[derive(Debug)]
pub(crate) struct RuleSelector {
    pub(crate) by_category: bool,
    /// A `*` stands for any text.
    pub(crate) name: Spanned<String>,
}

impl RuleSelector {
    /// A trace is judged when its file ends, and a correlation's finding is no link of another.
    pub(crate) fn picks(&self, rule: &Rule) -> bool {
        let own = if self.by_category {
            &rule.category
        } else {
            &rule.id
        };
        let can_be_source = rule.correlation().is_none() && !rule.detection.is_trace();
        can_be_source && fits(&self.name.value, own)
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

impl Rule {
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &RuleSelector> {
        self.conditions.iter().filter_map(|it| {
            if let Test::Source(selector) = &it.test {
                Some(selector)
            } else {
                None
            }
        })
    }

    /// A bit for each of its sources that picks `other`.
    pub fn sources_picking(&self, other: &Self) -> u32 {
        self.selectors()
            .zip(0..)
            .map(|(selector, index)| u32::from(selector.picks(other)) << index)
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            ["ab-12", "ab*", "*12", "a*-*2", "*", "ab-12*"]
                .iter()
                .all(|pattern| fits(pattern, "ab-12"))
        );
        assert!(
            !["ab", "b*", "*1", "ab-1*12", ""]
                .iter()
                .any(|pattern| fits(pattern, "ab-12"))
        );
    }
}
