//! The charts of a pack's health. Each bar is also a filter for the list of rules.

use atrx_engine::{Level, Rule};
use atrx_runner::{CaseKind, CaseResult, Coverage, Framework, FrameworkEntry, Outcome, RuleReport};

use super::chart::{Bar, Chart, Label, Ranked, severity};

/// `covered_by` says of each of the `rules` whether it is redundant.
pub(super) fn charts<'a>(
    rules: &[RuleReport<'a>],
    covered_by: &[Option<Vec<&Rule>>],
    cited: &'a [FrameworkEntry<'a>],
) -> Vec<Chart<'a>> {
    let mut results = Vec::new();
    let mut evasions = Vec::new();
    for (row, tested) in rules.iter().enumerate() {
        for ranked in labels(tested) {
            results.push((row, ranked));
        }
        for result in &tested.cases {
            if result.case.kind == CaseKind::Evasion {
                evasions.push((row, evasion(result)));
            }
        }
    }
    let redundancies = rules.iter().zip(covered_by);
    let redundancies = redundancies.map(|(tested, others)| redundancy(tested, others.is_some()));
    let each_rule = |title, classify: fn(&RuleReport<'a>) -> Ranked<'a>| {
        Chart::ranked(title, "rules", rules.iter().map(classify).enumerate())
    };
    let mut charts = vec![
        Chart::ranked("Test results", "rules", results),
        each_rule("In traffic", traffic),
        each_rule("Categories", category),
        each_rule("Severity", |tested| severity(tested.rule.severity)),
        each_rule("Maturity", maturity),
        each_rule("Uniqueness", uniqueness),
        Chart::ranked("Redundancy", "rules", redundancies.enumerate()),
        Chart::ranked("Evasions", "evasion tests", evasions),
    ];
    for framework in Framework::ALL {
        let entries = cited
            .iter()
            .filter(|entry| entry.framework.key == framework.key);
        let bars = entries.map(|entry| cited_bar(entry, rules)).collect();
        charts.push(Chart::new(framework.name, "rules", bars));
    }
    charts
}

/// The bar for one id of a framework. `rules` are sorted by their ids.
fn cited_bar<'a>(entry: &'a FrameworkEntry<'a>, rules: &[RuleReport]) -> Bar<'a> {
    let mut rows = Vec::new();
    for rule in &entry.rules {
        if let Ok(row) = rules.binary_search_by_key(&&rule.id, |tested| &tested.rule.id) {
            rows.push(row);
        }
    }
    let label = if entry.is_gap() {
        Label::bad(&entry.id)
    } else {
        Label::plain(&entry.id)
    };
    Bar {
        label,
        note: entry.title,
        length: 0,
        rows,
    }
}

fn category<'a>(tested: &RuleReport<'a>) -> Ranked<'a> {
    (0, Label::plain(&tested.rule.category))
}

fn maturity<'a>(tested: &RuleReport<'a>) -> Ranked<'a> {
    (0, Label::plain(tested.rule.maturity.as_ref()))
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

fn redundancy(tested: &RuleReport, is_redundant: bool) -> Ranked<'static> {
    if is_redundant {
        (1, Label::warn("Can all be deleted together"))
    } else if !tested.rule.is_active() {
        (2, Label::plain("Inactive"))
    } else if atrx_runner::could_be_redundant(tested) {
        (0, Label::good("Must stay"))
    } else {
        (3, Label::plain("Not known"))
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

/// The labels that sum up a rule's cases, worst first. There is always at least one.
pub(super) fn labels(tested: &RuleReport) -> Vec<Ranked<'static>> {
    let has = |outcome| tested.cases.iter().any(|result| result.outcome == outcome);
    let mut diagnostics = tested.diagnostics.iter();
    let has_error = diagnostics.any(|diagnostic| diagnostic.level == Level::Error);
    let mut labels = Vec::new();
    if has(Outcome::Missed) || has(Outcome::Noisy) {
        labels.push((2, Label::bad("Failing")));
    }
    if has_error || has(Outcome::OutOfBudget) {
        labels.push((3, Label::bad("Incomplete")));
    }
    if has(Outcome::EvasionClosed) || has(Outcome::EvasionReopened) {
        labels.push((1, Label::warn("Wrong label")));
    }
    if tested.rule.unevaluable().is_some() {
        labels.push((4, Label::plain("Not evaluated")));
    }
    if !labels.is_empty() {
        labels
    } else if tested.cases.is_empty() {
        vec![(5, Label::plain("No cases"))]
    } else {
        vec![(0, Label::good("Passing"))]
    }
}
