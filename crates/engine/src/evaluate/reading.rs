//! Putting events to an engine's rules, with each distinct text prepared and scanned once.

use std::cmp::Reverse;

use super::Engine;
use super::judge::{Judge, Views};
use super::plan::Indexed;
use crate::setting::Setting;
use crate::text::base64::hidden_texts;
use crate::text::view::REFERENCE_LIMIT;
use crate::{Decoded, Evaluation, Event, Explanation, Finding, Method, Rule, Verdict};

/// An engine, with what it has worked out about the texts of some events.
pub struct Reading<'e, 'a> {
    /// The engine.
    pub engine: &'e Engine,
    views: Views<'a>,
}

impl<'e, 'a> Reading<'e, 'a> {
    pub(super) fn new(engine: &'e Engine) -> Self {
        Self { engine, views: Views::default() }
    }

    /// As [`Engine::evaluate_all`], with no sampling.
    pub fn evaluate_all(&mut self, events: &'a [Event<'_>]) -> Evaluation<'e> {
        let mut evaluation = Evaluation::default();
        for (index, event) in events.iter().enumerate() {
            if evaluation.findings.len() >= self.engine.enough {
                break;
            }
            self.views.trim();
            self.run(event, (index, None), &mut evaluation);
            for decoded in self.hidden_texts(event) {
                let inner = Event::skill(decoded.text.as_str());
                Reading::new(self.engine).run(&inner, (index, Some(&decoded)), &mut evaluation);
            }
        }
        let Evaluation { findings, undecided } = &mut evaluation;
        findings
            .sort_by_key(|finding| (Reverse(finding.rule.severity), &finding.rule.id, finding.suppressed));
        findings.dedup_by_key(|finding| &finding.rule.id);
        undecided.sort_by_key(|rule| &rule.id);
        undecided.dedup_by_key(|rule| &rule.id);
        undecided
            .retain(|rule| !findings.iter().any(|finding| finding.rule.id == rule.id && !finding.suppressed));
        evaluation
    }

    /// As [`Engine::explain`].
    pub fn explain(&mut self, rule: &Rule, event: &'a Event<'_>) -> Explanation {
        let Engine { pack, plan, .. } = self.engine;
        let place = pack.place_of(&rule.id).filter(|&place| std::ptr::eq(rule, &*pack.rules()[place]));
        self.explain_with(place.and_then(|place| plan.of_rule(place)), rule, event)
    }

    pub(super) fn explain_with(
        &mut self,
        indexed: Option<Indexed<'_>>,
        rule: &Rule,
        event: &'a Event<'_>,
    ) -> Explanation {
        let options = &self.engine.options;
        let mut explanation = Judge::new(event, *options).explain(rule, indexed, &mut self.views);
        // A case's source counts as it does in traffic, with `compat` too.
        let is_read =
            Setting::Traffic(event.kind()).admits(rule, false) || event.setting.admits(rule, options.compat);
        if rule.unevaluable.is_some() {
            explanation.verdict = Verdict::Unevaluable;
        } else if !(is_read
            || rule.method == Method::Trace && event.trace.is_some()
            || rule.window().is_some())
        {
            explanation.verdict = Verdict::SourceFiltered;
        } else if explanation.verdict != Verdict::Fired {
            for decoded in self.hidden_texts(event) {
                let inner = Event::skill(decoded.text.as_str());
                let inner = Judge::new(&inner, *options).explain(rule, indexed, &mut Views::default());
                match inner.verdict {
                    Verdict::Fired => return Explanation { decoded: Some(decoded), ..inner },
                    Verdict::OutOfBudget => explanation = Explanation { decoded: Some(decoded), ..inner },
                    _ => {}
                }
            }
        }
        explanation
    }

    fn hidden_texts(&self, event: &'a Event<'_>) -> impl Iterator<Item = Decoded> + use<'a> {
        let compat = self.engine.options.compat;
        hidden_texts(if event.is_skill() && !event.is_layer { event.content() } else { "" }).map(
            move |mut decoded| {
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
            },
        )
    }

    fn run(
        &mut self,
        event: &'a Event<'_>,
        (index, decoded): (usize, Option<&Decoded>),
        evaluation: &mut Evaluation<'e>,
    ) {
        let Engine { pack, plan, options, quiet, enough, .. } = self.engine;
        let mut slot = quiet.as_ref().and_then(|quiet| quiet.slot(event));
        if slot.as_ref().is_some_and(|slot| slot.is_known()) {
            return;
        }
        let judge = Judge::new(event, *options);
        let mut fired: Vec<_> =
            evaluation.findings.iter().filter(|f| !f.suppressed).map(|f| &f.rule.id).collect();
        fired.sort_unstable();
        plan.each_rule_to_try(event, &mut self.views, |rule_index, indexed, views| {
            let rule = &*pack.rules()[rule_index];
            if evaluation.findings.len() < *enough && fired.binary_search(&&rule.id).is_err() {
                match judge.finding(rule, indexed, views) {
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
