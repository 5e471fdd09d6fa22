//! Which rule of the base each rule of the head comes from.

use std::collections::HashMap;

use atrx_engine::{Pack, Rule};

use super::identity::{digest, pair_off};
use crate::{RuleReport, TestReport};

/// A rule of the head, and what it was in the base.
pub(super) struct Pair<'a> {
    pub(super) base: Option<&'a RuleReport<'a>>,
    pub(super) head: &'a RuleReport<'a>,
    /// It is new, or differs in more than its cases, comments and layout; or the rules whose findings it reads do.
    pub(super) is_changed: bool,
}

pub(super) struct Pairing<'a> {
    pub(super) base: &'a TestReport<'a>,
    /// By the head's id.
    pub(super) pairs: Vec<Pair<'a>>,
    by_base_id: HashMap<&'a str, usize>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(
        (base, base_pack): (&'a TestReport<'a>, &Pack),
        (head, head_pack): (&'a TestReport<'a>, &Pack),
    ) -> Self {
        let (mut gone, mut added) = (Vec::from_iter(&base.rules), Vec::from_iter(&head.rules));
        let mut kept = pair_off(&mut gone, &mut added, |report| {
            Some(report.rule.id.as_str())
        });
        // A draft gets its number when it is merged, and is still the same rule.
        kept.extend(pair_off(&mut gone, &mut added, |report| {
            Some(report.rule.definition().get("detection")?.to_string())
        }));
        let kept = kept.into_iter().map(|(base, head)| {
            let old = [base_pack.sources_of(base.rule), vec![base.rule]].concat();
            let new = [head_pack.sources_of(head.rule), vec![head.rule]].concat();
            let differ = |(old, new): (&&Rule, &&Rule)| {
                !same_text(old, new) && old.definition() != new.definition()
            };
            Pair {
                base: Some(base),
                head,
                is_changed: old.len() != new.len() || old.iter().zip(&new).any(differ),
            }
        });
        let added = added.into_iter().map(|head| Pair {
            base: None,
            head,
            is_changed: true,
        });
        let mut pairs: Vec<_> = kept.chain(added).collect();
        pairs.sort_by_key(|pair| &pair.head.rule.id);
        let ids = pairs
            .iter()
            .enumerate()
            .filter_map(|(at, pair)| Some((pair.base?.rule.id.as_str(), at)));
        Self {
            base,
            by_base_id: ids.collect(),
            pairs,
        }
    }

    /// What a rule of the base has become.
    pub(super) fn of_base(&self, rule: &Rule) -> Option<&Pair<'a>> {
        self.by_base_id
            .get(rule.id.as_str())
            .map(|&at| &self.pairs[at])
    }

    /// Whether a rule of the base is in the head, and judges as it did.
    pub(super) fn is_untouched(&self, rule: &Rule) -> bool {
        self.of_base(rule).is_some_and(|pair| !pair.is_changed)
    }

    /// Where a rule of the head comes from.
    pub(super) fn of_head(&self, rule: &Rule) -> Option<&Pair<'a>> {
        let at = self
            .pairs
            .binary_search_by(|pair| pair.head.rule.id.cmp(&rule.id))
            .ok()?;
        Some(&self.pairs[at])
    }
}

impl Pair<'_> {
    /// Whether its file is new, or differs in more than its name and line endings, or a log of its cases does.
    pub(super) fn is_edited(&self) -> bool {
        let logs = |report: &'_ RuleReport| {
            Vec::from_iter(
                report
                    .cases
                    .iter()
                    .filter(|it| it.case.log.is_some())
                    .map(|it| digest(&it.case)),
            )
        };
        self.base.is_none_or(|base| {
            !same_text(base.rule, self.head.rule) || logs(base) != logs(self.head)
        })
    }
}

fn same_text(one: &Rule, other: &Rule) -> bool {
    one.source
        .text()
        .trim_end()
        .lines()
        .eq(other.source.text().trim_end().lines())
}
