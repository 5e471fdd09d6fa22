//! Running rules on events.

mod clean_events;
mod conditions;
mod evaluator;
mod plan;

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use self::clean_events::CleanEvents;
pub use self::evaluator::Evaluator;
use self::plan::Plan;
use crate::channel::Channels;
use crate::rule::Test;
use crate::text::prepared::PreparedText;
use crate::{Condition, Evaluation, Event, Explanation, NotRun, Options, Pack, Rule};

/// A pack that is ready to run. One engine serves any number of threads, and starts none.
#[derive(Debug)]
pub struct Engine {
    pack: Pack,
    options: Options,
    plan: Arc<Plan>,
    clean_events: Option<CleanEvents>,
    /// No more rules are tried on a message once this many have fired.
    max_findings: usize,
    /// An even sample of a large pack. If it gives `max_findings`, the other rules need not be looked up.
    sample: Option<Box<Engine>>,
}

impl Engine {
    /// The pack is indexed on first use, and each pattern is compiled when a text first comes near matching it.
    pub fn new(pack: Pack, options: Options) -> Self {
        let plan = Arc::new(Plan::new(&pack, options));
        let clean_events = plan.is_large().then(CleanEvents::new);
        Self {
            pack,
            options,
            plan,
            clean_events,
            max_findings: usize::MAX,
            sample: None,
        }
    }

    /// The same engine, except that it tries no more rules on a message once `max_findings` have fired.
    /// Which of the rules that could fire are then reported is not specified.
    pub fn with_max_findings(&self, max_findings: usize) -> Self {
        let options = Options {
            keep_suppressed: false,
            ..self.options
        };
        let sample_size = max_findings.saturating_mul(8);
        let rule_count = self.pack.rules().len();
        let mut sample = None;
        if rule_count / 4 > sample_size {
            let pack = self.pack.every_nth(rule_count / sample_size.max(1));
            sample = Some(Box::new(Self {
                max_findings,
                ..Self::new(pack, options)
            }));
        }
        let plan = self.plan.clone();
        Self {
            pack: self.pack.clone(),
            options,
            plan,
            clean_events: None,
            max_findings,
            sample,
        }
    }

    /// The rules that it was given.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// The options that it was given.
    pub fn options(&self) -> Options {
        self.options
    }

    /// What keeps `rule` from running on any event.
    pub fn why_not_run<'r>(&self, rule: &'r Rule) -> Option<NotRun<'r>> {
        self.options.why_not_run(rule)
    }

    /// Whether `rule` runs on anything.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.why_not_run(rule).is_none()
    }

    /// Whether `rule` runs in any of these channels.
    pub fn applies(&self, rule: &Rule, channels: Channels) -> bool {
        self.runs(rule) && Channels::of_rule(rule, self.options.compat).overlap(channels)
    }

    /// The rules that run, and whose verdicts can depend on earlier messages.
    pub fn session_rules(&self) -> impl Iterator<Item = &Arc<Rule>> + Clone {
        self.plan
            .session_rules
            .iter()
            .map(|&index| &self.pack.rules()[index])
    }

    /// The bytes of all that `condition` of `rule` matches in its field's `text`, where an explanation gives only the
    /// first. Nothing if it matches no text, or they can't all be found.
    pub fn every_match(
        &self,
        rule: &Rule,
        condition: &Condition,
        text: &str,
    ) -> Option<Vec<Range<usize>>> {
        let patterns = match &condition.test {
            Test::Patterns(range) => &rule.patterns[range.clone()],
            Test::Comparison(index) => &rule.patterns[*index..=*index],
            Test::Indicator(_) => return Some(Vec::from_iter(once(0..text.len()))),
            _ => return None,
        };
        let (view, mut found) = (PreparedText::new(text, false), Vec::new());
        for pattern in patterns {
            found.extend(view.stretches(pattern.get(self.options.compat))?);
        }
        Some(found)
    }

    /// Runs every rule that applies.
    pub fn evaluate(&self, event: &Event<'_>) -> Evaluation<'_> {
        self.evaluate_all(std::slice::from_ref(event))
    }

    /// Runs several views of one message. A text that they share is scanned once, and a rule is reported once.
    pub fn evaluate_all(&self, events: &[Event<'_>]) -> Evaluation<'_> {
        if let Some(sample) = &self.sample {
            let evaluation = sample.evaluate_all(events);
            if evaluation.findings.len() >= self.max_findings {
                return evaluation;
            }
        }
        Evaluator::new(self).evaluate_all(events)
    }

    /// Says why [`Self::evaluate`] does or doesn't report `rule` on `event`. Every condition is tried.
    pub fn explain<'r>(&self, rule: &'r Rule, event: &Event<'_>) -> Explanation<'r> {
        Evaluator::for_one_rule(self).explain(rule, event)
    }

    /// Runs `rule` as its test cases do: whatever its status and lane, and with every condition tried.
    pub fn explain_case<'r>(&self, rule: &'r Rule, event: &Event<'_>) -> Explanation<'r> {
        Evaluator::for_one_rule(self).explain_case(rule, event)
    }
}
