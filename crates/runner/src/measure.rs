//! False positives of each rule on a benign corpus.

mod bound;
mod cost;

use std::collections::HashMap;

use atrx_engine::{Diagnostic, Engine, Method, Rule};
use rayon::prelude::*;

pub use self::cost::{Costs, costs};
use crate::actions::Tier;
use crate::benign::Corpus;
use crate::sample::Sample;

/// One rule's record on a corpus.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// The size of the corpus.
    pub samples: usize,
    /// The indices of the samples that it fires on, rising.
    pub flagged: Vec<usize>,
    /// The samples on which it ran out of budget. They count against its bound and its ceiling.
    pub undecided: Vec<usize>,
    /// Why its having no hits shows nothing, if that is so.
    pub not_measured: Option<String>,
    /// The highest tier of action that it has earned.
    pub ceiling: Tier,
    /// Its actions above the ceiling.
    pub unearned: Vec<&'e str>,
}

/// Matches each sample against the engine's pack, and gives a measurement for each rule, in the pack's
/// order. Works on rayon's current pool.
pub fn measure<'e>(engine: &'e Engine, corpus: &Corpus) -> Vec<Measurement<'e>> {
    let outcomes: Vec<(Vec<&Rule>, Vec<&Rule>)> = (corpus.samples().par_iter())
        .map(|sample| {
            let evaluation = Sample::new(&sample.text).evaluate(engine);
            let fired = evaluation.findings.iter().filter(|finding| !finding.suppressed);
            (fired.map(|finding| finding.rule).collect(), evaluation.undecided)
        })
        .collect();
    let mut by_rule: HashMap<&str, (Vec<usize>, Vec<usize>)> = HashMap::new();
    for (index, (fired, undecided)) in outcomes.into_iter().enumerate() {
        fired.into_iter().for_each(|rule| by_rule.entry(&rule.id).or_default().0.push(index));
        undecided.into_iter().for_each(|rule| by_rule.entry(&rule.id).or_default().1.push(index));
    }
    let samples = corpus.samples().len();
    let rules = engine.pack().rules().iter().map(|rule| {
        let (flagged, undecided) = by_rule.remove(rule.id.as_str()).unwrap_or_default();
        let not_measured = blind_spot(engine, rule, samples).filter(|_| flagged.is_empty());
        let ceiling = match not_measured {
            Some(_) => Tier::Observe,
            None => Tier::earned(flagged.len() + undecided.len(), samples, rule.maturity == "stable"),
        };
        let actions = rule.actions.iter().map(String::as_str);
        let unearned = actions.filter(|action| Tier::of(action) > ceiling).collect();
        Measurement { rule, samples, flagged, undecided, not_measured, ceiling, unearned }
    });
    rules.collect()
}

/// Why a corpus can't show that `rule` is quiet.
fn blind_spot(engine: &Engine, rule: &Rule, samples: usize) -> Option<String> {
    let unfilled = || {
        rule.conditions.iter().find_map(|condition| match condition.field.as_deref() {
            Some(field) if field == "content" || Sample::FIELDS.contains(&field) => None,
            Some(field) => Some(format!("it reads `{field}`, which no sample fills")),
            None => Some("one of its conditions reads no text".to_owned()),
        })
    };
    let empty = || (samples == 0).then(|| "the corpus is empty".to_owned());
    why_idle(engine, rule).or_else(unfilled).or_else(empty)
}

/// Why `rule` fires on no text at all.
fn why_idle(engine: &Engine, rule: &Rule) -> Option<String> {
    let lane = engine.options().lane;
    Some(match rule.unevaluable() {
        _ if rule.maturity == "deprecated" => "its maturity is `deprecated`".to_owned(),
        _ if !rule.is_active() => format!("its status is `{}`", rule.status),
        Some(reason) => format!("it is unevaluable: {reason}"),
        None if !rule.is_in_lane(lane) => format!("the `{lane}` lane leaves it out"),
        None if matches!(rule.method, Method::Pattern | Method::Semantic) => return None,
        None => "its method does not match text".to_owned(),
    })
}

impl Measurement<'_> {
    /// The share of the samples that it flags, from 0 to 1, if it was measured.
    pub fn rate(&self) -> Option<f64> {
        self.not_measured.is_none().then(|| self.flagged.len() as f64 / self.samples as f64)
    }

    /// The exact (Clopper-Pearson) one-sided 95% upper bound on the rate, if it was measured.
    pub fn upper_bound(&self) -> Option<f64> {
        self.rate().map(|_| bound::upper(self.flagged.len() + self.undecided.len(), self.samples))
    }

    /// An error at the rule's first unearned action, if it has one.
    pub fn unearned_diagnostic(&self) -> Option<Diagnostic> {
        let (rule, first) = (self.rule, *self.unearned.first()?);
        let action = rule.metadata().response.actions.iter().find(|action| action.value == first)?;
        let span = action.locate(rule.source.text(), 0..first.len());
        let message = format!(
            "{} has not earned {}: its ceiling is {}",
            rule.id,
            self.unearned.join(", "),
            self.ceiling
        );
        Some(Diagnostic::error("unearned-action", &rule.source, span, message).with_help(self.advice()))
    }

    fn advice(&self) -> String {
        match (&self.not_measured, self.flagged.len() + self.undecided.len()) {
            (Some(reason), _) => format!("it was not measured, since {reason}; keep to actions like `alert`"),
            (None, 0) => "only a `stable` rule may end a session; use a milder action until then".to_owned(),
            (None, hits) => {
                format!(
                    "it flags {hits} of {} benign samples; narrow it, or use a milder action",
                    self.samples
                )
            }
        }
    }
}
