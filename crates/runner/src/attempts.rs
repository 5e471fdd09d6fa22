//! A case tried on its own rule alone, which is far cheaper than a test run against the pack.

use std::cell::OnceCell;
use std::{iter, mem};

use atrx_engine::{Case, ConditionResult, Engine, Event, Rule, Verdict};
use atrx_logs::{Attempt, Cause, Excerpt, ExcerptStyle, Problem, Report, Skip, masker_for};

use crate::delivery;

/// A rule's attempts on one of its cases: on the case's event or messages, and on its skill
/// document.
pub(crate) struct CaseAttempts<'c> {
    engine: &'c Engine,
    rule: &'c Rule,
    pub(crate) case: &'c Case,
    /// The attempt on the case's event. For messages, it has the conditions of the event that came
    /// closest, and the verdict of the whole scan.
    on_event: Attempt,
    /// This attempt is made only when it is first needed.
    as_skill: OnceCell<Attempt>,
    /// For each condition, whether it matched on any of the case's messages.
    in_messages: Vec<bool>,
    scanned: Option<Report>,
}

impl<'c> CaseAttempts<'c> {
    /// If the case holds messages, the rule must be in the engine's pack.
    pub(crate) fn new(engine: &'c Engine, rule: &'c Rule, case: &'c Case) -> Self {
        if case.log.is_some() && rule.unevaluable().is_none() {
            return Self::on_messages(engine, rule, case);
        }
        Self {
            engine,
            rule,
            case,
            on_event: attempt_on(engine, rule, &case.event()),
            as_skill: OnceCell::new(),
            in_messages: Vec::new(),
            scanned: None,
        }
    }

    fn on_messages(engine: &'c Engine, rule: &'c Rule, case: &'c Case) -> Self {
        // An engine that ignores status came from `engine_for_rule`, so it needs no narrowing.
        let mut report = if engine.options().ignore_status {
            delivery::scan_and_explain(engine, case)
        } else {
            delivery::scan_and_explain(&delivery::engine_for_rule(engine, rule), case)
        };
        let attempts = take_attempts(&mut report);
        let mut in_messages = vec![false; rule.conditions.len()];
        for (index, has_matched) in in_messages.iter_mut().enumerate() {
            *has_matched = attempts
                .iter()
                .any(|attempt| attempt.conditions[index].may_match());
        }
        Self {
            engine,
            rule,
            case,
            on_event: attempt_on_messages(rule, attempts, &report),
            as_skill: OnceCell::new(),
            in_messages,
            scanned: Some(report),
        }
    }

    /// The scan of the case's messages, if it has them.
    pub(crate) fn into_scan(self) -> Option<Report> {
        self.scanned
    }

    fn as_skill(&self) -> Option<&Attempt> {
        let document = self.case.skill_document()?;
        if !self.rule.can_fire_in_skills() {
            return None;
        }
        let attempt = || attempt_on(self.engine, self.rule, &Event::skill(document));
        Some(self.as_skill.get_or_init(attempt))
    }

    /// The attempt that gives the verdict: on the case's event, unless only its skill document may
    /// fire.
    pub(crate) fn decisive(&self) -> &Attempt {
        if self.on_event.verdict == Verdict::Fired || self.rule.unevaluable().is_some() {
            return &self.on_event;
        }
        match self.as_skill() {
            Some(as_skill) if may_fire(as_skill) && as_skill.verdict < self.on_event.verdict => {
                as_skill
            }
            _ => &self.on_event,
        }
    }

    /// Whether the rule triggered. `None` if a match ran out of budget before there was an answer,
    /// or if the answer rests on something that atrx can't evaluate.
    pub(crate) fn triggered(&self) -> Option<bool> {
        match self.decisive().verdict {
            Verdict::OutOfBudget | Verdict::Unevaluable => None,
            Verdict::Fired => Some(true),
            _ => Some(false),
        }
    }

    /// Whether the rule triggered only on the skill document.
    pub(crate) fn is_skill_only(&self) -> bool {
        self.triggered() == Some(true) && !may_fire(&self.on_event)
    }

    /// Whether the condition at `index` matched, or may have, in any way that the case is tried.
    pub(crate) fn may_match(&self, index: usize) -> bool {
        self.in_messages.get(index) == Some(&true)
            || self.results(index).any(ConditionResult::may_match)
    }

    /// The results of the condition at `index` on the case's event, and on its skill document.
    pub(crate) fn results(&self, index: usize) -> impl Iterator<Item = &ConditionResult<Excerpt>> {
        let attempts = iter::once(&self.on_event).chain(self.as_skill());
        attempts.filter_map(move |attempt| attempt.conditions.get(index))
    }
}

fn may_fire(attempt: &Attempt) -> bool {
    matches!(
        attempt.verdict,
        Verdict::Fired | Verdict::OutOfBudget | Verdict::Unevaluable
    )
}

fn attempt_on(engine: &Engine, rule: &Rule, event: &Event<'_>) -> Attempt {
    let mut attempt = Attempt::new(engine.explain_case(rule, event), event, ExcerptStyle::Case);
    // Only a match is quoted, so a case with none need not be searched for secrets.
    let has_match = attempt
        .conditions
        .iter()
        .any(|result| result.matched().is_some());
    if has_match {
        attempt.mask(&masker_for(engine, event));
    }
    attempt
}

/// Takes from the scan of one rule its attempts on the events that it runs on.
fn take_attempts(report: &mut Report) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    for message in mem::take(&mut report.explanations) {
        for payload in message.payloads {
            for tried in payload.rules {
                attempts.extend(tried.attempts);
            }
        }
    }
    attempts.retain(|attempt| attempt.verdict != Verdict::SourceFiltered);
    attempts
}

/// The conditions of the attempt that came closest, with the verdict of the whole scan.
fn attempt_on_messages(rule: &Rule, attempts: Vec<Attempt>, report: &Report) -> Attempt {
    let is_unevaluable = attempts
        .iter()
        .any(|attempt| attempt.verdict == Verdict::Unevaluable);
    // Among equals the earliest is wanted, and `max_by_key` takes the last.
    let closest = attempts.into_iter().rev().max_by_key(closeness);
    let mut closest = closest.unwrap_or_else(|| Attempt {
        verdict: Verdict::SourceFiltered,
        reason: String::new(),
        conditions: vec![ConditionResult::EmptyField; rule.conditions.len()],
    });
    // A trace, a window or a correlation has no event to explain, so only its finding shows which
    // conditions matched.
    let finding = report.findings().next();
    for (condition, result) in rule.conditions.iter().zip(&mut closest.conditions) {
        let is_in_finding =
            finding.is_some_and(|finding| finding.matched_conditions.contains(&condition.name));
        if *result == ConditionResult::EmptyField && is_in_finding {
            *result = ConditionResult::Matched(None);
        } else if rule.detection.is_aggregate() && !result.may_match() {
            *result = ConditionResult::NoMatch;
        }
    }
    closest.verdict = verdict_of_scan(rule, report);
    if is_unevaluable {
        closest.verdict = closest.verdict.min(Verdict::Unevaluable);
    }
    closest
}

fn verdict_of_scan(rule: &Rule, report: &Report) -> Verdict {
    if report.findings().next().is_some() {
        return Verdict::Fired;
    }
    let is_undecided = |problem: &Problem| matches!(problem.cause, Cause::Undecided(_));
    if report.problems.iter().any(is_undecided) {
        return Verdict::OutOfBudget;
    }
    if report.problems.iter().any(is_gap) {
        return Verdict::Unevaluable;
    }
    let summary = &report.summary;
    let had_no_chance = summary.not_applied.contains(&rule.id)
        || summary.unevaluable.iter().any(|idle| idle.rule == rule.id);
    if had_no_chance {
        Verdict::SourceFiltered
    } else {
        Verdict::NotFired
    }
}

/// Whether a problem left part of a case's messages unjudged. A trace rule needs no payloads in its
/// spans.
pub(crate) fn is_gap(problem: &Problem) -> bool {
    problem.cause != Cause::Skipped(Skip::NoSpanPayloads)
}

/// A key that is greater for an attempt that came closer to firing.
fn closeness(attempt: &Attempt) -> (bool, usize) {
    let mut score = 0;
    for result in &attempt.conditions {
        score += match result {
            ConditionResult::EmptyField | ConditionResult::Unevaluable => 0,
            ConditionResult::NoMatch => 1,
            // One match outweighs any number of misses.
            _ => 1 + attempt.conditions.len(),
        };
    }
    (attempt.verdict == Verdict::Fired, score)
}

#[cfg(test)]
mod tests {
    use atrx_engine::{Options, Pack};
    use atrx_logs::{Limits, Scanner};

    use super::*;

    #[test]
    fn a_refused_message_is_not_out_of_budget() {
        let engine = Engine::new(Pack::builtin(), Options::default());
        let limits = Limits {
            record_bytes: 16,
            ..Limits::default()
        };
        let log = r#"{"jsonrpc":"2.0","id":1,"result":{"text":"a purple walrus"}}"#;
        let report = Scanner::new(&engine).with_limits(limits).scan_text(log);
        let rule = &engine.pack().rules()[0];
        assert_eq!(verdict_of_scan(rule, &report), Verdict::Unevaluable);
    }
}
