//! Running an engine's rules on events, with each distinct text prepared and scanned once.

use std::cmp::Reverse;
use std::hash::Hash;

use atrx_pattern::OutOfBudget;

use super::Engine;
use super::check::RuleCheck;
use super::index::IndexedRule;
use crate::evaluation::{Evaluation, Finding};
use crate::event::{Channel, Event};
use crate::explanation::{ConditionResult, Explanation, Verdict};
use crate::names::EventKind;
use crate::routing::Channels;
use crate::rule::{NotRun, Rule};
use crate::text::base64::{Decoded, hidden_texts};
use crate::text::cache::TextCache;
use crate::text::prepared::truncate_to_reference_limit;

/// A condition's result is remembered for a text of at most so many bytes, such as a name.
const MAX_REMEMBERED_BYTES: usize = 1024;

/// Each question to the engine's memo starts with its kind.
#[derive(Hash)]
#[repr(u8)]
enum Question {
    IsEventClean,
    DoesConditionMatch,
}

/// An engine, with what it has worked out about the texts of some events.
pub struct Evaluator<'e, 'a> {
    engine: &'e Engine,
    texts: TextCache<'a>,
    /// Whether an explanation may search for the literals of the whole pack.
    uses_prefilter: bool,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// An evaluator for several questions about the same texts.
    pub fn new(engine: &'e Engine) -> Self {
        Self {
            engine,
            texts: TextCache::default(),
            uses_prefilter: true,
        }
    }

    /// For one question, a search for the literals of a whole pack would cost more than it saves.
    pub(super) fn for_one_rule(engine: &'e Engine) -> Self {
        Self {
            uses_prefilter: engine.pack.rules().len() == 1,
            ..Self::new(engine)
        }
    }

    /// As [`Engine::evaluate_all`], with no sampling.
    pub fn evaluate_all(&mut self, events: &'a [Event<'_>]) -> Evaluation<'e> {
        let mut evaluation = Evaluation::default();
        for (event_index, event) in events.iter().enumerate() {
            if evaluation.findings.len() >= self.engine.max_findings {
                break;
            }
            self.texts.trim();
            self.run(event, event_index, None, &mut evaluation);
            for decoded in self.hidden_texts(event) {
                let hidden = Event::skill(decoded.text.as_str());
                let mut evaluator = Evaluator::new(self.engine);
                evaluator.run(&hidden, event_index, Some(&decoded), &mut evaluation);
            }
        }
        sort_and_dedup(&mut evaluation);
        evaluation
    }

    /// As [`Engine::explain`].
    pub fn explain<'r>(&mut self, rule: &'r Rule, event: &'a Event<'_>) -> Explanation<'r> {
        let engine = self.engine;
        let mut explanation = self.try_conditions(rule, event);
        // A trace rule of a fitting source lacks only the trace, and on a skill document the
        // conditions tell more than the channel does.
        let source_is_enough = rule.detection.is_trace() || event.kind() == EventKind::McpExchange;
        let is_admitted = engine.applies(rule, Channels::of_event(event))
            || (source_is_enough
                && Channel::Given(event.kind()).admits(rule, engine.options.compat));
        if let Some(reason) = engine.why_not_run(rule) {
            explanation.set_not_run(reason);
        } else if !is_admitted {
            explanation.verdict = Verdict::SourceFiltered;
        }
        explanation
    }

    /// How the condition at `index` of one of the engine's own rules comes out on `event`. A match may lack its span.
    ///
    /// It is for callers that ask about a few conditions of many events. No match in the commands of
    /// a call that were read says nothing of those that were not, so that is out of budget.
    pub fn try_condition(
        &mut self,
        rule: &Rule,
        index: usize,
        event: &'a Event<'_>,
    ) -> ConditionResult {
        let engine = self.engine;
        let condition = &rule.conditions[index];
        let mut slot = None;
        let mut known = None;
        if let (Some(field), Some(_)) = (&condition.field, condition.pattern_range()) {
            match (event.resolve(field), &engine.memo) {
                (None, _) => known = Some(ConditionResult::EmptyField),
                (Some(text), Some(memo)) if text.0.len() <= MAX_REMEMBERED_BYTES => {
                    let context = (event.is_skill(), event.in_code);
                    // The engine keeps its rules, so a condition's address names it.
                    let address = std::ptr::from_ref(condition);
                    let question = (Question::DoesConditionMatch, address, context, text);
                    let own = slot.insert(memo.slot(|hasher| question.hash(hasher)));
                    known = own.get().map(ConditionResult::matched_if);
                }
                _ => {}
            }
        }
        let result = known.unwrap_or_else(|| {
            let check = RuleCheck {
                rule,
                indexed: self.look_up(rule, Some(event.channel)),
                event,
                options: engine.options,
            };
            let result = check.try_condition(condition, &mut self.texts);
            if let (Some(slot), ConditionResult::Matched(_) | ConditionResult::NoMatch) =
                (slot, &result)
            {
                slot.set(result.is_match());
            }
            result
        });
        if !result.is_match() && event.has_cut_facts() && condition.call_fact().is_some() {
            return ConditionResult::OutOfBudget;
        }
        result
    }

    pub(super) fn explain_case<'r>(
        &mut self,
        rule: &'r Rule,
        event: &'a Event<'_>,
    ) -> Explanation<'r> {
        let mut explanation = self.try_conditions(rule, event);
        // A case's source counts as it does in traffic, with `compat` too.
        let is_admitted = Channel::Traffic(event.kind()).admits(rule, false)
            || event.channel.admits(rule, self.engine.options.compat)
            || (rule.detection.is_trace() && event.has_trace())
            || rule.window().is_some();
        if let Some(reason) = rule.unevaluable() {
            explanation.set_not_run(NotRun::Unevaluable(reason));
        } else if !is_admitted {
            explanation.verdict = Verdict::SourceFiltered;
        }
        explanation
    }

    /// Tries the event's own text, and then any base64 that a skill document holds.
    fn try_conditions<'r>(&mut self, rule: &'r Rule, event: &'a Event<'_>) -> Explanation<'r> {
        let check = RuleCheck {
            rule,
            // Most rules are explained on a text, so one scan for them all is the quickest.
            indexed: self.look_up(rule, None),
            event,
            options: self.engine.options,
        };
        let mut explanation = check.explain(&mut self.texts);
        if explanation.verdict == Verdict::Fired || rule.unevaluable.is_some() {
            return explanation;
        }
        for decoded in self.hidden_texts(event) {
            let hidden = Event::skill(decoded.text.as_str());
            let hidden_check = RuleCheck {
                event: &hidden,
                ..check
            };
            let mut in_hidden = hidden_check.explain(&mut TextCache::default());
            in_hidden.decoded = Some(decoded);
            match in_hidden.verdict {
                Verdict::Fired => return in_hidden,
                Verdict::OutOfBudget => explanation = in_hidden,
                verdict @ (Verdict::Unevaluable | Verdict::Suppressed) => {
                    explanation.verdict = explanation.verdict.min(verdict);
                }
                _ => {}
            }
        }
        explanation
    }

    /// Finds `rule` in the engine's index, if this evaluator uses the prefilter.
    fn look_up(&self, rule: &Rule, channel: Option<Channel>) -> Option<IndexedRule<'e>> {
        if !self.uses_prefilter {
            return None;
        }
        let engine = self.engine;
        let position = engine.pack.position_of(&rule.id)?;
        // A caller may ask about a rule of another pack that has the same id.
        if !std::ptr::eq(rule, &*engine.pack.rules()[position]) {
            return None;
        }
        engine.index.rule_at(position, channel)
    }

    /// The texts that a skill document holds as base64. No other event has any.
    fn hidden_texts(&self, event: &'a Event<'_>) -> impl Iterator<Item = Decoded> + use<'a> {
        let compat = self.engine.options.compat;
        let document = if event.is_skill() && !event.is_layer {
            event.content()
        } else {
            ""
        };
        hidden_texts(document).map(move |mut decoded| {
            // The reference engine cuts decoded text to its limit, so that the start is still
            // scanned.
            if compat {
                truncate_to_reference_limit(&mut decoded.text);
            }
            decoded
        })
    }

    /// Tries the rules on one event, and adds what it finds to `evaluation`.
    fn run(
        &mut self,
        event: &'a Event<'_>,
        event_index: usize,
        decoded: Option<&Decoded>,
        evaluation: &mut Evaluation<'e>,
    ) {
        let engine = self.engine;
        let memo = engine.memo.as_ref().filter(|_| event.is_cacheable());
        let slot = memo.map(|memo| {
            memo.slot(|hasher| {
                Question::IsEventClean.hash(hasher);
                event.hash_texts(hasher);
            })
        });
        if slot.as_ref().is_some_and(|slot| slot.get() == Some(true)) {
            return;
        }
        let already_fired = fired_ids(&evaluation.findings);
        let candidates = engine.index.candidates(event, &mut self.texts);
        let mut is_clean = true;
        for &position in &candidates.rules {
            let rule = &*engine.pack.rules()[position];
            if event.awaits_facts_for(rule) && !engine.options.compat {
                continue;
            }
            if evaluation.findings.len() >= engine.max_findings
                || already_fired.binary_search(&rule.id.as_str()).is_ok()
            {
                // A rule that is skipped might have fired.
                is_clean = false;
                continue;
            }
            let check = RuleCheck {
                rule,
                indexed: candidates.rule_at(position),
                event,
                options: engine.options,
            };
            match check.finding(&mut self.texts) {
                Ok(None) => {}
                Ok(Some(mut finding)) => {
                    finding.event = event_index;
                    finding.decoded = decoded.cloned();
                    // Each event goes through the list, so a rule's suppressed findings are one.
                    let is_same_rule = |other: &Finding<'_>| other.rule.id == rule.id;
                    if !finding.suppressed || !evaluation.findings.iter().any(is_same_rule) {
                        evaluation.findings.push(finding);
                    }
                    is_clean = false;
                }
                Err(OutOfBudget) => {
                    evaluation.undecided.push(rule);
                    is_clean = false;
                }
            }
        }
        // The commands that were not read might have made any rule on them fire.
        if event.has_cut_facts() {
            let rules = engine.pack.rules().iter().map(|rule| &**rule);
            evaluation.undecided.extend(rules.filter(|rule| {
                engine.applies(rule, Channels::of_event(event))
                    && rule
                        .conditions
                        .iter()
                        .any(|each| each.call_fact().is_some())
            }));
            is_clean = false;
        }
        if is_clean && let Some(slot) = slot {
            slot.set(true);
        }
    }
}

/// The sorted ids of the rules that fired and were not suppressed.
fn fired_ids<'e>(findings: &[Finding<'e>]) -> Vec<&'e str> {
    let mut ids = Vec::new();
    for finding in findings {
        if !finding.suppressed {
            ids.push(finding.rule.id.as_str());
        }
    }
    ids.sort_unstable();
    ids
}

/// Leaves one finding for each rule, and as undecided only the rules that fired on no event.
fn sort_and_dedup(evaluation: &mut Evaluation<'_>) {
    let findings = &mut evaluation.findings;
    // A suppressed finding sorts after the others of its rule, so it is the one that is dropped.
    findings.sort_by_key(|finding| {
        let rule = finding.rule;
        (Reverse(rule.severity), &rule.id, finding.suppressed)
    });
    findings.dedup_by_key(|finding| &finding.rule.id);

    let has_fired = |rule: &Rule| {
        findings
            .iter()
            .any(|finding| finding.rule.id == rule.id && !finding.suppressed)
    };
    let undecided = &mut evaluation.undecided;
    undecided.sort_by_key(|rule| &rule.id);
    undecided.dedup_by_key(|rule| &rule.id);
    undecided.retain(|rule| !has_fired(rule));
}
