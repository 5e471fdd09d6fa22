//! Explanations as they are reported.

use atrx_engine::{Condition, ConditionResult, Rule, Verdict};
use atrx_logs::{Attempt, Excerpt};
use atrx_runner::{Presentation, RuleExplanation};
use serde::Serialize;

use crate::rows::SpanRow;

#[derive(Serialize)]
pub(super) struct RuleRow<'a> {
    pub(super) rule: &'a str,
    pub(super) title: &'a str,
    pub(super) severity: &'static str,
    pub(super) matched: bool,
    pub(super) presentations: Vec<PresentationRow<'a>>,
    #[serde(skip)]
    pub(super) is_undecided: bool,
}

#[derive(Serialize)]
pub(super) struct PresentationRow<'a> {
    pub(super) presentation: &'a str,
    outcome: &'static str,
    reason: &'a str,
    pub(super) conditions: Vec<ConditionRow<'a>>,
    #[serde(skip)]
    pub(super) attempt: &'a Attempt,
}

#[derive(Serialize)]
pub(super) struct ConditionRow<'a> {
    pub(super) condition: &'a str,
    pub(super) line: usize,
    pub(super) field: Option<&'a str>,
    pub(super) result: &'static str,
    span: Option<SpanRow<'a>>,
    #[serde(skip)]
    pub(super) label: String,
    #[serde(skip)]
    pub(super) excerpt: Option<&'a Excerpt>,
}

#[derive(Serialize)]
pub(super) struct SummaryRow {
    pub(super) rules: usize,
    pub(super) matched: usize,
    /// Drafts, deprecated and unevaluable rules, and those outside the lane.
    pub(super) not_run: usize,
    pub(super) complete: bool,
}

impl<'a> RuleRow<'a> {
    pub(super) fn new(explanation: &'a RuleExplanation) -> Self {
        let rule = &explanation.rule;
        let presentations = explanation.presentations.iter();
        Self {
            rule: &rule.id,
            title: &rule.title,
            severity: rule.severity.as_str(),
            matched: explanation.has_fired(),
            presentations: presentations
                .map(|presentation| PresentationRow::new(rule, presentation))
                .collect(),
            is_undecided: explanation.is_undecided(),
        }
    }
}

impl<'a> PresentationRow<'a> {
    fn new(rule: &'a Rule, presentation: &'a Presentation) -> Self {
        let Presentation { name, attempt } = presentation;
        let outcome = match attempt.verdict {
            Verdict::Fired => "matched",
            Verdict::OutOfBudget => "out_of_budget",
            Verdict::Suppressed => "suppressed",
            Verdict::NotForSkills => "scan_target",
            Verdict::NotFired => "conditions",
            Verdict::EmptyField => "empty_field",
            Verdict::SourceFiltered => "source_filter",
            Verdict::OutsideLane => "lane",
            Verdict::Unevaluable => "unevaluable",
            Verdict::Inactive => "status",
        };
        let results = rule.conditions.iter().zip(&attempt.conditions);
        let conditions = results
            .map(|(condition, result)| ConditionRow::new(rule, condition, result))
            .collect();
        Self {
            presentation: name,
            outcome,
            reason: &attempt.reason,
            conditions,
            attempt,
        }
    }
}

impl<'a> ConditionRow<'a> {
    fn new(rule: &Rule, condition: &'a Condition, result: &'a ConditionResult<Excerpt>) -> Self {
        let (line, _) = rule.source.position(condition.span.start);
        Self {
            condition: &condition.name,
            line,
            field: condition.field.as_deref(),
            result: match result {
                ConditionResult::Matched(_) => "matched",
                ConditionResult::Suppressed(_) => "suppressed",
                ConditionResult::NoMatch => "no_match",
                ConditionResult::EmptyField => "empty_field",
                ConditionResult::OutOfBudget => "out_of_budget",
            },
            span: result.matched().map(SpanRow::new),
            label: condition.label(),
            excerpt: result.matched(),
        }
    }
}
