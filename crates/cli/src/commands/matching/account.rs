//! What became of a rule on each presentation of a sample.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use atrx_engine::{ConditionReport, Engine, Evaluation, Event, Explanation, Lane, Rule, Verdict};
use atrx_runner::Sample;
use serde::Serialize;

use crate::marked::Marked;
use crate::words;

#[derive(Serialize)]
pub(super) struct Account<'e> {
    pub(super) rule: &'e str,
    pub(super) title: &'e str,
    pub(super) severity: &'static str,
    pub(super) matched: bool,
    pub(super) presentations: Vec<Presentation<'e>>,
}

#[derive(Serialize)]
pub(super) struct Presentation<'e> {
    pub(super) presentation: &'static str,
    pub(super) outcome: Outcome,
    pub(super) reason: String,
    pub(super) conditions: Vec<ConditionRow<'e>>,
}

/// A match, or the first thing that stood in its way.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Matched,
    Status,
    Unevaluable,
    Lane,
    SourceFilter,
    OutOfBudget,
    Suppressed,
    ScanTarget,
    EmptyField,
    Conditions,
}

#[derive(Serialize)]
pub(super) struct ConditionRow<'e> {
    pub(super) condition: &'e str,
    #[serde(skip)]
    pub(super) label: String,
    pub(super) line: usize,
    pub(super) field: Option<&'e str>,
    pub(super) result: &'static str,
    pub(super) span: Option<Marked>,
}

impl Account<'_> {
    pub(super) fn is_undecided(&self) -> bool {
        !self.matched && self.presentations.iter().any(|one| one.outcome == Outcome::OutOfBudget)
    }
}

/// The rules that fired, were suppressed or were left undecided, worst first; or else `every_rule`.
pub(super) fn of<'e>(engine: &'e Engine, sample: &Sample<'_>, every_rule: bool) -> Vec<Account<'e>> {
    let events = sample.events();
    let evaluations = events.each_ref().map(|event| engine.evaluate(event));
    let mut rules: Vec<&Rule> = engine.pack().rules().iter().map(|rule| &**rule).collect();
    rules.retain(|rule| every_rule || evaluations.iter().any(|one| outcome_in(one, rule).is_some()));
    rules.sort_by_key(|rule| Reverse(rule.severity));
    let accounts = rules.into_iter().map(|rule| {
        let presentations = (0..events.len()).map(|index| {
            let explanation = engine.explain(rule, &events[index]);
            let outcome = outcome_in(&evaluations[index], rule);
            let (outcome, reason) = judge(engine, rule, &events[index], outcome, &explanation);
            let conditions = conditions(rule, &events[index], &explanation);
            Presentation { presentation: Sample::PRESENTATIONS[index], outcome, reason, conditions }
        });
        let presentations: Vec<_> = presentations.collect();
        let matched = presentations.iter().any(|one| one.outcome == Outcome::Matched);
        Account {
            rule: &rule.id,
            title: &rule.title,
            severity: rule.severity.as_str(),
            matched,
            presentations,
        }
    });
    accounts.collect()
}

/// What keeps a rule from running on any text.
pub(super) fn why_not_run(rule: &Rule, lane: Lane) -> Option<(Outcome, String)> {
    let maturity = &rule.maturity;
    Some(match rule.unevaluable() {
        _ if maturity == "deprecated" => {
            (Outcome::Status, "a rule of maturity `deprecated` never fires".into())
        }
        _ if !rule.is_active() => {
            (Outcome::Status, format!("a rule of status `{}` never fires", rule.status))
        }
        Some(reason) => (Outcome::Unevaluable, format!("atrx can't evaluate it: {reason}")),
        None if rule.is_in_lane(lane) => return None,
        None if maturity == "stable" || maturity == "test" && lane == Lane::Alert => {
            (Outcome::Lane, format!("the `{lane}` lane leaves out rules with `confirm: embedding`"))
        }
        None => (Outcome::Lane, format!("the `{lane}` lane leaves out rules of maturity `{maturity}`")),
    })
}

fn outcome_in(evaluation: &Evaluation<'_>, rule: &Rule) -> Option<Outcome> {
    if evaluation.undecided.iter().any(|other| other.id == rule.id) {
        return Some(Outcome::OutOfBudget);
    }
    let finding = evaluation.findings.iter().find(|finding| finding.rule.id == rule.id)?;
    Some(if finding.suppressed { Outcome::Suppressed } else { Outcome::Matched })
}

/// The verdict is the engine's `outcome`. The `explanation` ignores status and lane, and only gives reasons.
fn judge(
    engine: &Engine,
    rule: &Rule,
    event: &Event<'_>,
    outcome: Option<Outcome>,
    explanation: &Explanation,
) -> (Outcome, String) {
    if let Some(obstacle) = why_not_run(rule, engine.options().lane) {
        return obstacle;
    }
    let reports = || rule.conditions.iter().zip(&explanation.conditions);
    let empty: BTreeSet<_> = reports()
        .filter(|(_, report)| **report == ConditionReport::EmptyField)
        .map(|(condition, _)| {
            condition.field.as_ref().map_or("a metric or trace".into(), |name| format!("`{name}`"))
        })
        .collect();
    let has_failure = explanation.conditions.contains(&ConditionReport::NoMatch);
    let outcome = outcome.unwrap_or(match explanation.verdict {
        _ if !engine.applies(rule, event.kind()) => Outcome::SourceFilter,
        Verdict::NotForSkills => Outcome::ScanTarget,
        _ if !empty.is_empty() && !has_failure => Outcome::EmptyField,
        _ => Outcome::Conditions,
    });
    let reason = match outcome {
        Outcome::Matched => "matched".to_owned(),
        Outcome::OutOfBudget => "undecided: a pattern ran out of budget".to_owned(),
        Outcome::Suppressed => "suppressed: the match starts inside Markdown code".to_owned(),
        Outcome::SourceFilter => {
            format!("the source filter keeps `{}` rules off `{}` events", rule.source_type, event.kind())
        }
        Outcome::ScanTarget if rule.can_fire_in_skills() => {
            "without `scan_target: skill` or `both`, more of its conditions must match here".to_owned()
        }
        Outcome::ScanTarget => "it needs `scan_target: skill` or `both` to fire here".to_owned(),
        Outcome::EmptyField => format!("it reads {}, which is empty here", words::list(empty, 5)),
        _ => "its conditions don't hold".to_owned(),
    };
    (outcome, reason)
}

fn conditions<'e>(rule: &'e Rule, event: &Event<'_>, explanation: &Explanation) -> Vec<ConditionRow<'e>> {
    let rows = rule.conditions.iter().zip(&explanation.conditions).map(|(condition, report)| {
        let (result, span) = match report {
            ConditionReport::Matched(span) => ("matched", span.as_ref()),
            ConditionReport::Suppressed(span) => ("suppressed", Some(span)),
            ConditionReport::NoMatch => ("no_match", None),
            ConditionReport::EmptyField => ("empty_field", None),
            ConditionReport::OutOfBudget => ("out_of_budget", None),
        };
        let field = condition.field.as_deref();
        ConditionRow {
            condition: &condition.name,
            label: condition.label(),
            line: rule.source.position(condition.span.start).0,
            field,
            result,
            span: span.and_then(|span| Marked::new(event, field, explanation.decoded.as_ref(), span)),
        }
    });
    rows.collect()
}
