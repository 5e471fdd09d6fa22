//! Putting events to an engine's rules, with each distinct text prepared and scanned once.

use std::cmp::Reverse;

use super::Engine;
use super::conditions::{RuleCheck, Texts};
use crate::channel::{Channel, Channels};
use crate::text::base64::hidden_texts;
use crate::text::prepared::REFERENCE_LIMIT;
use crate::{Decoded, Evaluation, Event, EventKind, Explanation, Finding, NotRun, Rule, Verdict};

/// An engine, with what it has worked out about the texts of some events.
pub struct Evaluator<'e, 'a> {
    engine: &'e Engine,
    texts: Texts<'a>,
    /// Whether an explanation may search for the literals of the whole pack.
    uses_prefilter: bool,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// An evaluator for several questions about the same texts.
    pub fn new(engine: &'e Engine) -> Self {
        Self {
            engine,
            texts: Texts::default(),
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
        for (index, event) in events.iter().enumerate() {
            if evaluation.findings.len() >= self.engine.max_findings {
                break;
            }
            self.texts.trim();
            self.run(event, (index, None), &mut evaluation);
            for decoded in self.hidden_texts(event) {
                let inner = Event::skill(decoded.text.as_str());
                Evaluator::new(self.engine).run(&inner, (index, Some(&decoded)), &mut evaluation);
            }
        }
        let Evaluation {
            findings,
            undecided,
        } = &mut evaluation;
        findings.sort_by_key(|finding| {
            (
                Reverse(finding.rule.severity),
                &finding.rule.id,
                finding.suppressed,
            )
        });
        findings.dedup_by_key(|finding| &finding.rule.id);
        undecided.sort_by_key(|rule| &rule.id);
        undecided.dedup_by_key(|rule| &rule.id);
        undecided.retain(|rule| {
            !findings
                .iter()
                .any(|finding| finding.rule.id == rule.id && !finding.suppressed)
        });
        evaluation
    }

    /// As [`Engine::explain`].
    pub fn explain<'r>(&mut self, rule: &'r Rule, event: &'a Event<'_>) -> Explanation<'r> {
        let engine = self.engine;
        let mut explanation = self.try_conditions(rule, event);
        // A trace rule of a fitting source lacks only the trace, and on a skill document the
        // conditions tell more than the channel does.
        let is_admitted = engine.applies(rule, Channels::of_event(event))
            || (rule.detection.is_trace() || event.kind() == EventKind::McpExchange)
                && Channel::Given(event.kind()).admits(rule, engine.options.compat);
        if let Some(reason) = engine.why_not_run(rule) {
            explanation.set_not_run(reason);
        } else if !is_admitted {
            explanation.verdict = Verdict::SourceFiltered;
        }
        explanation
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
            || rule.detection.is_trace() && event.has_trace()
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
        let Engine {
            pack,
            plan,
            options,
            ..
        } = self.engine;
        let indexed = pack
            .place_of(&rule.id)
            .filter(|&place| self.uses_prefilter && std::ptr::eq(rule, &*pack.rules()[place]))
            .and_then(|place| plan.of_rule(place));
        let mut explanation =
            RuleCheck::new(event, *options).explain(rule, indexed, &mut self.texts);
        if explanation.verdict == Verdict::Fired || rule.unevaluable.is_some() {
            return explanation;
        }
        for decoded in self.hidden_texts(event) {
            let inner = Event::skill(decoded.text.as_str());
            let inner =
                RuleCheck::new(&inner, *options).explain(rule, indexed, &mut Texts::default());
            match inner.verdict {
                Verdict::Fired => {
                    return Explanation {
                        decoded: Some(decoded),
                        ..inner
                    };
                }
                Verdict::OutOfBudget => {
                    explanation = Explanation {
                        decoded: Some(decoded),
                        ..inner
                    }
                }
                Verdict::Suppressed => {
                    explanation.verdict = explanation.verdict.min(Verdict::Suppressed)
                }
                _ => {}
            }
        }
        explanation
    }

    fn hidden_texts(&self, event: &'a Event<'_>) -> impl Iterator<Item = Decoded> + use<'a> {
        let compat = self.engine.options.compat;
        hidden_texts(if event.is_skill() && !event.is_layer {
            event.content()
        } else {
            ""
        })
        .map(move |mut decoded| {
            // The reference cuts decoded text to its limit, so that the start of it is still scanned.
            let mut units = 0;
            let mut is_past = |c: char| {
                units += c.len_utf16();
                units > REFERENCE_LIMIT
            };
            if let Some(end) = decoded.text.find(|c| compat && is_past(c)) {
                decoded.text.truncate(end);
            }
            decoded
        })
    }

    fn run(
        &mut self,
        event: &'a Event<'_>,
        (index, decoded): (usize, Option<&Decoded>),
        evaluation: &mut Evaluation<'e>,
    ) {
        let Engine {
            pack,
            plan,
            options,
            clean_events,
            max_findings,
            ..
        } = self.engine;
        let mut slot = clean_events
            .as_ref()
            .and_then(|clean_events| clean_events.slot(event));
        if slot.as_ref().is_some_and(|slot| slot.is_known()) {
            return;
        }
        let check = RuleCheck::new(event, *options);
        let mut fired: Vec<_> = evaluation
            .findings
            .iter()
            .filter(|f| !f.suppressed)
            .map(|f| &f.rule.id)
            .collect();
        fired.sort_unstable();
        plan.each_rule_to_try(event, &mut self.texts, |rule_index, indexed, texts| {
            let rule = &*pack.rules()[rule_index];
            if evaluation.findings.len() < *max_findings && fired.binary_search(&&rule.id).is_err()
            {
                match check.finding(rule, indexed, texts) {
                    Ok(None) => return,
                    Ok(Some(found)) => {
                        evaluation.findings.push(Finding {
                            event: index,
                            decoded: decoded.cloned(),
                            ..found
                        });
                    }
                    Err(atrx_pattern::OutOfBudget) => evaluation.undecided.push(rule),
                }
            }
            // A rule that was passed over might have fired too.
            slot = None;
        });
        slot.iter().for_each(|slot| slot.remember());
    }
}
