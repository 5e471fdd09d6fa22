//! Decides one rule on one event.

use atrx_pattern::OutOfBudget;

use super::plan::Indexed;
use crate::Options;
use crate::rule::Test;
use crate::rule::logic::Logic;
use crate::rule::trace::Violation;
use crate::text::language;
use crate::text::prepared::{PreparedText, Search};
use crate::{
    Condition, ConditionResult, Detection, Event, Explanation, Finding, Match, Rule, Verdict,
};

/// The distinct texts of one message.
#[derive(Default)]
pub(super) struct Texts<'a>(Vec<PreparedText<'a>>);

impl<'a> Texts<'a> {
    pub(super) fn index_of(&mut self, event: &'a Event<'_>, field: &str) -> Option<usize> {
        let (text, is_json) = event.resolve(field)?;
        self.0
            .iter()
            .rposition(|view| view.shows(text, is_json))
            .or_else(|| {
                self.0.push(PreparedText::new(text, is_json));
                Some(self.0.len() - 1)
            })
    }

    /// Bounds memory, and the search for an equal text, between the events of a message that has many or huge ones.
    pub(super) fn trim(&mut self) {
        const KEPT: usize = 16;
        const HUGE: usize = 4 << 20;
        self.0.drain(..self.0.len().saturating_sub(KEPT));
        self.0.retain(|view| view.raw().len() < HUGE);
    }

    pub(super) fn all(&self) -> &[PreparedText<'a>] {
        &self.0
    }
}

/// Tries the conditions of rules on one event.
pub(super) struct RuleCheck<'a, 'v> {
    event: &'a Event<'v>,
    options: Options,
}

impl<'a, 'v> RuleCheck<'a, 'v> {
    pub(super) fn new(event: &'a Event<'v>, options: Options) -> Self {
        Self { event, options }
    }

    /// Tries every condition, whatever the rule's status and source.
    pub(super) fn explain<'r>(
        &self,
        rule: &'r Rule,
        indexed: Option<Indexed<'_>>,
        texts: &mut Texts<'a>,
    ) -> Explanation<'r> {
        let conditions: Vec<_> = rule
            .conditions
            .iter()
            .map(|condition| self.condition(rule, condition, indexed, texts))
            .collect();
        let lacks_only_fields = conditions.contains(&ConditionResult::EmptyField)
            && !conditions.contains(&ConditionResult::NoMatch);
        let verdict = match self.verdict(rule, &conditions, false) {
            verdict @ (Verdict::Fired | Verdict::OutOfBudget) => verdict,
            _ if self.verdict(rule, &conditions, true) == Verdict::Fired => Verdict::Suppressed,
            Verdict::NotFired if lacks_only_fields => Verdict::EmptyField,
            verdict => verdict,
        };
        Explanation {
            rule,
            verdict,
            conditions,
            decoded: None,
            kind: self.event.kind(),
            not_run: None,
        }
    }

    pub(super) fn finding<'e>(
        &self,
        rule: &'e Rule,
        indexed: Option<Indexed<'_>>,
        texts: &mut Texts<'a>,
    ) -> Result<Option<Finding<'e>>, OutOfBudget> {
        // Nearly every rule that is tried matches nothing, and then this stays empty.
        let mut reports = Vec::new();
        let is_candidate = |condition: &Condition| match (&condition.test, indexed) {
            (Test::Patterns(patterns), Some(indexed)) => indexed.has_candidate(patterns),
            _ => true,
        };
        if !matches!(rule.logic, Logic::Any) && !rule.could_fire(is_candidate) {
            return Ok(None);
        }
        for (index, condition) in rule
            .conditions
            .iter()
            .enumerate()
            .filter(|it| is_candidate(it.1))
        {
            let report = self.condition(rule, condition, indexed, texts);
            let is_last =
                matches!(report, ConditionResult::Matched(_)) && rule.stops_at_first_match();
            if report != ConditionResult::NoMatch {
                reports.resize(rule.conditions.len(), ConditionResult::NoMatch);
                reports[index] = report;
            }
            if is_last {
                break;
            }
        }
        if reports.is_empty() && matches!(rule.logic, Logic::Any | Logic::All) {
            return Ok(None);
        }
        reports.resize(rule.conditions.len(), ConditionResult::NoMatch);
        let suppressed = match self.verdict(rule, &reports, false) {
            Verdict::Fired => false,
            Verdict::OutOfBudget => return Err(OutOfBudget),
            _ if self.options.keep_suppressed
                && self.verdict(rule, &reports, true) == Verdict::Fired =>
            {
                true
            }
            _ => return Ok(None),
        };
        let matched = rule
            .conditions
            .iter()
            .zip(reports)
            .filter_map(|(condition, report)| {
                let span = match report {
                    ConditionResult::Matched(span) => span,
                    ConditionResult::Suppressed(span) if suppressed => span,
                    _ => return None,
                };
                Some(Match {
                    condition: condition.name.clone(),
                    field: condition.field.clone(),
                    span,
                })
            });
        let matches: Vec<_> = matched.collect();
        let confidence = match rule.detection {
            Detection::Signature => 1.0,
            Detection::Trace => rule.base_confidence,
            _ => (rule.base_confidence + matches.len() as f64 / rule.conditions.len() as f64 * 0.1)
                .min(1.0),
        };
        let violation = rule
            .conditions
            .iter()
            .find_map(|condition| self.violation(condition).ok()?);
        let template = rule.message_template.as_deref().unwrap_or_default();
        let details = violation
            .map(|violation| violation.details(template))
            .unwrap_or_default();
        Ok(Some(Finding {
            rule,
            event: 0,
            matches,
            confidence,
            suppressed,
            decoded: None,
            details,
        }))
    }

    fn verdict(&self, rule: &Rule, reports: &[ConditionResult], count_suppressed: bool) -> Verdict {
        let value = |report: &ConditionResult| match report {
            ConditionResult::Matched(_) => Some(true),
            ConditionResult::Suppressed(_) => Some(count_suppressed),
            ConditionResult::NoMatch | ConditionResult::EmptyField => Some(false),
            ConditionResult::OutOfBudget => None,
        };
        let values: Vec<_> = reports.iter().map(value).collect();
        let count = |wanted| values.iter().filter(|&&value| value == wanted).count();
        let is_enough = |matched: usize| {
            !self.event.is_skill()
                || rule.can_fire_in_skills() && matched >= rule.matches_needed_in_skills()
        };
        match rule.logic.holds(&values) {
            Some(false) => Verdict::NotFired,
            Some(true) if is_enough(count(Some(true))) => Verdict::Fired,
            _ if is_enough(count(Some(true)) + count(None)) => Verdict::OutOfBudget,
            _ => Verdict::NotForSkills,
        }
    }

    fn condition(
        &self,
        rule: &Rule,
        condition: &Condition,
        indexed: Option<Indexed<'_>>,
        texts: &mut Texts<'a>,
    ) -> ConditionResult {
        let whether = |holds| {
            if holds {
                ConditionResult::Matched(None)
            } else {
                ConditionResult::NoMatch
            }
        };
        let field = condition.field.as_deref().unwrap_or_default();
        let search = |index: usize| Search {
            pattern: &rule.patterns[index],
            indexed: indexed.map(|indexed| (indexed.prefilter, indexed.first + index)),
            suppresses: if self.event.is_skill() {
                rule.suppression.in_skills
            } else {
                rule.suppression.in_events
            },
            in_code: self.event.in_code,
            compat: self.options.compat,
        };
        if let Some(wanted) = condition.language.as_ref().filter(|_| self.options.compat)
            && self
                .event
                .field(field)
                .is_some_and(|text| !language::is_guessed(wanted, text))
        {
            return ConditionResult::NoMatch;
        }
        let report = match &condition.test {
            Test::Patterns(range) => texts.index_of(self.event, field).map(|view| {
                let mut best = ConditionResult::NoMatch;
                for index in range.clone() {
                    match texts.0[view].find(search(index)) {
                        Ok(report @ ConditionResult::Matched(_)) => return report,
                        Ok(report) if best == ConditionResult::NoMatch => best = report,
                        Ok(_) => {}
                        Err(OutOfBudget) => best = ConditionResult::OutOfBudget,
                    }
                }
                best
            }),
            Test::Comparison(index) => texts.index_of(self.event, field).map(|view| {
                texts.0[view]
                    .compare(search(*index))
                    .unwrap_or(ConditionResult::OutOfBudget)
            }),
            Test::Metric { name, threshold } => self
                .event
                .metric(name)
                .map(|value| whether(threshold.is_met_by(value))),
            Test::Window => rule
                .window()
                .and_then(|window| window.fires_on_summary(self.event))
                .map(whether),
            Test::Source(_) => None,
            Test::Indicator(indicator) => self.event.field(field).map(|text| {
                let in_skill = || {
                    self.event.is_skill() && indicator.matches_skill(field, text, self.event.file)
                };
                match indicator.matches(text) || in_skill() {
                    true => ConditionResult::Matched(Some(0..text.len())),
                    false => ConditionResult::NoMatch,
                }
            }),
            Test::Trace(_) => self.event.trace.as_ref().map(|_| {
                self.violation(condition)
                    .map_or(ConditionResult::OutOfBudget, |found| {
                        whether(found.is_some())
                    })
            }),
            Test::Unevaluable => Some(ConditionResult::NoMatch),
        };
        report.unwrap_or(ConditionResult::EmptyField)
    }

    fn violation<'s>(
        &'s self,
        condition: &'s Condition,
    ) -> Result<Option<Violation<'s>>, OutOfBudget> {
        let (Test::Trace(primitives), Some(trace)) = (&condition.test, &self.event.trace) else {
            return Ok(None);
        };
        primitives
            .iter()
            .find_map(|primitive| primitive.violation(trace).transpose())
            .transpose()
    }
}
