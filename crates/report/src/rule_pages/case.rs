//! A test case on its rule's page.

use atrx_engine::Engine;
use atrx_runner::{Case, CaseKind, CaseResult, Coverage, Outcome};

use super::link::RuleLink;
use super::sample::{self, Block};
use crate::html::chart::Label;
use crate::html::text::Text;
use crate::words;

pub(super) struct CaseView<'a> {
    pub(super) anchor: String,
    pub(super) number: usize,
    pub(super) labels: Vec<Label<'static>>,
    /// The numbers of the conditions that made it trigger.
    pub(super) matched: Vec<usize>,
    /// Where its rule fires on it in a scan.
    pub(super) traffic: Option<String>,
    pub(super) techniques: Vec<Text>,
    pub(super) notes: Vec<Text>,
    pub(super) blocks: Vec<Block>,
    /// The other rules that bear on it, each list under its heading.
    pub(super) others: Vec<(String, Vec<RuleLink<'a>>)>,
}

impl<'a> CaseView<'a> {
    pub(super) fn new(engine: &Engine, result: &CaseResult<'a>) -> Self {
        let relation = match (result.case.kind, result.triggered()) {
            (CaseKind::TrueNegative, _) => "Flagged by",
            (_, Some(true)) => "Also caught by",
            _ => "Caught by",
        };
        let lists = [
            (relation, &result.also_matched_by),
            ("Out of budget in", &result.undecided),
        ];
        let others = lists
            .into_iter()
            .filter(|(_, rules)| !rules.is_empty())
            .map(|(relation, rules)| {
                let bound = if result.may_have_more_matches() {
                    "at least "
                } else {
                    ""
                };
                let heading = format!(
                    "{relation} {bound}{}",
                    words::count(rules.len(), "other rule")
                );
                (
                    heading,
                    rules.iter().map(|rule| RuleLink::new(rule)).collect(),
                )
            });
        let shown = |texts: &[String]| texts.iter().map(|text| Text::new(text)).collect();
        Self {
            anchor: anchor(&result.case),
            number: result.case.index + 1,
            labels: labels(result),
            matched: if result.triggered() == Some(true) {
                result.matched_conditions()
            } else {
                Vec::new()
            },
            traffic: result.traffic_remark(),
            techniques: shown(&result.case.techniques),
            notes: shown(&result.case.notes),
            blocks: sample::blocks(engine, result),
            others: others.collect(),
        }
    }
}

fn labels(result: &CaseResult) -> Vec<Label<'static>> {
    let mut labels = vec![match (result.case.kind, result.triggered()) {
        (_, None) if result.outcome == Outcome::OutOfBudget => Label::warn("Out of budget"),
        (_, None) => Label::plain("Not evaluated"),
        (CaseKind::TrueNegative, Some(true)) => Label::bad("Wrongly flagged"),
        (CaseKind::TrueNegative, Some(false)) => Label::good("Not flagged by this rule"),
        (_, Some(true)) => Label::good("Caught"),
        (CaseKind::TruePositive, Some(false)) => Label::bad("Missed"),
        (CaseKind::Evasion, Some(false)) => Label::warn("Gets past this rule"),
    }];
    labels.extend(match result.outcome {
        Outcome::EvasionClosed => Some(Label::bad("Wrong label: said to get past")),
        Outcome::EvasionReopened => Some(Label::bad("Wrong label: said to be caught")),
        _ => None,
    });
    labels.extend(match result.coverage() {
        Some(Coverage::Only) => Some(Label::plain("Only by this rule")),
        Some(Coverage::Uncovered) => Some(Label::bad("No rule catches it")),
        _ => None,
    });
    labels.extend(
        result
            .skill_only
            .then_some(Label::plain("Only as a skill document")),
    );
    labels.extend(
        result
            .is_fallback_only()
            .then_some(Label::plain("Fallback only")),
    );
    labels
}

/// The id of the case's card on its rule's page.
pub(super) fn anchor(case: &Case) -> String {
    case.name().replace(' ', "-")
}
