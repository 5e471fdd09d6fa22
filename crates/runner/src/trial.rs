//! A case tried on its own rule alone, which is far cheaper than a test run against the pack.

use std::cell::OnceCell;
use std::mem::take;

use atrx_engine::{Case, ConditionResult, Engine, Event, Rule, Verdict};
use atrx_logs::{Attempt, Cause, Excerpt, ExcerptStyle, Report, Skip, masker_for};

use crate::delivery;

pub(crate) struct Trial<'c> {
    engine: &'c Engine,
    rule: &'c Rule,
    pub(crate) case: &'c Case,
    /// On the case's event; or, with the verdict of a scan of its messages, on the event that came closest.
    on_event: Attempt,
    as_skill: OnceCell<Option<Attempt>>,
    /// For each condition, whether it matched on any of the case's messages.
    in_messages: Vec<bool>,
    scanned: Option<Report>,
}

impl<'c> Trial<'c> {
    /// For a case that is traffic, the rule must be in the engine's pack.
    pub(crate) fn new(engine: &'c Engine, rule: &'c Rule, case: &'c Case) -> Self {
        let as_skill = OnceCell::new();
        if case.log.is_none() || rule.unevaluable().is_some() {
            let on_event = attempt_on(engine, rule, &case.event());
            return Self {
                engine,
                rule,
                case,
                on_event,
                as_skill,
                in_messages: Vec::new(),
                scanned: None,
            };
        }
        // Only an engine that is already for this one rule ignores its status.
        let mut report = if engine.options().ignore_status {
            delivery::scan_and_explain(engine, case)
        } else {
            delivery::scan_and_explain(&delivery::alone(engine, rule), case)
        };
        let attempts = attempts_in(&mut report);
        let has_matched = |index: usize| {
            attempts
                .iter()
                .any(|attempt| attempt.conditions[index].may_match())
        };
        let in_messages = (0..rule.conditions.len()).map(has_matched).collect();
        let on_event = attempt_on_messages(rule, attempts, &report);
        Self {
            engine,
            rule,
            case,
            on_event,
            as_skill,
            in_messages,
            scanned: Some(report),
        }
    }

    /// The scan of the case's messages, if it has them.
    pub(crate) fn into_scan(self) -> Option<Report> {
        self.scanned
    }

    fn as_skill(&self) -> Option<&Attempt> {
        let document = self
            .case
            .skill_document()
            .filter(|_| self.rule.can_fire_in_skills());
        self.as_skill
            .get_or_init(|| Some(attempt_on(self.engine, self.rule, &Event::skill(document?))))
            .as_ref()
    }

    /// The attempt that gives the verdict: on the case's event, unless only its skill document may fire.
    pub(crate) fn decisive(&self) -> &Attempt {
        let may_fire =
            |attempt: &&Attempt| matches!(attempt.verdict, Verdict::Fired | Verdict::OutOfBudget);
        match self.on_event.verdict {
            Verdict::Fired | Verdict::Unevaluable => &self.on_event,
            _ => self.as_skill().filter(may_fire).unwrap_or(&self.on_event),
        }
    }

    /// `None` if a match ran out of budget before there was an answer.
    pub(crate) fn triggered(&self) -> Option<bool> {
        let verdict = self.decisive().verdict;
        (verdict != Verdict::OutOfBudget).then_some(verdict == Verdict::Fired)
    }

    /// Whether it took the skill document to trigger.
    pub(crate) fn is_skill_only(&self) -> bool {
        self.triggered() == Some(true)
            && !matches!(self.on_event.verdict, Verdict::Fired | Verdict::OutOfBudget)
    }

    /// Whether the condition at `index` matched, or may have, in any way that the case is tried.
    pub(crate) fn may_match(&self, index: usize) -> bool {
        self.in_messages.get(index) == Some(&true)
            || self.results(index).any(ConditionResult::may_match)
    }

    /// What became of the condition at `index` on the case's event, and on its skill document.
    pub(crate) fn results(&self, index: usize) -> impl Iterator<Item = &ConditionResult<Excerpt>> {
        [&self.on_event]
            .into_iter()
            .chain(self.as_skill())
            .filter_map(move |tried| tried.conditions.get(index))
    }
}

fn attempt_on(engine: &Engine, rule: &Rule, event: &Event<'_>) -> Attempt {
    let mut attempt = Attempt::new(engine.explain_case(rule, event), event, ExcerptStyle::Case);
    // Only a match is quoted, so a case with none need not be searched for secrets.
    if attempt
        .conditions
        .iter()
        .any(|result| result.matched().is_some())
    {
        attempt.mask(&masker_for(engine, event));
    }
    attempt
}

/// Takes from the scan of one rule its attempts on the events that it runs on.
fn attempts_in(report: &mut Report) -> Vec<Attempt> {
    let payloads = take(&mut report.explanations)
        .into_iter()
        .flat_map(|message| message.payloads);
    let attempts = payloads
        .flat_map(|payload| payload.rules)
        .flat_map(|tried| tried.attempts);
    attempts
        .filter(|attempt| attempt.verdict != Verdict::SourceFiltered)
        .collect()
}

/// The conditions of the attempt that came closest, with the verdict of the whole scan.
fn attempt_on_messages(rule: &Rule, attempts: Vec<Attempt>, report: &Report) -> Attempt {
    // Of equals the earliest is taken, and `max_by_key` takes the last.
    let mut closest = attempts
        .into_iter()
        .rev()
        .max_by_key(closeness)
        .unwrap_or_else(|| Attempt {
            verdict: Verdict::SourceFiltered,
            reason: String::new(),
            conditions: vec![ConditionResult::EmptyField; rule.conditions.len()],
        });
    // A trace, a window or a correlation is no message's event, so only its finding tells of its conditions.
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
    let summary = &report.summary;
    let had_no_chance = summary.not_applied.contains(&rule.id)
        || summary.unevaluable.iter().any(|idle| idle.rule == rule.id);
    closest.verdict = if finding.is_some() {
        Verdict::Fired
    } else if report
        .problems
        .iter()
        .any(|problem| problem.cause != Cause::Skipped(Skip::NoSpanPayloads))
    {
        Verdict::OutOfBudget
    } else if had_no_chance {
        Verdict::SourceFiltered
    } else {
        Verdict::NotFired
    };
    closest
}

/// It is greater for an attempt that says more of why the rule did or didn't fire.
fn closeness(attempt: &Attempt) -> (bool, usize) {
    let weights = attempt.conditions.iter().map(|result| match result {
        ConditionResult::EmptyField => 0,
        ConditionResult::NoMatch => 1,
        _ => 1 + attempt.conditions.len(),
    });
    (attempt.verdict == Verdict::Fired, weights.sum())
}
