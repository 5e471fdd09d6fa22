//! False positives of each rule on a benign corpus.

mod bound;
mod cost;
mod hits;

use std::cmp::Reverse;
use std::collections::HashMap;

use atrx_engine::{Condition, Diagnostic, Engine, Maturity, Rule};
use atrx_logs::Problem;
use atrx_source::words;

pub use self::cost::{Costs, costs};
pub use self::hits::Hit;
use self::hits::Hits;
use crate::actions::Tier;
use crate::benign::{Corpus, SampleKind};
use crate::sample::Sample;

/// One rule's record on a corpus.
#[derive(Clone, Debug)]
pub struct Measurement<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// The size of the corpus.
    pub samples: usize,
    /// The indices of the samples that it fires on, rising.
    pub flagged: Vec<usize>,
    /// What it matched in each of those.
    pub hits: Vec<Hit>,
    /// The samples on which it ran out of budget. They count against its bound and its ceiling.
    pub undecided: Vec<usize>,
    /// Why its having no hits shows nothing, if that is so.
    pub not_measured: Option<String>,
    /// The highest tier of action that it has earned.
    pub ceiling: Tier,
    /// Its actions above the ceiling.
    pub unearned: Vec<&'e str>,
}

/// The results of [`measure`].
pub struct Measurements<'e> {
    /// There is one for each rule, in the pack's order.
    pub rules: Vec<Measurement<'e>>,
    /// What kept the scan of a log from being whole, that [`Corpus::read`] could not tell.
    pub problems: Vec<Problem>,
}

/// Matches each text against the engine's pack, and scans each log. Works on rayon's current pool.
pub fn measure<'e>(engine: &'e Engine, corpus: &Corpus) -> Measurements<'e> {
    let mut all = Hits::of(engine, corpus);
    let mut by_rule: HashMap<_, (Vec<_>, Vec<_>, Vec<_>)> = HashMap::new();
    for (id, sample, hit) in all.found.drain(..) {
        let (flagged, hits, undecided) = by_rule.entry(id).or_default();
        if hit.is_some() { flagged } else { undecided }.push(sample);
        hits.extend(hit);
    }
    let samples = corpus.samples().len();
    let has_texts = corpus
        .samples()
        .iter()
        .any(|sample| sample.kind != SampleKind::Message);
    let rules = engine.pack().rules().iter().map(|rule| {
        let (flagged, hits, undecided) = by_rule.remove(rule.id.as_str()).unwrap_or_default();
        let is_shown = !flagged.is_empty() || all.gave_chance(engine, rule);
        let not_measured = blind_spot(engine, rule, samples, has_texts).filter(|_| !is_shown);
        let ceiling = match not_measured {
            Some(_) => Tier::Observe,
            None => Tier::earned(
                flagged.len() + undecided.len(),
                samples,
                rule.maturity == Maturity::Stable,
            ),
        };
        let actions = rule.actions.iter().map(String::as_str);
        let unearned = actions
            .filter(|action| Tier::of(action) > ceiling)
            .collect();
        Measurement {
            rule,
            samples,
            flagged,
            hits,
            undecided,
            not_measured,
            ceiling,
            unearned,
        }
    });
    Measurements {
        rules: rules.collect(),
        problems: all.problems,
    }
}

/// Why a corpus can't show that `rule` is quiet, if its logs don't.
fn blind_spot(engine: &Engine, rule: &Rule, samples: usize, has_texts: bool) -> Option<String> {
    let unfilled = || match samples {
        1.. if !has_texts => Some("no message that it runs on fills its fields".to_owned()),
        _ => rule
            .conditions
            .iter()
            .find_map(|condition| match condition.field.as_deref() {
                Some(field) if field == "content" || Sample::FIELDS.contains(&field) => None,
                Some(field) => Some(format!("it reads `{field}`, which no sample fills")),
                None => Some("one of its conditions reads no text".to_owned()),
            }),
    };
    let empty = || (samples == 0).then(|| "the corpus is empty".to_owned());
    why_idle(engine, rule).or_else(unfilled).or_else(empty)
}

/// Why `rule` fires on no text at all.
fn why_idle(engine: &Engine, rule: &Rule) -> Option<String> {
    if let Some(reason) = engine.why_not_run(rule) {
        Some(reason.to_string())
    } else if rule.needs_session() {
        Some("it needs a session, and no log has what it reads".to_owned())
    } else if !rule.detection.matches_text() {
        Some("its method does not match text".to_owned())
    } else {
        None
    }
}

impl<'e> Measurement<'e> {
    /// The share of the samples that it flags, from 0 to 1, if it was measured.
    pub fn rate(&self) -> Option<f64> {
        self.not_measured
            .is_none()
            .then(|| self.flagged.len() as f64 / self.samples as f64)
    }

    /// The exact (Clopper-Pearson) one-sided 95% upper bound on the rate, if it was measured.
    pub fn upper_bound(&self) -> Option<f64> {
        self.rate()
            .map(|_| bound::upper(self.flagged.len() + self.undecided.len(), self.samples))
    }

    /// Each condition that has a part in its false positives, with how many, most first.
    pub fn noisy_conditions(&self) -> Vec<(&'e Condition, usize)> {
        let mut counts = HashMap::<&str, usize>::new();
        self.hits
            .iter()
            .flat_map(|hit| &hit.conditions)
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let noisy = self
            .rule
            .conditions
            .iter()
            .filter_map(|it| Some((it, *counts.get(it.name.as_str())?)));
        let mut noisy = Vec::from_iter(noisy);
        noisy.sort_by_key(|(_, count)| Reverse(*count));
        noisy
    }

    /// The first few of those in words, such as `condition 2 (line 14) matches 9`.
    pub fn noise(&self) -> Option<String> {
        let noisy = self
            .noisy_conditions()
            .into_iter()
            .map(|(condition, count)| {
                let line = self.rule.source.position(condition.span.start).0;
                format!(
                    "condition {} (line {line}) matches {}",
                    condition.label(),
                    words::number(count)
                )
            });
        Some(words::list(noisy, 5)).filter(|words| !words.is_empty())
    }

    /// An error at the rule's first unearned action, if it has one.
    pub fn unearned_diagnostic(&self) -> Option<Diagnostic> {
        let (rule, first) = (self.rule, *self.unearned.first()?);
        let action = rule
            .metadata()
            .response
            .actions
            .iter()
            .find(|action| action.value == first)?;
        let span = action.locate(rule.source.text(), 0..first.len());
        let message = format!(
            "{} has not earned {}: its ceiling is {}",
            rule.id,
            self.unearned.join(", "),
            self.ceiling
        );
        Some(
            Diagnostic::error("unearned-action", &rule.source, span, message)
                .with_help(self.advice()),
        )
    }

    fn advice(&self) -> String {
        match (
            &self.not_measured,
            self.flagged.len() + self.undecided.len(),
        ) {
            (Some(reason), _) => {
                format!("it was not measured, since {reason}; keep to actions like `alert`")
            }
            (None, 0) => {
                "only a `stable` rule may end a session; use a milder action until then".to_owned()
            }
            (None, hits) => {
                format!(
                    "it flags {hits} of {} benign samples; narrow it, or use a milder action",
                    self.samples
                )
            }
        }
    }
}
