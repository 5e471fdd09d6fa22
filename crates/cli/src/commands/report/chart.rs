//! The charts of a pack's health. Each bar is also a filter for the list of rules.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use atrx_engine::{Level, Severity};
use atrx_runner::{CaseKind, CaseResult, Coverage, Outcome, RuleReport};

/// A few words, and the style class that colours them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label<'a> {
    pub(super) text: &'a str,
    pub(super) tone: &'static str,
}

impl<'a> Label<'a> {
    pub(super) fn plain(text: &'a str) -> Self {
        Self { text, tone: "plain" }
    }

    pub(super) fn good(text: &'a str) -> Self {
        Self { text, tone: "good" }
    }

    pub(super) fn warn(text: &'a str) -> Self {
        Self { text, tone: "warn" }
    }

    pub(super) fn bad(text: &'a str) -> Self {
        Self { text, tone: "bad" }
    }
}

pub(super) struct Chart<'a> {
    pub(super) title: &'static str,
    /// What the bars count.
    pub(super) unit: &'static str,
    pub(super) bars: Vec<Bar<'a>>,
}

pub(super) struct Bar<'a> {
    pub(super) label: Label<'a>,
    pub(super) count: usize,
    /// Its length, in hundredths of the chart's longest bar.
    pub(super) length: usize,
    /// The places in the list of the rules that it counts.
    pub(super) rows: BTreeSet<usize>,
}

/// A bar's label, after its rank. Bars of one rank go longest first.
type Ranked<'a> = (usize, Label<'a>);

pub(super) fn charts<'a>(rules: &[RuleReport<'a>]) -> Vec<Chart<'a>> {
    let each_rule = |title, classify: fn(&RuleReport<'a>) -> Ranked<'a>| {
        Chart::new(title, "rules", rules.iter().map(classify).enumerate())
    };
    let evasions = rules.iter().enumerate().flat_map(|(row, tested)| {
        let cases = tested.cases.iter().filter(|result| result.case.kind == CaseKind::Evasion);
        cases.map(move |result| (row, evasion(result)))
    });
    vec![
        each_rule("Categories", |tested| (0, Label::plain(&tested.rule.category))),
        each_rule("Severity", |tested| severity(tested.rule.severity)),
        each_rule("Maturity", |tested| (0, Label::plain(&tested.rule.maturity))),
        each_rule("Uniqueness", uniqueness),
        Chart::new("Evasions", "evasion tests", evasions),
        each_rule("Test results", health),
    ]
}

impl<'a> Chart<'a> {
    fn new(
        title: &'static str,
        unit: &'static str,
        items: impl Iterator<Item = (usize, Ranked<'a>)>,
    ) -> Self {
        let mut groups = BTreeMap::<Ranked, Vec<usize>>::new();
        for (row, ranked) in items {
            groups.entry(ranked).or_default().push(row);
        }
        let longest = groups.values().map(Vec::len).max().unwrap_or(1);
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|((rank, _), rows)| (*rank, Reverse(rows.len())));
        let bars = groups.into_iter().map(|((_, label), rows)| Bar {
            label,
            count: rows.len(),
            length: (rows.len() * 100).div_ceil(longest),
            rows: rows.into_iter().collect(),
        });
        Self { title, unit, bars: bars.collect() }
    }
}

fn severity(severity: Severity) -> Ranked<'static> {
    let worse = Severity::ALL.iter().filter(|other| **other > severity).count();
    (worse, Label { text: severity.as_str(), tone: severity.as_str() })
}

fn uniqueness(tested: &RuleReport) -> Ranked<'static> {
    match tested.has_own_attack() {
        Some(true) => (0, Label::good("Has an attack of its own")),
        Some(false) => (1, Label::warn("No attack of its own")),
        None => (2, Label::plain("Not known")),
    }
}

fn evasion(result: &CaseResult) -> Ranked<'static> {
    match (result.triggered(), result.coverage()) {
        (Some(true), _) => (0, Label::good("Caught by their rule")),
        (_, Some(Coverage::Covered)) => (1, Label::warn("Caught by others only")),
        (_, Some(Coverage::Uncovered)) => (3, Label::bad("Caught by no rule")),
        (Some(false), _) => (2, Label::warn("Get past their rule")),
        (None, _) => (4, Label::plain("No verdict")),
    }
}

/// The worst that can be said of a rule's cases.
pub(super) fn health(tested: &RuleReport) -> Ranked<'static> {
    let any = |test: fn(Outcome) -> bool| tested.cases.iter().any(|result| test(result.outcome));
    let has_error = tested.diagnostics.iter().any(|diagnostic| diagnostic.level == Level::Error);
    if any(|outcome| matches!(outcome, Outcome::Missed | Outcome::Noisy)) {
        (2, Label::bad("Failing"))
    } else if has_error || any(|outcome| outcome == Outcome::OutOfBudget) {
        (3, Label::bad("Incomplete"))
    } else if any(Outcome::is_wrong_label) {
        (1, Label::warn("Wrong label"))
    } else if tested.rule.unevaluable().is_some() || any(|outcome| outcome == Outcome::Unevaluable) {
        (4, Label::plain("Not evaluated"))
    } else if tested.cases.is_empty() {
        (5, Label::plain("No cases"))
    } else {
        (0, Label::good("Passing"))
    }
}
