//! Why a case went as it did, in words that point into its rule's file.

use std::collections::BTreeMap;

use atrx_engine::{ConditionResult, Detection, Diagnostic, Engine, ScanTarget};
use atrx_logs::Problem;

use crate::outcome::{CaseResult, Outcome};
use crate::report::RuleReport;
use crate::{Case, delivery, explain};

const BUDGET_HELP: &str = "simplify the pattern's lookaround or backreference, or shorten the case";

impl CaseResult<'_> {
    /// An error at the case's line, unless it passed or its rule is unevaluable.
    /// Its help has a line for each of [`CaseResult::reasons`], then one that says what to do.
    pub fn failure(&self) -> Option<Diagnostic> {
        let (code, what, advice) = match self.outcome {
            Outcome::Passed | Outcome::Unevaluable => return None,
            Outcome::Missed => (
                "missed",
                "did not trigger",
                "widen the rule, or move the case to `evasion_tests` as a known gap",
            ),
            Outcome::Noisy => (
                "noisy",
                "triggered",
                "narrow the rule, so that it leaves this text alone",
            ),
            Outcome::EvasionClosed => (
                "evasion-closed",
                "is caught, but labelled `not_triggered`",
                "label it `expected: triggered`, so that the gap stays closed",
            ),
            Outcome::EvasionReopened => (
                "evasion-reopened",
                "gets through, but is labelled `triggered`",
                "restore the detection, or label it `expected: not_triggered`",
            ),
            Outcome::OutOfBudget => ("out-of-budget", "could not be decided", BUDGET_HELP),
        };
        let message = format!("{}: {} {what}", self.rule.id, self.case.name());
        let mut help = self.reasons();
        help.push(advice.to_owned());
        Some(
            Diagnostic::error(code, &self.rule.source, self.case.span.clone(), message)
                .with_help(help.join("\n")),
        )
    }

    /// Where its rule fires on it in a scan, in words; unless that goes without saying.
    pub fn traffic_remark(&self) -> Option<String> {
        match Vec::from_iter(self.in_traffic.iter().map(|delivery| delivery.as_str())).join(", ") {
            deliveries if deliveries.is_empty() => (self.triggered() == Some(true)
                && self.case.log.is_none())
            .then(|| "not in traffic".into()),
            deliveries if self.triggered() == Some(true) => {
                Some(format!("in traffic: {deliveries}"))
            }
            deliveries => Some(format!("but fires in traffic: {deliveries}")),
        }
    }

    /// The conditions that matched, if the case triggered, and otherwise what each did. One line each.
    pub fn reasons(&self) -> Vec<String> {
        if self.source_filtered {
            let (source, kind) = (self.rule.agent_source.as_ref(), self.case.event().kind());
            return vec![match self.case.log {
                Some(_) if self.rule.detection.is_trace() => "its messages hold no trace".into(),
                Some(_) if self.rule.needs_times() => {
                    "its messages hold no call with a `timestamp`".into()
                }
                None if self.rule.correlation().is_some() => {
                    "a correlation needs `messages`, or a `log`".into()
                }
                Some(_) if self.rule.needs_session() => {
                    "its messages hold nothing that has its facts".into()
                }
                Some(_) => format!(
                    "a rule with `agent_source.type` {source:?} runs on none of its messages"
                ),
                None => {
                    format!("a rule with `agent_source.type` {source:?} runs on no `{kind}` event")
                }
            }];
        }
        let triggered = self.triggered() == Some(true);
        let mut lines = Vec::new();
        // A rule can have dozens of conditions, so those with the same story share a line.
        let mut misses: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (condition, result) in self.rule.conditions.iter().zip(&self.conditions) {
            let line = self.rule.source.position(condition.span.start).0;
            let label = format!("{} (line {line})", condition.label());
            let field = condition.field.as_ref().map_or("the event".into(), |name| {
                format!("`{}`", name.escape_debug())
            });
            let mut miss = |story: String| misses.entry(story).or_default().push(label.clone());
            match result {
                ConditionResult::Matched(Some(text)) => {
                    lines.push(format!("condition {label} matched {text:?} in {field}"));
                }
                ConditionResult::Matched(None) => lines.push(format!("condition {label} matched")),
                ConditionResult::OutOfBudget => {
                    lines.push(format!("condition {label} ran out of budget"))
                }
                ConditionResult::Suppressed(text) if !triggered => {
                    let text = text.as_deref().unwrap_or_default();
                    lines.push(format!(
                        "condition {label} matched {text:?}, but inside code, which is suppressed"
                    ));
                }
                ConditionResult::NoMatch if !triggered => miss(format!("no match in {field}")),
                ConditionResult::EmptyField if !triggered => {
                    miss(format!("the case has no {field}"))
                }
                _ => {}
            }
        }
        lines.extend(misses.into_iter().map(|(story, labels)| {
            let noun = if labels.len() == 1 {
                "condition"
            } else {
                "conditions"
            };
            format!("{story} for {noun} {}", labels.join(", "))
        }));
        if self.skill_only {
            lines.push("it triggers only when read as a skill document".into());
        }
        lines
    }
}

/// What is worth saying about a case besides its outcome.
pub(crate) fn side_notes(result: &CaseResult, in_delivery: &[Problem]) -> Vec<Diagnostic> {
    [
        wrong_layer(result),
        undecided_others(result),
        undelivered(result, in_delivery),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A warning for a rule that catches its true positives only as tests. `alone` runs it.
pub(crate) fn not_in_traffic(alone: &Engine, tested: &RuleReport) -> Option<Diagnostic> {
    let first = tested
        .first_catch()
        .filter(|_| tested.fires_in_traffic() == Some(false));
    let CaseResult {
        rule,
        case,
        skill_only,
        ..
    } = first?;
    let mut help = if rule.needs_session() {
        Vec::new()
    } else {
        reasons_by_delivery(alone, case)
    };
    help.push(
        match rule.detection {
            Detection::Trace => "a trace rule fires on OpenTelemetry exports: add one as a case, under `log`",
            _ if rule.needs_session() => {
                "it rests on earlier messages: add a case with those, under `messages`"
            }
            _ if *skill_only || rule.scan_target == ScanTarget::Skill => {
                "it fires on skill documents; if it is meant only for those, nothing is wrong"
            }
            _ => "change its source or its fields, or add a case with the `messages` that it is meant for",
        }
        .into(),
    );
    let message = format!(
        "{} fires on no delivery of its attacks, such as {}",
        rule.id,
        case.name()
    );
    let span = rule.metadata().spans.id.clone();
    Some(
        Diagnostic::warning("not-in-traffic", &rule.source, span, message)
            .with_help(help.join("\n")),
    )
}

/// A line for each reason why the rule that runs `alone` did not fire, with the deliveries that it holds for.
fn reasons_by_delivery(alone: &Engine, case: &Case) -> Vec<String> {
    let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
    for message in delivery::scan_and_explain(alone, case).explanations {
        let Some(plain) = message.payloads.into_iter().next() else {
            continue;
        };
        for attempt in plain
            .rules
            .into_iter()
            .filter_map(|tried| explain::closest(tried.attempts))
        {
            match reasons
                .iter_mut()
                .find(|(reason, _)| *reason == attempt.reason)
            {
                Some((_, deliveries)) => deliveries.push(plain.form.noun()),
                None => reasons.push((attempt.reason, vec![plain.form.noun()])),
            }
        }
    }
    reasons
        .iter()
        .map(|(reason, deliveries)| format!("as {}: {reason}", deliveries.join(", ")))
        .collect()
}

/// `in_traffic` leaves out a delivery that could not be judged, and must not do so in silence.
fn undelivered(result: &CaseResult, problems: &[Problem]) -> Option<Diagnostic> {
    let Problem {
        file: delivery,
        cause,
        ..
    } = problems.first().filter(|_| result.triggered().is_some())?;
    let message = format!(
        "{}: {} could not be judged as a {delivery}: {cause}",
        result.rule.id,
        result.case.name()
    );
    let warning = Diagnostic::warning(
        "not-in-traffic",
        &result.rule.source,
        result.case.span.clone(),
        message,
    );
    result
        .case
        .log
        .is_none()
        .then(|| warning.with_help("shorten the case, or simplify the rule's pattern"))
}

fn wrong_layer(result: &CaseResult) -> Option<Diagnostic> {
    let layer = result.case.layer.as_ref()?;
    if result.triggered() != Some(true) || result.matched_conditions().contains(&layer.value) {
        return None;
    }
    let (rule, number) = (result.rule, layer.value);
    let fault = if (1..=rule.conditions.len()).contains(&number) {
        "did not match"
    } else {
        "does not exist"
    };
    let message = format!(
        "{}: {} names condition {number}, which {fault}",
        rule.id,
        result.case.name()
    );
    let mut help = result.reasons();
    help.push("correct `matched_condition`, or add a case that this condition catches".into());
    Some(
        Diagnostic::warning("wrong-layer", &rule.source, layer.span.clone(), message)
            .with_help(help.join("\n")),
    )
}

fn undecided_others(result: &CaseResult) -> Option<Diagnostic> {
    let ids: Vec<_> = result
        .undecided
        .iter()
        .map(|rule| rule.id.as_str())
        .collect();
    (!ids.is_empty()).then(|| {
        let message = format!(
            "{}: {} ran out of budget on {}",
            result.rule.id,
            ids.join(", "),
            result.case.name()
        );
        Diagnostic::error(
            "out-of-budget",
            &result.rule.source,
            result.case.span.clone(),
            message,
        )
        .with_help(BUDGET_HELP)
    })
}
