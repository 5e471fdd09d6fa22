//! Running rules on events.

mod judge;
mod plan;
mod quiet;
mod reading;

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use self::plan::Plan;
use self::quiet::Quiet;
pub use self::reading::Reading;
use crate::rule::Test;
use crate::setting::{Setting, Settings};
use crate::text::view::View;
use crate::{Condition, Evaluation, Event, EventKind, Explanation, Lane, Pack, Rule};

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
    /// Leaves credentials in what scans and tests with this engine quote. By default they are masked.
    pub show_secrets: bool,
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
    quiet: Option<Quiet>,
    /// How many rules that fire are enough for one message.
    enough: usize,
    /// An even sample of a large pack. If enough of that fires, the rest need not even be looked up.
    sample: Option<Box<Engine>>,
}

impl Engine {
    /// The pack is indexed on first use, and each pattern is compiled when a text first comes near matching it.
    pub fn new(pack: Pack, options: Options) -> Self {
        let plan = Arc::new(Plan::new(&pack, options));
        Self {
            quiet: plan.is_large().then(Quiet::new),
            plan,
            pack,
            options,
            enough: usize::MAX,
            sample: None,
        }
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
        Self { pack: self.pack.clone(), options, plan: self.plan.clone(), quiet: None, enough, sample }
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

    /// The bytes of all that `condition` of `rule` matches in its field's `text`, where an explanation gives only the
    /// first. Nothing if it matches no text, or they can't all be found.
    pub fn every_match(&self, rule: &Rule, condition: &Condition, text: &str) -> Option<Vec<Range<usize>>> {
        let patterns = match &condition.test {
            Test::Patterns(range) => &rule.patterns[range.clone()],
            Test::Comparison(index) => &rule.patterns[*index..=*index],
            Test::Indicator(_) => return Some(Vec::from_iter(once(0..text.len()))),
            _ => return None,
        };
        let (view, mut found) = (View::new(text, false), Vec::new());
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
        let sampled = self.sample.as_ref().map(|sample| sample.evaluate_all(events));
        if let Some(sampled) = sampled.filter(|sampled| sampled.findings.len() >= self.enough) {
            return sampled;
        }
        self.reading().evaluate_all(events)
    }

    /// Runs one rule as its test cases do: whatever its status and lane, and with every condition tried.
    pub fn explain(&self, rule: &Rule, event: &Event<'_>) -> Explanation {
        // For one question, a search for the literals of a whole pack would cost more than it saves.
        match self.pack.rules() {
            [_] => self.reading().explain(rule, event),
            _ => self.reading().explain_with(None, rule, event),
        }
    }

    /// For several questions about the same texts.
    #[doc(hidden)]
    pub fn reading<'a>(&self) -> Reading<'_, 'a> {
        Reading::new(self)
    }
}
