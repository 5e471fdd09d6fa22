//! Running rules on events.

mod judge;
mod plan;

use std::cmp::Reverse;
use std::sync::Arc;

use self::judge::{Judge, Views};
use self::plan::Plan;
use crate::setting::{Setting, Settings};
use crate::text::base64::hidden_texts;
use crate::text::view::REFERENCE_LIMIT;
use crate::{Decoded, Evaluation, Event, EventKind, Explanation, Lane, Method, Pack, Rule, Verdict};

/// How an [`Engine`] evaluates.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Gives the reference engine's verdicts where it sees less than atrx.
    pub compat: bool,
    /// Which maturities may fire.
    pub lane: Lane,
    /// Also reports the rules that only Markdown code kept from firing, marked as suppressed.
    pub keep_suppressed: bool,
    /// Tries every pattern on every text, with no prefilter. The verdicts are the same; it is for tests.
    #[doc(hidden)]
    pub plain: bool,
    /// Runs a rule whatever its status and maturity, as its test cases do.
    #[doc(hidden)]
    pub any_status: bool,
}

/// A pack that is ready to run. One engine serves any number of threads, and starts none.
#[derive(Debug)]
pub struct Engine {
    pack: Pack,
    options: Options,
    plan: Arc<Plan>,
    /// How many rules that fire are enough for one message.
    enough: usize,
    /// An even sample of a large pack. If enough of that fires, the rest need not even be looked up.
    sample: Option<Box<Engine>>,
}

impl Engine {
    /// Indexes the pack. Each pattern is compiled when a text first comes near matching it.
    pub fn new(pack: Pack, options: Options) -> Self {
        Self { plan: Plan::new(&pack, options).into(), pack, options, enough: usize::MAX, sample: None }
    }

    /// The same engine, except that it tries no more rules on a message once `enough` have fired.
    #[doc(hidden)]
    pub fn stopping_at(&self, enough: usize) -> Self {
        let options = Options { keep_suppressed: false, ..self.options };
        let (rules, size) = (self.pack.rules(), enough.saturating_mul(8));
        let sample = (rules.len() / 4 > size).then(|| {
            let pack =
                self.pack.only(rules.iter().step_by(rules.len() / size.max(1)).map(|rule| rule.id.as_str()));
            Box::new(Self { enough, ..Self::new(pack, options) })
        });
        Self { pack: self.pack.clone(), options, plan: self.plan.clone(), enough, sample }
    }

    /// The rules that it was given.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// The options that it was given.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Whether `rule` runs on events of this kind. A trace rule also runs on any event that has a trace.
    pub fn applies(&self, rule: &Rule, kind: EventKind) -> bool {
        plan::runs(rule, self.options) && Setting::Given(kind).admits(rule, self.options.compat)
    }

    /// Whether `rule` runs on anything.
    #[doc(hidden)]
    pub fn runs(&self, rule: &Rule) -> bool {
        plan::runs(rule, self.options)
    }

    /// Whether `rule` runs in any of these settings.
    #[doc(hidden)]
    pub fn applies_in(&self, rule: &Rule, settings: Settings) -> bool {
        plan::runs(rule, self.options) && Settings::of_rule(rule, self.options.compat).overlap(settings)
    }

    /// The rules that run, and whose verdicts can depend on earlier messages.
    #[doc(hidden)]
    pub fn session_rules(&self) -> impl Iterator<Item = &Arc<Rule>> + Clone {
        self.plan.session_rules.iter().map(|&index| &self.pack.rules()[index])
    }

    /// Runs every rule that applies.
    pub fn evaluate(&self, event: &Event<'_>) -> Evaluation<'_> {
        self.evaluate_all(std::slice::from_ref(event))
    }

    /// Runs several views of one message. A text that they share is scanned once, and a rule is reported once.
    pub fn evaluate_all(&self, events: &[Event<'_>]) -> Evaluation<'_> {
        let sampled = self.sample.as_ref().map(|sample| sample.evaluate_all(events));
        if let Some(sampled) = sampled.filter(|sampled| sampled.findings.len() >= self.enough) {
            return sampled;
        }
        let (mut evaluation, mut views) = (Evaluation::default(), Views::default());
        for (index, event) in events.iter().enumerate() {
            if evaluation.findings.len() >= self.enough {
                break;
            }
            self.run(event, (index, None), &mut views, &mut evaluation);
            views.trim();
            for decoded in self.hidden_texts(event) {
                let inner = Event::skill(decoded.text.as_str());
                self.run(&inner, (index, Some(&decoded)), &mut Views::default(), &mut evaluation);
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

    /// Runs one rule as its test cases do: whatever its status and lane, and with every condition tried.
    pub fn explain(&self, rule: &Rule, event: &Event<'_>) -> Explanation {
        // A search for the literals of a whole pack would cost more than it saves one rule.
        let indexed = self.plan.of_only_rule().filter(|_| std::ptr::eq(rule, &*self.pack.rules()[0]));
        let explain =
            |event: &Event<'_>| Judge::new(event, self.options).explain(rule, indexed, &mut Views::default());
        let mut explanation = explain(event);
        // A case's source counts as it does in traffic, with `compat` too.
        let is_read = Setting::Traffic(event.kind()).admits(rule, false)
            || event.setting.admits(rule, self.options.compat);
        if rule.unevaluable.is_some() {
            explanation.verdict = Verdict::Unevaluable;
        } else if !(is_read
            || rule.method == Method::Trace && event.trace.is_some()
            || rule.window().is_some())
        {
            explanation.verdict = Verdict::SourceFiltered;
        } else if explanation.verdict != Verdict::Fired {
            for decoded in self.hidden_texts(event) {
                let inner = explain(&Event::skill(decoded.text.as_str()));
                match inner.verdict {
                    Verdict::Fired => return Explanation { decoded: Some(decoded), ..inner },
                    Verdict::OutOfBudget => explanation = Explanation { decoded: Some(decoded), ..inner },
                    _ => {}
                }
            }
        }
        explanation
    }

    fn hidden_texts<'a>(&self, event: &'a Event<'_>) -> impl Iterator<Item = Decoded> + 'a {
        let compat = self.options.compat;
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

    fn run<'e, 'a>(
        &'e self,
        event: &'a Event<'_>,
        (index, decoded): (usize, Option<&Decoded>),
        views: &mut Views<'a>,
        evaluation: &mut Evaluation<'e>,
    ) {
        let judge = Judge::new(event, self.options);
        let mut fired: Vec<_> =
            evaluation.findings.iter().filter(|f| !f.suppressed).map(|f| &f.rule.id).collect();
        fired.sort_unstable();
        self.plan.each_rule_to_try(event, views, |rule_index, indexed, views| {
            let rule = &*self.pack.rules()[rule_index];
            if evaluation.findings.len() >= self.enough || fired.binary_search(&&rule.id).is_ok() {
                return;
            }
            match judge.finding(rule, indexed, views) {
                Ok(Some(finding)) => {
                    evaluation.findings.push(crate::Finding {
                        event: index,
                        decoded: decoded.cloned(),
                        ..finding
                    });
                }
                Ok(None) => {}
                Err(atrx_pattern::OutOfBudget) => evaluation.undecided.push(rule),
            }
        });
    }
}
