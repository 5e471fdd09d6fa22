//! Running rules on events.

mod check;
mod evaluator;
pub(crate) mod index;
mod memo;

use std::ops::Range;
use std::sync::Arc;

pub use self::evaluator::Evaluator;
use self::index::RuleIndex;
use self::memo::Memo;
use crate::evaluation::Evaluation;
use crate::event::Event;
use crate::explanation::Explanation;
use crate::options::Options;
use crate::pack::Pack;
use crate::routing::Channels;
use crate::rule::condition::{Condition, ConditionKind};
use crate::rule::{NotRun, Rule};
use crate::text::prepared::PreparedText;

/// A pack that is ready to run. One engine serves any number of threads, and starts none.
#[derive(Debug)]
pub struct Engine {
    pack: Pack,
    options: Options,
    index: Arc<RuleIndex>,
    memo: Option<Memo>,
    /// No more rules are tried on a message once this many have fired.
    max_findings: usize,
    /// An even sample of a large pack. If it gives `max_findings`, the other rules need not be
    /// looked up.
    sample: Option<Box<Engine>>,
}

impl Engine {
    /// The pack is indexed on first use, and each pattern is compiled when a text first comes near
    /// matching it.
    pub fn new(pack: Pack, options: Options) -> Self {
        let index = Arc::new(RuleIndex::new(&pack, options));
        let memo = index.is_large().then(Memo::new);
        Self {
            pack,
            options,
            index,
            memo,
            max_findings: usize::MAX,
            sample: None,
        }
    }

    /// The same engine, except that it tries no more rules on a message once `max_findings` have
    /// fired. Which of the rules that could fire are then reported is not specified.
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
        Self {
            pack: self.pack.clone(),
            options,
            index: self.index.clone(),
            memo: None,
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
        self.runs(rule) && Channels::of_rule(rule, self.options.compat).overlaps(channels)
    }

    /// Whether `condition` reads a fact that a scan may work out for an event in these channels.
    pub fn may_have_fact(&self, condition: &Condition, channels: Channels) -> bool {
        let has_call_facts = channels.has_calls() && !self.options.compat;
        condition.fact().is_some() || (has_call_facts && condition.call_fact().is_some())
    }

    /// The rules that run, and whose verdicts can depend on earlier messages.
    pub fn session_rules(&self) -> impl Iterator<Item = &Arc<Rule>> + Clone {
        self.index
            .session_rules
            .iter()
            .map(|&position| &self.pack.rules()[position])
    }

    /// The spans of all that `condition` of `rule` matches in `text`, where an explanation gives
    /// only the first. Returns `None` if the condition reads no text, or if the spans can't all be
    /// found.
    pub fn every_match(
        &self,
        rule: &Rule,
        condition: &Condition,
        text: &str,
    ) -> Option<Vec<Range<usize>>> {
        if let ConditionKind::Indicator(_) = condition.kind {
            let whole_text = 0..text.len();
            return Some(vec![whole_text]);
        }
        let patterns = &rule.patterns[condition.pattern_range()?];
        let prepared = PreparedText::new(text, false);
        let mut spans = Vec::new();
        for pattern in patterns {
            spans.extend(prepared.stretches(pattern.get(self.options.compat))?);
        }
        Some(spans)
    }

    /// Runs every rule that applies.
    pub fn evaluate(&self, event: &Event<'_>) -> Evaluation<'_> {
        self.evaluate_all(std::slice::from_ref(event))
    }

    /// Runs several views of one message. A text that they share is scanned once, and a rule is
    /// reported once.
    pub fn evaluate_all(&self, events: &[Event<'_>]) -> Evaluation<'_> {
        if let Some(sample) = &self.sample {
            let evaluation = sample.evaluate_all(events);
            if evaluation.findings.len() >= self.max_findings {
                return evaluation;
            }
        }
        Evaluator::new(self).evaluate_all(events)
    }

    /// Says why [`Self::evaluate`] does or doesn't report `rule` on `event`. Every condition is
    /// tried.
    pub fn explain<'r>(&self, rule: &'r Rule, event: &Event<'_>) -> Explanation<'r> {
        Evaluator::for_one_rule(self).explain(rule, event)
    }

    /// Runs `rule` as its test cases do: whatever its status and lane, and with every condition
    /// tried.
    pub fn explain_case<'r>(&self, rule: &'r Rule, event: &Event<'_>) -> Explanation<'r> {
        Evaluator::for_one_rule(self).explain_case(rule, event)
    }
}
