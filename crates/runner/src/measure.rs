//! False positives of each rule on a benign corpus.

mod bound;
mod chances;
mod cost;
mod hits;

use std::cmp::Reverse;
use std::collections::HashMap;

use atrx_engine::{Condition, Diagnostic, Engine, Maturity, Rule};
use atrx_logs::Problem;
use atrx_source::words;

use self::chances::{could_fire_on_texts, why_idle, why_untried};
pub use self::cost::{Costs, costs};
pub use self::hits::Hit;
use self::hits::{CorpusMatches, SampleMatch};
use crate::actions::Tier;
use crate::benign::{BenignSample, Corpus, SampleKind};

/// One rule's record on a corpus.
#[derive(Clone, Debug)]
pub struct Measurement<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// How many samples of the corpus it could have fired on.
    pub samples: usize,
    /// The indices of the samples that it fires on, rising.
    pub flagged: Vec<usize>,
    /// What it matched in each of those.
    pub hits: Vec<Hit>,
    /// The samples on which it ran out of budget. They count against its bound and its ceiling.
    pub undecided: Vec<usize>,
    /// Why the corpus gave it no chance to fire, if that is so.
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
    /// Why the scan of a log was incomplete, where [`Corpus::read`] could not tell.
    pub problems: Vec<Problem>,
}

/// Matches each text against the engine's pack, and scans each log. Works on rayon's current pool.
pub fn measure<'e>(engine: &'e Engine, corpus: &Corpus) -> Measurements<'e> {
    let mut matches = CorpusMatches::of(engine, corpus);
    let mut by_rule: HashMap<&str, Vec<SampleMatch>> = HashMap::new();
    for found in matches.found.drain(..) {
        by_rule.entry(found.rule_id).or_default().push(found);
    }
    let samples = corpus.samples();
    let is_text = |sample: &&BenignSample| sample.kind != SampleKind::Message;
    let texts = samples.iter().filter(is_text).count();

    let mut rules = Vec::new();
    for rule in engine.pack().rules() {
        let found = by_rule.remove(rule.id.as_str()).unwrap_or_default();
        let runs_in_full = rule.partly_unevaluable().is_none();
        let mut chances = 0;
        let mut is_measured = found.iter().any(|found| found.hit.is_some());
        for log in &matches.logs {
            let in_log = log.chances(engine, rule);
            chances += in_log;
            is_measured |= in_log > 0 && log.has_facts_for(rule) && runs_in_full;
        }
        let has_matched_text = found.iter().any(|found| is_text(&&samples[found.sample]));
        if has_matched_text || could_fire_on_texts(engine, rule) {
            chances += texts;
        }
        let not_measured = if is_measured {
            None
        } else {
            why_idle(engine, rule).or_else(|| why_untried(rule, samples.len(), texts > 0))
        };
        rules.push(Measurement::new(rule, chances, found, not_measured));
    }
    Measurements {
        rules,
        problems: matches.problems,
    }
}

impl<'e> Measurement<'e> {
    fn new(
        rule: &'e Rule,
        samples: usize,
        found: Vec<SampleMatch>,
        not_measured: Option<String>,
    ) -> Self {
        // Whatever it matched, it could match.
        let samples = samples.max(found.len());
        let ceiling = if not_measured.is_some() {
            Tier::Observe
        } else {
            Tier::earned(found.len(), samples, rule.maturity == Maturity::Stable)
        };
        let mut unearned: Vec<_> = rule.actions.iter().map(String::as_str).collect();
        unearned.retain(|action| Tier::of(action) > ceiling);

        let mut flagged = Vec::new();
        let mut hits = Vec::new();
        let mut undecided = Vec::new();
        for SampleMatch { sample, hit, .. } in found {
            match hit {
                Some(hit) => {
                    flagged.push(sample);
                    hits.push(hit);
                }
                None => undecided.push(sample),
            }
        }
        Self {
            rule,
            samples,
            flagged,
            hits,
            undecided,
            not_measured,
            ceiling,
            unearned,
        }
    }

    /// The share of those samples that it flags, from 0 to 1, if it was measured.
    pub fn rate(&self) -> Option<f64> {
        if self.not_measured.is_some() {
            return None;
        }
        Some(self.flagged.len() as f64 / self.samples as f64)
    }

    /// The exact (Clopper-Pearson) one-sided 95% upper bound on the rate, if it was measured.
    pub fn upper_bound(&self) -> Option<f64> {
        if self.not_measured.is_some() {
            return None;
        }
        Some(bound::upper(self.possible_hits(), self.samples))
    }

    /// Whether it flags over 0.5% of the samples.
    pub(crate) fn is_noisy(&self) -> bool {
        self.not_measured.is_none() && self.ceiling <= Tier::Interrupt
    }

    /// Each condition that has a part in its false positives, with how many, most first.
    pub fn noisy_conditions(&self) -> Vec<(&'e Condition, usize)> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for hit in &self.hits {
            for name in &hit.conditions {
                *counts.entry(name).or_default() += 1;
            }
        }
        let mut noisy = Vec::new();
        for condition in &self.rule.conditions {
            if let Some(&count) = counts.get(condition.name.as_str()) {
                noisy.push((condition, count));
            }
        }
        noisy.sort_by_key(|(_, count)| Reverse(*count));
        noisy
    }

    /// The noisiest few conditions in words, such as `condition 2 (line 14) matches 9`.
    pub fn noise(&self) -> Option<String> {
        let mut phrases = Vec::new();
        for (condition, count) in self.noisy_conditions() {
            let label = condition.label();
            let (line, _) = self.rule.source.position(condition.span.start);
            let count = words::number(count);
            phrases.push(format!("condition {label} (line {line}) matches {count}"));
        }
        if phrases.is_empty() {
            return None;
        }
        Some(words::list(phrases, 5))
    }

    /// An error at the rule's first unearned action, if it has one.
    pub fn unearned_diagnostic(&self) -> Option<Diagnostic> {
        let rule = self.rule;
        let first = *self.unearned.first()?;
        let actions = &rule.metadata().response.actions;
        let action = actions.iter().find(|action| action.value == first)?;
        let span = action.locate(rule.source.text(), 0..first.len());
        let message = format!(
            "{} has not earned {}: it may use actions up to the tier `{}`",
            rule.id,
            self.unearned.join(", "),
            self.ceiling
        );
        let error = Diagnostic::error("unearned-action", &rule.source, span, message);
        Some(error.with_help(self.advice()))
    }

    fn advice(&self) -> String {
        if let Some(reason) = &self.not_measured {
            return format!("it was not measured, since {reason}; keep to actions like `alert`");
        }
        let hits = self.possible_hits();
        if hits == 0 {
            return "only a `stable` rule may end a session; use a milder action until then".into();
        }
        format!(
            "it flags {hits} of the {} benign samples that it could fire on; narrow it, or use a \
             milder action",
            self.samples
        )
    }

    /// The samples that it flags, or might have flagged with more budget.
    fn possible_hits(&self) -> usize {
        self.flagged.len() + self.undecided.len()
    }
}
