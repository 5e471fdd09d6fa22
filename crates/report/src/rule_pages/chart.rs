//! The charts of a pack's health. Each bar is also a filter for the list of rules.

use atrx_engine::{Level, Rule};
use atrx_runner::{CaseKind, CaseResult, Cited, Coverage, Framework, Outcome, RuleReport};

use crate::html::chart::{Bar, Chart, Label, Ranked, severity};

/// `covered_by` says of each of the `rules` whether it is redundant.
pub(super) fn charts<'a>(
    rules: &[RuleReport<'a>],
    covered_by: &[Option<Vec<&Rule>>],
    cited: &'a [Cited<'a>],
) -> Vec<Chart<'a>> {
    let each_rule = |title, classify: fn(&RuleReport<'a>) -> Ranked<'a>| {
        Chart::ranked(title, "rules", rules.iter().map(classify).enumerate())
    };
    let evasions = rules.iter().enumerate().flat_map(|(row, tested)| {
        let cases = tested
            .cases
            .iter()
            .filter(|result| result.case.kind == CaseKind::Evasion);
        cases.map(move |result| (row, evasion(result)))
    });
    let results = rules
        .iter()
        .enumerate()
        .flat_map(|(row, tested)| health(tested).into_iter().map(move |it| (row, it)));
    let redundancy = covered_by.iter().map(|covered_by| match covered_by {
        None => (0, Label::good("Must stay")),
        Some(_) => (1, Label::warn("Can go together")),
    });
    let mut charts = vec![
        Chart::ranked("Test results", "rules", results),
        each_rule("In traffic", traffic),
        each_rule("Categories", |tested| {
            (0, Label::plain(&tested.rule.category))
        }),
        each_rule("Severity", |tested| severity(tested.rule.severity)),
        each_rule("Maturity", |tested| {
            (0, Label::plain(tested.rule.maturity.as_ref()))
        }),
        each_rule("Uniqueness", uniqueness),
        Chart::ranked("Redundancy", "rules", redundancy.enumerate()),
        Chart::ranked("Evasions", "evasion tests", evasions),
    ];
    let row = |rule: &&Rule| {
        rules
            .binary_search_by_key(&&rule.id, |tested| &tested.rule.id)
            .ok()
    };
    charts.extend(Framework::ALL.iter().map(|framework| {
        let bars = cited
            .iter()
            .filter(|entry| entry.framework.key == framework.key)
            .map(|entry| Bar {
                label: if entry.is_gap() {
                    Label::bad(&entry.id)
                } else {
                    Label::plain(&entry.id)
                },
                note: entry.title,
                length: 0,
                rows: entry.rules.iter().filter_map(row).collect(),
            });
        Chart::new(framework.name, "rules", bars.collect())
    }));
    charts
}

fn traffic(tested: &RuleReport) -> Ranked<'static> {
    match tested.fires_in_traffic() {
        Some(true) => (0, Label::good("Fires on a message")),
        Some(false) => (1, Label::warn("Fires on no message")),
        None => (2, Label::plain("Not known")),
    }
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

/// All that can be said of a rule's cases, worst first. There is always something.
pub(super) fn health(tested: &RuleReport) -> Vec<Ranked<'static>> {
    let any = |test: fn(Outcome) -> bool| tested.cases.iter().any(|result| test(result.outcome));
    let has_error = tested
        .diagnostics
        .iter()
        .any(|diagnostic| diagnostic.level == Level::Error);
    let faults = [
        (
            any(|outcome| matches!(outcome, Outcome::Missed | Outcome::Noisy)),
            (2, Label::bad("Failing")),
        ),
        (
            has_error || any(|outcome| outcome == Outcome::OutOfBudget),
            (3, Label::bad("Incomplete")),
        ),
        (
            any(Outcome::is_wrong_label),
            (1, Label::warn("Wrong label")),
        ),
        (
            tested.rule.unevaluable().is_some(),
            (4, Label::plain("Not evaluated")),
        ),
    ];
    match Vec::from_iter(
        faults
            .into_iter()
            .filter_map(|(holds, fault)| holds.then_some(fault)),
    ) {
        faults if !faults.is_empty() => faults,
        _ if tested.cases.is_empty() => vec![(5, Label::plain("No cases"))],
        _ => vec![(0, Label::good("Passing"))],
    }
}
