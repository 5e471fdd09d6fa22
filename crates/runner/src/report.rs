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

impl RuleReport<'_> {
    /// Whether the rule alone catches one of its true positives. `None` if that is not known,
    /// as when none was run or no other rule is loaded.
    pub fn has_own_attack(&self) -> Option<bool> {
        let attacks = self
            .cases
            .iter()
            .filter(|result| result.case.kind == CaseKind::TruePositive);
        let coverage: Vec<_> = attacks.map(CaseResult::coverage).collect();
        let found = coverage.contains(&Some(Coverage::Only));
        (found || !(coverage.is_empty() || coverage.contains(&None))).then_some(found)
    }

    /// Whether a scan finds any of its attacks. `None` if it catches none of its true positives even as a test.
    pub fn fires_in_traffic(&self) -> Option<bool> {
        let is_seen = |it: &CaseResult| {
            !it.in_traffic.is_empty() || it.case.log.is_some() && it.triggered() == Some(true)
        };
        self.first_catch().map(|_| {
            self.cases
                .iter()
                .any(|it| it.case.kind != CaseKind::TrueNegative && is_seen(it))
        })
    }

    /// The first true positive that triggered.
    pub(crate) fn first_catch(&self) -> Option<&CaseResult<'_>> {
        self.cases
            .iter()
            .find(|it| it.case.kind == CaseKind::TruePositive && it.triggered() == Some(true))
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

    /// The ids of the rules that flag other rules' true negatives, with how many each flags, most first.
    pub fn flaggers(&self) -> Vec<(&'e str, usize)> {
        let mut counts = BTreeMap::new();
        let flagged = self
            .cases()
            .filter(|result| result.coverage() == Some(Coverage::Flagged));
        for rule in flagged.flat_map(|result| result.also_matched_by.iter().copied()) {
            *counts.entry(rule.id.as_str()).or_insert(0) += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}
