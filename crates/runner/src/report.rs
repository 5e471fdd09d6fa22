//! The results of a run, and the questions that they answer.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Rule};

use crate::CaseKind;
use crate::outcome::{CaseResult, Coverage, Outcome};

/// The results of [`run`](crate::run).
#[derive(Clone)]
pub struct TestReport<'e> {
    /// The rules that were tested, by id.
    pub rules: Vec<RuleReport<'e>>,
}

/// One rule's results.
#[derive(Clone)]
pub struct RuleReport<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// Its true positives, true negatives and evasion tests, each in the order written.
    pub cases: Vec<CaseResult<'e>>,
    /// Errors for what could not be read or decided, and warnings. A failed case is not among them:
    /// see [`CaseResult::failure`].
    pub diagnostics: Vec<Diagnostic>,
}

impl<'e> RuleReport<'e> {
    /// Whether the rule alone catches one of its true positives. `None` if that is not known,
    /// as when none was run or no other rule is loaded.
    pub fn has_own_attack(&self) -> Option<bool> {
        let coverage: Vec<_> = self.true_positives().map(CaseResult::coverage).collect();
        if coverage.contains(&Some(Coverage::Only)) {
            Some(true)
        } else if coverage.is_empty() || coverage.contains(&None) {
            None
        } else {
            Some(false)
        }
    }

    /// Whether a scan finds any of its attacks. `None` if it catches none of its true positives
    /// even as a test.
    pub fn fires_in_traffic(&self) -> Option<bool> {
        self.first_catch()?;
        for result in &self.cases {
            if result.case.kind == CaseKind::TrueNegative {
                continue;
            }
            let fired_on_messages = result.case.log.is_some() && result.triggered() == Some(true);
            if fired_on_messages || !result.in_traffic.is_empty() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The first true positive that triggered.
    pub(crate) fn first_catch(&self) -> Option<&CaseResult<'e>> {
        self.true_positives()
            .find(|result| result.triggered() == Some(true))
    }

    pub(crate) fn true_positives(&self) -> impl Iterator<Item = &CaseResult<'e>> {
        self.cases
            .iter()
            .filter(|result| result.case.kind == CaseKind::TruePositive)
    }
}

impl<'e> TestReport<'e> {
    /// Every case that was run.
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'e>> {
        self.rules.iter().flat_map(|rule| &rule.cases)
    }

    /// The cases of one kind.
    pub fn cases_of(&self, kind: CaseKind) -> impl Iterator<Item = &CaseResult<'e>> {
        self.cases().filter(move |result| result.case.kind == kind)
    }

    /// The true positives and the evasion tests.
    pub(crate) fn attacks(&self) -> impl Iterator<Item = &CaseResult<'e>> {
        self.cases().filter(|result| result.is_attack())
    }

    /// Every rule's diagnostics.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.rules.iter().flat_map(|rule| &rule.diagnostics)
    }

    /// How many cases had `outcome`.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.cases()
            .filter(|result| result.outcome == outcome)
            .count()
    }

    /// How many cases of `kind` have `coverage`.
    pub fn count_coverage(&self, kind: CaseKind, coverage: Coverage) -> usize {
        self.cases_of(kind)
            .filter(|result| result.coverage() == Some(coverage))
            .count()
    }

    /// The rules that are known to be the only catcher of none of their true positives.
    pub fn without_own_attack(&self) -> impl Iterator<Item = &'e Rule> {
        self.rules
            .iter()
            .filter(|report| report.has_own_attack() == Some(false))
            .map(|report| report.rule)
    }

    /// The ids of the rules that flag other rules' true negatives, with how many each flags, most
    /// first.
    pub fn flagging_rules(&self) -> Vec<(&'e str, usize)> {
        let mut counts = BTreeMap::new();
        for result in self.cases() {
            if result.coverage() != Some(Coverage::Flagged) {
                continue;
            }
            for &rule in &result.also_matched_by {
                *counts.entry(rule.id.as_str()).or_insert(0) += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}
