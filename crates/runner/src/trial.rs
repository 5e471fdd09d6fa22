//! A case tried on its own rule alone, which is far cheaper than a test run against the pack.

use std::cell::{LazyCell, OnceCell};
use std::ops::{Deref, Range};
use std::sync::Mutex;

use atrx_engine::{Case, Condition, ConditionReport, Engine, Event, Method, Rule, Settings, Verdict};
use atrx_logs::{Cause, Payload, Report, Skip};
use atrx_secrets::{Masker, Quote};

use crate::marked::masker_for;
use crate::{ConditionResult, delivery};

/// Characters of matched text that a result keeps.
const EXCERPT_LIMIT: usize = 80;

/// What became of the rule on one event.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub(crate) verdict: Verdict,
    pub(crate) conditions: Vec<ConditionResult>,
}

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
        let (on_event, in_messages, scanned) = match case.log {
            // Only an engine for one rule runs any status.
            Some(_) if rule.unevaluable().is_none() && engine.options().any_status => {
                scan(engine, rule, case)
            }
            Some(_) if rule.unevaluable().is_none() => scan(&delivery::alone(engine, rule), rule, case),
            _ => (Attempt::of_event(engine, rule, &case.event()), Vec::new(), None),
        };
        Self { engine, rule, case, on_event, as_skill: OnceCell::new(), in_messages, scanned }
    }

    /// The scan of the case's messages, if it has them.
    pub(crate) fn into_scan(self) -> Option<Report> {
        self.scanned
    }

    fn as_skill(&self) -> Option<&Attempt> {
        let document = self.case.skill_document().filter(|_| self.rule.can_fire_in_skills());
        self.as_skill
            .get_or_init(|| Some(Attempt::of_event(self.engine, self.rule, &Event::skill(document?))))
            .as_ref()
    }

    /// The attempt that gives the verdict: on the case's event, unless only its skill document may fire.
    pub(crate) fn decisive(&self) -> &Attempt {
        let may_fire = |attempt: &&Attempt| matches!(attempt.verdict, Verdict::Fired | Verdict::OutOfBudget);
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
        self.in_messages.get(index) == Some(&true) || self.results(index).any(ConditionResult::may_match)
    }

    /// What became of the condition at `index` on the case's event, and on its skill document.
    pub(crate) fn results(&self, index: usize) -> impl Iterator<Item = &ConditionResult> {
        [&self.on_event]
            .into_iter()
            .chain(self.as_skill())
            .filter_map(move |tried| tried.conditions.get(index))
    }
}

impl Attempt {
    fn of_event(engine: &Engine, rule: &Rule, event: &Event<'_>) -> Self {
        // Only a match is quoted, so a case with none is never searched for secrets.
        Self::new(engine, rule, event, LazyCell::new(|| masker_for(engine, event)))
    }

    fn new(engine: &Engine, rule: &Rule, event: &Event<'_>, masker: impl Deref<Target = Masker>) -> Self {
        let explanation = engine.explain(rule, event);
        let excerpt = |condition: &Condition, span: &Range<usize>| {
            let text = event.matched_in(condition.field.as_deref(), explanation.decoded.as_ref())?;
            Some(masker.show(&Quote::around(text, span.clone(), EXCERPT_LIMIT, 0)))
        };
        let result = |(condition, report): (&Condition, &ConditionReport)| match report {
            ConditionReport::Matched(span) => {
                ConditionResult::Matched(span.as_ref().and_then(|span| excerpt(condition, span)))
            }
            ConditionReport::Suppressed(span) => {
                ConditionResult::Suppressed(excerpt(condition, span).unwrap_or_default())
            }
            ConditionReport::NoMatch => ConditionResult::NoMatch,
            ConditionReport::EmptyField => ConditionResult::EmptyField,
            ConditionReport::OutOfBudget => ConditionResult::OutOfBudget,
        };
        let conditions = rule.conditions.iter().zip(&explanation.conditions).map(result).collect();
        Self { verdict: explanation.verdict, conditions }
    }

    /// Greater for an attempt that says more of why the rule did or didn't fire.
    fn closeness(&self) -> (bool, bool, usize) {
        let weights = self.conditions.iter().map(|result| match result {
            ConditionResult::EmptyField => 0,
            ConditionResult::NoMatch => 1,
            _ => 1 + self.conditions.len(),
        });
        (self.verdict == Verdict::Fired, self.verdict != Verdict::SourceFiltered, weights.sum())
    }
}

fn scan(alone: &Engine, rule: &Rule, case: &Case) -> (Attempt, Vec<bool>, Option<Report>) {
    let conditions = vec![ConditionResult::EmptyField; rule.conditions.len()];
    let seen = Mutex::new((
        Attempt { verdict: Verdict::SourceFiltered, conditions },
        vec![false; rule.conditions.len()],
        Masker::new(alone.options().show_secrets),
    ));
    let observer = |_, payloads: &[Payload<'_>]| {
        let (closest, matched, masker) = &mut *seen.lock().expect("one thread scans");
        payloads.iter().take(1).for_each(|payload| payload.teach(masker));
        let events = payloads.iter().flat_map(|payload| payload.events);
        for event in events.filter(|event| alone.applies_in(rule, Settings::of_event(event))) {
            let attempt = Attempt::new(alone, rule, event, &*masker);
            matched
                .iter_mut()
                .zip(&attempt.conditions)
                .for_each(|(ever, result)| *ever |= result.may_match());
            if attempt.closeness() > closest.closeness() {
                *closest = attempt;
            }
        }
    };
    let report = delivery::scan_for(rule, alone, case, Some(&observer));
    let (mut closest, matched, _) = seen.into_inner().expect("one thread scans");
    // A trace, a window or a chain is no message's event, so only its finding tells of its conditions.
    let names = report.findings.first().map_or(&[][..], |finding| &finding.matched_conditions);
    for (condition, result) in rule.conditions.iter().zip(&mut closest.conditions) {
        if *result == ConditionResult::EmptyField && names.contains(&condition.name) {
            *result = ConditionResult::Matched(None);
        }
    }
    if rule.method == Method::Other {
        closest
            .conditions
            .iter_mut()
            .filter(|it| !it.may_match())
            .for_each(|it| *it = ConditionResult::NoMatch);
    }
    closest.verdict = if !report.findings.is_empty() {
        Verdict::Fired
    } else if report.problems.iter().any(|problem| problem.cause != Cause::Skipped(Skip::NoSpanPayloads)) {
        Verdict::OutOfBudget
    } else if report.summary.has_applied(alone, rule) && report.summary.lack(alone, rule).is_none() {
        Verdict::NotFired
    } else {
        Verdict::SourceFiltered
    };
    (closest, matched, Some(report))
}
