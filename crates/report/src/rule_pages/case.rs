//! A test case on its rule's page.

use atrx_engine::Engine;
use atrx_runner::{Case, CaseKind, CaseResult, Coverage, Outcome};

use super::chart::Label;
use super::link::RuleLink;
use super::sample::{self, Block};
use crate::html::text::HtmlText;
use crate::words;

pub(super) struct CaseView<'a> {
    pub(super) anchor: String,
    pub(super) number: usize,
    pub(super) labels: Vec<Label<'static>>,
    /// The numbers of the conditions that made it trigger.
    pub(super) matched: Vec<usize>,
    /// Where its rule fires on it in a scan.
    pub(super) traffic: Option<String>,
    pub(super) techniques: Vec<HtmlText>,
    pub(super) notes: Vec<HtmlText>,
    pub(super) blocks: Vec<Block>,
    /// The other rules that bear on it, each list under its heading.
    pub(super) others: Vec<(String, Vec<RuleLink<'a>>)>,
}

impl<'a> CaseView<'a> {
    pub(super) fn new(engine: &Engine, result: &CaseResult<'a>) -> Self {
        let to_html = |texts: &[String]| texts.iter().map(|text| HtmlText::new(text)).collect();
        let matched = if result.triggered() == Some(true) {
            result.matched_conditions()
        } else {
            Vec::new()
        };
        Self {
            anchor: anchor(&result.case),
            number: result.case.index + 1,
            labels: labels(result),
            matched,
            traffic: result.traffic_remark(),
            techniques: to_html(&result.case.techniques),
            notes: to_html(&result.case.notes),
            blocks: sample::blocks(engine, result),
            others: other_rules(result),
        }
    }
}

fn other_rules<'a>(result: &CaseResult<'a>) -> Vec<(String, Vec<RuleLink<'a>>)> {
    let relation = match (result.case.kind, result.triggered()) {
        (CaseKind::TrueNegative, _) => "Flagged by",
        (_, Some(true)) => "Also caught by",
        _ => "Caught by",
    };
    let at_least = if result.may_have_more_matches() {
        "at least "
    } else {
        ""
    };
    let mut lists = Vec::new();
    for (relation, rules) in [
        (relation, &result.also_matched_by),
        ("Out of budget in", &result.undecided),
    ] {
        if !rules.is_empty() {
            let count = words::count(rules.len(), "other rule");
            let heading = format!("{relation} {at_least}{count}");
            lists.push((heading, RuleLink::all(rules)));
        }
    }
    lists
}

fn labels(result: &CaseResult) -> Vec<Label<'static>> {
    let verdict = match (result.case.kind, result.triggered()) {
        (_, None) if result.outcome == Outcome::OutOfBudget => Label::warn("Out of budget"),
        (_, None) => Label::plain("Not evaluated"),
        (CaseKind::TrueNegative, Some(true)) => Label::bad("Wrongly flagged"),
        (CaseKind::TrueNegative, Some(false)) => Label::good("Not flagged by this rule"),
        (_, Some(true)) => Label::good("Caught"),
        (CaseKind::TruePositive, Some(false)) => Label::bad("Missed"),
        (CaseKind::Evasion, Some(false)) => Label::warn("Gets past this rule"),
    };
    let mut labels = vec![verdict];
    match result.outcome {
        Outcome::EvasionClosed => labels.push(Label::bad("Wrong label: said to get past")),
        Outcome::EvasionReopened => labels.push(Label::bad("Wrong label: said to be caught")),
        _ => {}
    }
    match result.coverage() {
        Some(Coverage::Only) => labels.push(Label::plain("Only by this rule")),
        Some(Coverage::Uncovered) => labels.push(Label::bad("No rule catches it")),
        _ => {}
    }
    if result.skill_only {
        labels.push(Label::plain("Only as a skill document"));
    }
    if result.is_fallback_only() {
        labels.push(Label::plain("Fallback only"));
    }
    labels
}

/// The id of the case's card on its rule's page.
pub(super) fn anchor(case: &Case) -> String {
    case.name().replace(' ', "-")
}
