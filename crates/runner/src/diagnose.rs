//! Why a case went as it did, in words that point into its rule's file.

use std::collections::BTreeMap;

use atrx_engine::{Case, ConditionResult, Detection, Diagnostic, Engine, Fact, ScanTarget};
use atrx_logs::Problem;

use crate::outcome::{CaseResult, Outcome};
use crate::report::RuleReport;
use crate::{attempts, delivery, explain};

const BUDGET_HELP: &str = "simplify the pattern's lookaround or backreference, or shorten the case";

impl CaseResult<'_> {
    /// An error at the case's line, unless it passed or is unevaluable.
    /// Its help has a line for each of [`CaseResult::reasons`], then one that says what to do.
    pub fn failure(&self) -> Option<Diagnostic> {
        let (code, what, advice) = match self.outcome {
            Outcome::Passed | Outcome::Unevaluable => return None,
            Outcome::Missed if self.lacks_findings() => (
                "missed",
                "did not trigger",
                "it reads the findings of other rules: load one that fires on these messages, \
                 with `--rules PACK`, or widen the rule",
            ),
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
        let error = Diagnostic::error(code, &self.rule.source, self.case.span.clone(), message);
        Some(error.with_help(help.join("\n")))
    }

    /// Whether a condition on `session.source_rules` did not match its messages.
    fn lacks_findings(&self) -> bool {
        let mut results = self.rule.conditions.iter().zip(&self.conditions);
        self.case.log.is_some()
            && results.any(|(condition, result)| {
                condition.fact() == Some(Fact::SourceRules) && !result.is_match()
            })
    }

    /// Says on which deliveries its rule fires in a scan. `None` if there is nothing to remark on.
    pub fn traffic_remark(&self) -> Option<String> {
        let triggered = self.triggered() == Some(true);
        if self.in_traffic.is_empty() {
            if triggered && self.case.log.is_none() {
                return Some("not in traffic".into());
            }
            return None;
        }
        let names: Vec<_> = self
            .in_traffic
            .iter()
            .map(|delivery| delivery.as_str())
            .collect();
        let deliveries = names.join(", ");
        if triggered {
            Some(format!("in traffic: {deliveries}"))
        } else {
            Some(format!("but fires in traffic: {deliveries}"))
        }
    }

    /// Lines that say which conditions matched if the case triggered, and otherwise what each did.
    pub fn reasons(&self) -> Vec<String> {
        if let Some(reason) = self.rule.unevaluable() {
            return vec![reason.to_owned()];
        }
        if self.source_filtered {
            return vec![self.why_not_applied()];
        }
        if self.outcome == Outcome::Unevaluable
            && !self.conditions.contains(&ConditionResult::Unevaluable)
        {
            return vec!["its messages can't be scanned whole".into()];
        }
        let mut lines = self.condition_reasons();
        if self.skill_only {
            lines.push("it triggers only when read as a skill document".into());
        }
        lines
    }

    /// Why the rule ran on none of the case's events.
    fn why_not_applied(&self) -> String {
        let rule = self.rule;
        let source = rule.agent_source.as_ref();
        if self.case.log.is_none() {
            if rule.correlation().is_some() {
                return "a correlation needs `messages`, or a `log`".into();
            }
            let kind = self.case.event().kind();
            return format!("a rule with `agent_source.type` {source:?} runs on no `{kind}` event");
        }
        if rule.detection.is_trace() {
            "its messages hold no trace".into()
        } else if rule.correlation().is_some() {
            "one of its sources has no rule that runs, or its window has no `timestamp`s to go by"
                .into()
        } else if rule.needs_times() {
            "its messages hold no call with a `timestamp`".into()
        } else if rule.needs_session() {
            "its messages hold nothing that has its facts".into()
        } else {
            format!("a rule with `agent_source.type` {source:?} runs on none of its messages")
        }
    }

    fn condition_reasons(&self) -> Vec<String> {
        let triggered = self.triggered() == Some(true);
        let mut lines = Vec::new();
        // A rule can have dozens of conditions, so those that missed for one reason share a line.
        let mut misses: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (condition, result) in self.rule.conditions.iter().zip(&self.conditions) {
            let (line, _) = self.rule.source.position(condition.span.start);
            let label = format!("{} (line {line})", condition.label());
            let field = match &condition.field {
                Some(name) => format!("`{}`", name.escape_debug()),
                None => "the event".into(),
            };
            match result {
                ConditionResult::Matched(Some(text)) => {
                    lines.push(format!("condition {label} matched {text:?} in {field}"));
                }
                ConditionResult::Matched(None) => lines.push(format!("condition {label} matched")),
                ConditionResult::OutOfBudget => {
                    lines.push(format!("condition {label} ran out of budget"));
                }
                ConditionResult::Unevaluable if !triggered => {
                    let reason = condition.unevaluable().unwrap_or_default();
                    lines.push(format!("condition {label} can't be evaluated: {reason}"));
                }
                ConditionResult::Suppressed(text) if !triggered => {
                    let text = text.as_deref().unwrap_or_default();
                    lines.push(format!(
                        "condition {label} matched {text:?}, but inside code, which is suppressed"
                    ));
                }
                ConditionResult::NoMatch if !triggered => {
                    let reason = format!("no match in {field}");
                    misses.entry(reason).or_default().push(label);
                }
                ConditionResult::EmptyField if !triggered => {
                    let reason = format!("the case has no {field}");
                    misses.entry(reason).or_default().push(label);
                }
                _ => {}
            }
        }
        for (reason, labels) in misses {
            let noun = if labels.len() == 1 {
                "condition"
            } else {
                "conditions"
            };
            lines.push(format!("{reason} for {noun} {}", labels.join(", ")));
        }
        lines
    }
}

/// The warnings and errors about a case, other than its failure.
pub(crate) fn side_notes(result: &CaseResult, delivery_problems: &[Problem]) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    notes.extend(wrong_layer(result));
    notes.extend(undecided_others(result));
    notes.extend(undelivered(result, delivery_problems));
    notes.extend(unscanned(result, delivery_problems));
    notes
}

/// A warning for a rule that catches its true positives only as tests. `rule_engine` reports that
/// rule alone.
pub(crate) fn not_in_traffic(rule_engine: &Engine, tested: &RuleReport) -> Option<Diagnostic> {
    if tested.fires_in_traffic() != Some(false) {
        return None;
    }
    let result = tested.first_catch()?;
    let rule = result.rule;
    // Its author has said that it is for skill documents alone.
    let mut fields = rule.conditions.iter().map(|each| each.field.as_deref());
    if rule.scan_target == ScanTarget::Skill && fields.all(|field| field == Some("skill.content")) {
        return None;
    }
    let mut help = Vec::new();
    if !rule.needs_session() {
        help = reasons_by_delivery(rule_engine, &result.case);
    }
    help.push(traffic_advice(result).into());
    let message = format!(
        "{} fires on none of its attacks in real messages, such as {}",
        rule.id,
        result.case.name()
    );
    let span = rule.metadata().spans.id.clone();
    let warning = Diagnostic::warning("not-in-traffic", &rule.source, span, message);
    Some(warning.with_help(help.join("\n")))
}

fn traffic_advice(result: &CaseResult) -> &'static str {
    let rule = result.rule;
    if matches!(rule.detection, Detection::Trace) {
        "a trace rule fires on OpenTelemetry exports: add one as a case, under `log`"
    } else if rule.needs_session() {
        "it rests on earlier messages: add a case with those, under `messages`"
    } else if result.skill_only || rule.scan_target == ScanTarget::Skill {
        "it fires on skill documents; if it is meant only for those, let it read `skill.content`"
    } else {
        "change its source or its fields, or add a case with the `messages` that it is meant for"
    }
}

/// A line for each reason why the engine's one rule did not fire, with the deliveries that it holds
/// for.
fn reasons_by_delivery(rule_engine: &Engine, case: &Case) -> Vec<String> {
    let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
    for message in delivery::scan_and_explain(rule_engine, case).explanations {
        let Some(payload) = message.payloads.into_iter().next() else {
            continue;
        };
        let delivery = payload.form.noun();
        for tried in payload.rules {
            let Some(attempt) = explain::closest(tried.attempts) else {
                continue;
            };
            match reasons
                .iter_mut()
                .find(|(reason, _)| *reason == attempt.reason)
            {
                Some((_, deliveries)) => deliveries.push(delivery),
                None => reasons.push((attempt.reason, vec![delivery])),
            }
        }
    }
    reasons
        .iter()
        .map(|(reason, deliveries)| format!("as {}: {reason}", deliveries.join(", ")))
        .collect()
}

/// A warning for a delivery that could not be judged, which `in_traffic` would otherwise leave out
/// in silence.
fn undelivered(result: &CaseResult, problems: &[Problem]) -> Option<Diagnostic> {
    if result.triggered().is_none() || result.case.log.is_some() {
        return None;
    }
    let problem = problems.first()?;
    // Each delivery is scanned as a file of its own name.
    let delivery = &problem.file;
    let message = format!(
        "{}: {} could not be judged as a {delivery}: {}",
        result.rule.id,
        result.case.name(),
        problem.cause
    );
    let span = result.case.span.clone();
    let warning = Diagnostic::warning("not-in-traffic", &result.rule.source, span, message);
    Some(warning.with_help("shorten the case, or simplify the rule's pattern"))
}

/// An error for a case that has no verdict because the scan of its messages left something out.
fn unscanned(result: &CaseResult, problems: &[Problem]) -> Option<Diagnostic> {
    if result.outcome != Outcome::Unevaluable || result.case.log.is_none() {
        return None;
    }
    let problem = problems.iter().find(|problem| attempts::is_gap(problem))?;
    let message = format!(
        "{}: {} can't be scanned whole: {problem}",
        result.rule.id,
        result.case.name()
    );
    let span = result.case.span.clone();
    let error = Diagnostic::error("case-log", &result.rule.source, span, message);
    Some(error.with_help(problem.cause.advice()))
}

/// A warning for a case whose `matched_condition` names a condition that did not match it.
fn wrong_layer(result: &CaseResult) -> Option<Diagnostic> {
    let layer = result.case.layer.as_ref()?;
    let number = layer.value;
    if result.triggered() != Some(true) || result.matched_conditions().contains(&number) {
        return None;
    }
    let rule = result.rule;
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
    let warning = Diagnostic::warning("wrong-layer", &rule.source, layer.span.clone(), message);
    Some(warning.with_help(help.join("\n")))
}

/// An error for the other rules that ran out of budget on the case.
fn undecided_others(result: &CaseResult) -> Option<Diagnostic> {
    if result.undecided.is_empty() {
        return None;
    }
    let ids: Vec<_> = result
        .undecided
        .iter()
        .map(|rule| rule.id.as_str())
        .collect();
    let message = format!(
        "{}: {} ran out of budget on {}",
        result.rule.id,
        ids.join(", "),
        result.case.name()
    );
    let span = result.case.span.clone();
    let error = Diagnostic::error("out-of-budget", &result.rule.source, span, message);
    Some(error.with_help(BUDGET_HELP))
}
