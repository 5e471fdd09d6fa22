//! Which rule of the base each rule of the head comes from.

use std::collections::HashMap;

use atrx_engine::{Pack, Rule};

use super::pair_off::pair_off;
use super::unloaded::{Unloaded, file_name};
use crate::digest::digest;
use crate::{CaseResult, RuleReport, TestReport};

/// A rule of the head, and what it was in the base.
pub(super) struct Pair<'a> {
    pub(super) base: Option<&'a RuleReport<'a>>,
    pub(super) head: &'a RuleReport<'a>,
    /// Whether it is new, or differs in more than its cases, comments and layout. A rule whose
    /// findings it reads counts as part of it.
    pub(super) is_changed: bool,
}

pub(super) struct Pairing<'a> {
    pub(super) base: &'a TestReport<'a>,
    /// There is one for each rule of the head, in order of id.
    pub(super) pairs: Vec<Pair<'a>>,
    /// The rules of the base that the change deletes, in order of id.
    pub(super) removed: Vec<&'a RuleReport<'a>>,
    /// The rules of the base whose files no longer load.
    pub(super) broken: Vec<&'a RuleReport<'a>>,
    /// The index in `pairs` of each rule of the base that is still there.
    by_base_id: HashMap<&'a str, usize>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(
        base: &'a TestReport<'a>,
        base_pack: &Pack,
        head: &'a TestReport<'a>,
        head_pack: &Pack,
        unloaded: &Unloaded,
    ) -> Self {
        let mut gone: Vec<_> = base.rules.iter().collect();
        let mut added: Vec<_> = head.rules.iter().collect();
        let mut kept = pair_off(&mut gone, &mut added, |report| {
            Some(report.rule.id.as_str())
        });
        let broken = gone
            .extract_if(.., |report| unloaded.holds(report.rule))
            .collect();
        // A draft gets its number when it is merged, and is still the same rule, even if it is
        // edited on the way.
        kept.extend(pair_off(&mut gone, &mut added, |report| {
            Some(report.rule.definition().get("detection")?.to_string())
        }));
        kept.extend(pair_off(&mut gone, &mut added, |report| {
            Some(digest(&report.first_catch()?.case))
        }));
        kept.extend(pair_off(&mut gone, &mut added, |report| {
            Some(&report.rule.title)
        }));
        kept.extend(pair_off(&mut gone, &mut added, |report| {
            file_name(&report.rule.source)
        }));

        let mut pairs = Vec::new();
        for (base, head) in kept {
            let old = with_sources(base_pack, base.rule);
            let new = with_sources(head_pack, head.rule);
            pairs.push(Pair {
                base: Some(base),
                head,
                is_changed: !same_definitions(&old, &new),
            });
        }
        for head in added {
            pairs.push(Pair {
                base: None,
                head,
                is_changed: true,
            });
        }
        pairs.sort_by_key(|pair| &pair.head.rule.id);

        let mut by_base_id = HashMap::new();
        for (index, pair) in pairs.iter().enumerate() {
            if let Some(base) = pair.base {
                by_base_id.insert(base.rule.id.as_str(), index);
            }
        }
        Self {
            base,
            pairs,
            removed: gone,
            broken,
            by_base_id,
        }
    }

    /// What a rule of the base has become.
    pub(super) fn of_base(&self, rule: &Rule) -> Option<&Pair<'a>> {
        let index = *self.by_base_id.get(rule.id.as_str())?;
        Some(&self.pairs[index])
    }

    /// The rules of the base that are changed or removed. A rule that no longer loads is left out,
    /// since its error says more than all that went with it.
    pub(super) fn touched(&self) -> Vec<&'a RuleReport<'a>> {
        let changed = self.changed().filter_map(|pair| pair.base);
        changed.chain(self.removed.iter().copied()).collect()
    }

    /// Whether a rule of the base is among [`Self::touched`].
    pub(super) fn is_touched(&self, rule: &Rule) -> bool {
        match self.of_base(rule) {
            Some(pair) => pair.is_changed,
            None => self
                .removed
                .binary_search_by(|old| old.rule.id.cmp(&rule.id))
                .is_ok(),
        }
    }

    /// The rules of the head that are new or changed.
    pub(super) fn changed(&self) -> impl Iterator<Item = &Pair<'a>> {
        self.pairs.iter().filter(|pair| pair.is_changed)
    }

    /// What a rule of the base has become, or the rule itself if it is gone. A finding points
    /// there, since the head is what is under review.
    pub(super) fn latest(&self, rule: &'a Rule) -> &'a Rule {
        self.of_base(rule).map_or(rule, |pair| pair.head.rule)
    }

    /// Where a rule of the head comes from.
    pub(super) fn of_head(&self, rule: &Rule) -> Option<&Pair<'a>> {
        let found = self
            .pairs
            .binary_search_by(|pair| pair.head.rule.id.cmp(&rule.id));
        Some(&self.pairs[found.ok()?])
    }

    /// Every case of the head.
    pub(super) fn head_cases(&self) -> impl Iterator<Item = &'a CaseResult<'a>> {
        self.pairs.iter().flat_map(|pair| &pair.head.cases)
    }
}

impl<'a> Pair<'a> {
    /// What it was in the base, if it could fire there. A draft never ran, so it is judged as a new
    /// rule once it can.
    pub(super) fn active_base(&self) -> Option<&'a RuleReport<'a>> {
        self.base.filter(|base| base.rule.is_active())
    }

    /// Whether its file is new, or differs in more than its name and line endings, or a log of its
    /// cases does.
    pub(super) fn is_edited(&self) -> bool {
        let Some(base) = self.base else {
            return true;
        };
        !same_text(base.rule, self.head.rule) || log_digests(base) != log_digests(self.head)
    }
}

/// The rules whose findings `rule` reads, and then `rule` itself.
fn with_sources<'r>(pack: &'r Pack, rule: &'r Rule) -> Vec<&'r Rule> {
    let mut rules = pack.sources_of(rule);
    rules.push(rule);
    rules
}

fn same_definitions(old: &[&Rule], new: &[&Rule]) -> bool {
    if old.len() != new.len() {
        return false;
    }
    // The texts are compared first, since that is cheaper.
    old.iter()
        .zip(new)
        .all(|(old, new)| same_text(old, new) || old.definition() == new.definition())
}

fn same_text(one: &Rule, other: &Rule) -> bool {
    let one = one.source.text().trim_end();
    let other = other.source.text().trim_end();
    one.lines().eq(other.lines())
}

fn log_digests(report: &RuleReport) -> Vec<String> {
    report
        .cases
        .iter()
        .filter(|result| result.case.log.is_some())
        .map(|result| digest(&result.case))
        .collect()
}
