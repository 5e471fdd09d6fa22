//! Explanations as they are reported.

use std::collections::BTreeMap;

use atrx_engine::{Condition, ConditionResult, Provenance, Rule, Verdict};
use atrx_logs::{Attempt, Excerpt, UnevaluableRule};
use atrx_runner::{Presentation, RuleExplanation};
use serde::{Serialize, Serializer};

use super::run::MatchRun;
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
    #[serde(skip)]
    pub(super) rests_on_unevaluable: bool,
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
    /// That of a signature's indicator, if it matched.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_map")]
    pub(super) provenance: Option<&'a Provenance>,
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
    /// The rules that ran without some of their conditions.
    pub(super) partly_unevaluable: Vec<UnevaluableRule>,
    pub(super) complete: bool,
}

impl SummaryRow {
    pub(super) fn new(run: &MatchRun<'_>) -> Self {
        let mut summary = Self {
            rules: 0,
            matched: run.rules.iter().filter(|rule| rule.has_fired()).count(),
            not_run: 0,
            partly_unevaluable: Vec::new(),
            complete: run.is_complete,
        };
        for rule in run.engine.pack().reported() {
            summary.rules += 1;
            if !run.engine.runs(rule) {
                summary.not_run += 1;
            } else if let Some(reason) = rule.partly_unevaluable() {
                summary.partly_unevaluable.push(UnevaluableRule {
                    rule: rule.id.clone(),
                    reason,
                });
            }
        }
        summary
    }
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
            rests_on_unevaluable: explanation.rests_on_unevaluable(),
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
                ConditionResult::Unevaluable => "unevaluable",
            },
            span: result.matched().map(SpanRow::new),
            provenance: condition.provenance.as_ref().filter(|_| result.is_match()),
            label: condition.label(),
            excerpt: result.matched(),
        }
    }
}

fn as_map<S: Serializer>(
    provenance: &Option<&Provenance>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let map = provenance.map(|provenance| BTreeMap::from_iter(provenance.entries()));
    map.serialize(serializer)
}
