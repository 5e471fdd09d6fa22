//! Decides one rule on one event.

use std::ops::Range;

use atrx_pattern::OutOfBudget;

use super::index::IndexedRule;
use crate::evaluation::{Finding, Match};
use crate::event::Event;
use crate::explanation::{ConditionResult, Explanation, Verdict};
use crate::options::Options;
use crate::rule::condition::{Condition, ConditionKind};
use crate::rule::logic::Logic;
use crate::rule::signature::Indicator;
use crate::rule::trace::TraceMatch;
use crate::rule::{Detection, Rule};
use crate::text::cache::TextCache;
use crate::text::language;
use crate::text::prepared::{PatternQuery, PreparedText};

/// Tries the conditions of one rule on one event.
pub(super) struct RuleCheck<'r, 'i, 'a> {
    pub(super) rule: &'r Rule,
    /// Without this, the rule's patterns are searched for with no prefilter.
    pub(super) indexed: Option<IndexedRule<'i>>,
    pub(super) event: &'a Event<'a>,
    pub(super) options: Options,
}

impl<'r, 'a> RuleCheck<'r, '_, 'a> {
    /// Tries every condition, whatever the rule's status and source.
    pub(super) fn explain(&self, texts: &mut TextCache<'a>) -> Explanation<'r> {
        let mut results = Vec::with_capacity(self.rule.conditions.len());
        for condition in &self.rule.conditions {
            results.push(self.try_condition(condition, texts));
        }
        let lacks_only_fields = results.contains(&ConditionResult::EmptyField)
            && !results.contains(&ConditionResult::NoMatch);
        let verdict = match self.verdict(&results, false) {
            verdict @ (Verdict::Fired | Verdict::OutOfBudget | Verdict::Unevaluable) => verdict,
            _ if self.fires_without_suppression(&results) => Verdict::Suppressed,
            Verdict::NotFired if lacks_only_fields => Verdict::EmptyField,
            verdict => verdict,
        };
        Explanation {
            rule: self.rule,
            verdict,
            conditions: results,
            decoded: None,
            kind: self.event.kind(),
            not_run: None,
        }
    }

    /// The rule's finding, if it fires. The caller fills in `event` and `decoded`.
    ///
    /// An unevaluable condition leaves nearly every event undecided, so that is no error here. It
    /// is for the caller to name the rule once.
    pub(super) fn finding(
        &self,
        texts: &mut TextCache<'a>,
    ) -> Result<Option<Finding<'r>>, OutOfBudget> {
        let rule = self.rule;
        // An `any` rule gets here because one of its conditions may match, and that is all it
        // needs.
        if !matches!(rule.logic, Logic::Any)
            && !rule.could_fire(|condition| self.may_match(condition))
        {
            return Ok(None);
        }
        let mut results = self.try_candidates(texts);
        // Only an expression, through `NOT`, can hold when nothing matched.
        if results.is_empty() && matches!(rule.logic, Logic::Any | Logic::All) {
            return Ok(None);
        }
        results.resize(rule.conditions.len(), ConditionResult::NoMatch);
        let suppressed = match self.verdict(&results, false) {
            Verdict::Fired => false,
            Verdict::OutOfBudget => return Err(OutOfBudget),
            _ if self.options.keep_suppressed && self.fires_without_suppression(&results) => true,
            _ => return Ok(None),
        };
        let matches = self.matches(results, suppressed);
        Ok(Some(Finding {
            rule,
            event: 0,
            confidence: self.confidence(matches.len()),
            matches,
            suppressed,
            decoded: None,
            details: self.trace_details(),
        }))
    }

    /// Whether the prefilter leaves it open that `condition` matches.
    fn may_match(&self, condition: &Condition) -> bool {
        match (&condition.kind, &self.indexed) {
            (ConditionKind::Patterns(range), Some(indexed)) => indexed.has_candidate(range),
            _ => true,
        }
    }

    /// Tries the conditions that may match, and gives a result for each of the rule's conditions.
    ///
    /// The list is empty if all are `NoMatch`. That is nearly always so, and then nothing is
    /// allocated.
    fn try_candidates(&self, texts: &mut TextCache<'a>) -> Vec<ConditionResult> {
        let conditions = &self.rule.conditions;
        let mut results = Vec::new();
        for (index, condition) in conditions.iter().enumerate() {
            if !self.may_match(condition) {
                continue;
            }
            let result = self.try_condition(condition, texts);
            if result == ConditionResult::NoMatch {
                continue;
            }
            results.resize(conditions.len(), ConditionResult::NoMatch);
            results[index] = result;
            if results[index].is_match() && self.rule.stops_at_first_match() {
                break;
            }
        }
        results
    }

    fn matches(&self, results: Vec<ConditionResult>, with_suppressed: bool) -> Vec<Match> {
        let mut matches = Vec::new();
        for (condition, result) in self.rule.conditions.iter().zip(results) {
            let span = match result {
                ConditionResult::Matched(span) => span,
                ConditionResult::Suppressed(span) if with_suppressed => span,
                _ => continue,
            };
            matches.push(Match {
                condition: condition.name.clone(),
                field: condition.field.clone(),
                span,
            });
        }
        matches
    }

    fn confidence(&self, match_count: usize) -> f64 {
        let rule = self.rule;
        match rule.detection {
            Detection::Signature => 1.0,
            Detection::Trace => rule.base_confidence,
            _ => {
                let share = match_count as f64 / rule.conditions.len() as f64;
                (rule.base_confidence + share * 0.1).min(1.0)
            }
        }
    }

    /// Values for the placeholders of a trace rule's message, from its first condition that
    /// matches.
    fn trace_details(&self) -> Vec<(String, String)> {
        for condition in &self.rule.conditions {
            if let Ok(Some(found)) = self.find_in_trace(condition) {
                return found.details(self.rule.message_template.as_deref().unwrap_or_default());
            }
        }
        Vec::new()
    }

    fn fires_without_suppression(&self, results: &[ConditionResult]) -> bool {
        self.verdict(results, true) == Verdict::Fired
    }

    fn verdict(&self, results: &[ConditionResult], count_suppressed: bool) -> Verdict {
        let value_of = |result: &ConditionResult| match result {
            ConditionResult::Suppressed(_) => Some(count_suppressed),
            other => other.value(),
        };
        let values: Vec<_> = results.iter().map(value_of).collect();
        let holds = self.rule.logic.holds(&values);
        if holds == Some(false) {
            return Verdict::NotFired;
        }
        let matched = values.iter().filter(|&&value| value == Some(true)).count();
        if holds == Some(true) && self.has_enough_matches(matched) {
            return Verdict::Fired;
        }
        let undecided = values.iter().filter(|value| value.is_none()).count();
        if !self.has_enough_matches(matched + undecided) {
            Verdict::NotForSkills
        } else if results.contains(&ConditionResult::OutOfBudget) {
            Verdict::OutOfBudget
        } else {
            Verdict::Unevaluable
        }
    }

    /// On a skill document, a rule may need more matches than its logic asks for.
    fn has_enough_matches(&self, count: usize) -> bool {
        if !self.event.is_skill() {
            return true;
        }
        self.rule.can_fire_in_skills() && count >= self.rule.matches_needed_in_skills()
    }

    pub(super) fn try_condition(
        &self,
        condition: &Condition,
        texts: &mut TextCache<'a>,
    ) -> ConditionResult {
        let field = condition.field.as_deref().unwrap_or_default();
        if self.options.compat && self.is_for_other_language(condition, field) {
            return ConditionResult::NoMatch;
        }
        // The reference engine supplies no facts.
        if self.options.compat && condition.call_fact().is_some() {
            return ConditionResult::EmptyField;
        }
        match &condition.kind {
            ConditionKind::Patterns(range) => match texts.prepare(self.event, field) {
                Some(text) => self.try_patterns(range.clone(), text),
                None => ConditionResult::EmptyField,
            },
            ConditionKind::Comparison(index) => match texts.prepare(self.event, field) {
                Some(text) => text
                    .compare(self.query(*index))
                    .unwrap_or(ConditionResult::OutOfBudget),
                None => ConditionResult::EmptyField,
            },
            ConditionKind::Metric { name, threshold } => match self.event.metric(name) {
                Some(value) => ConditionResult::matched_if(threshold.is_met_by(value)),
                None => ConditionResult::EmptyField,
            },
            ConditionKind::Window => self.try_window(),
            ConditionKind::Indicator(indicator) => self.try_indicator(indicator, field),
            ConditionKind::Trace(_) if !self.event.has_trace() => ConditionResult::EmptyField,
            ConditionKind::Trace(_) => match self.find_in_trace(condition) {
                Ok(found) => ConditionResult::matched_if(found.is_some()),
                Err(OutOfBudget) => ConditionResult::OutOfBudget,
            },
            // A correlation's source reads findings, which no event holds.
            ConditionKind::Source(_) => ConditionResult::EmptyField,
            ConditionKind::Unevaluable(_) => ConditionResult::Unevaluable,
        }
    }

    fn is_for_other_language(&self, condition: &Condition, field: &str) -> bool {
        let Some(wanted) = &condition.language else {
            return false;
        };
        self.event
            .field(field)
            .is_some_and(|text| !language::is_guessed(wanted, text))
    }

    /// The first match of any of these patterns. Failing that, running out of budget outranks a
    /// suppressed match.
    fn try_patterns(&self, indices: Range<usize>, text: &PreparedText<'_>) -> ConditionResult {
        let mut best = ConditionResult::NoMatch;
        for index in indices {
            match text.find(self.query(index)) {
                Ok(result) if result.is_match() => return result,
                Ok(result) if best == ConditionResult::NoMatch => best = result,
                Ok(_) => {}
                Err(OutOfBudget) => best = ConditionResult::OutOfBudget,
            }
        }
        best
    }

    /// How to search for the rule's pattern at `index`.
    fn query(&self, index: usize) -> PatternQuery<'_> {
        let suppression = self.rule.suppression;
        PatternQuery {
            pattern: &self.rule.patterns[index],
            in_set: self.indexed.map(|indexed| indexed.locate(index)),
            suppress_in_code: if self.event.is_skill() {
                suppression.in_skills
            } else {
                suppression.in_events
            },
            is_all_code: self.event.in_code,
            compat: self.options.compat,
        }
    }

    fn try_window(&self) -> ConditionResult {
        if let Some(window) = self.rule.window()
            && let Some(fires) = window.fires_on_summary(self.event)
        {
            return ConditionResult::matched_if(fires);
        }
        ConditionResult::EmptyField
    }

    fn try_indicator(&self, indicator: &Indicator, field: &str) -> ConditionResult {
        let event = self.event;
        let Some(text) = event.field(field) else {
            return ConditionResult::EmptyField;
        };
        if indicator.matches(text)
            || (event.is_skill() && indicator.matches_skill(field, text, event.file))
        {
            ConditionResult::Matched(Some(0..text.len()))
        } else {
            ConditionResult::NoMatch
        }
    }

    fn find_in_trace<'s>(
        &'s self,
        condition: &'s Condition,
    ) -> Result<Option<TraceMatch<'s>>, OutOfBudget> {
        if let ConditionKind::Trace(primitives) = &condition.kind
            && let Some(trace) = &self.event.trace
        {
            for primitive in primitives {
                if let Some(found) = primitive.find(trace)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }
}
