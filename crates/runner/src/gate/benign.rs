//! New and changed rules on the benign corpus: more false positives, and actions that they haven't
//! earned.

use std::collections::HashMap;

use atrx_engine::{Diagnostic, Engine, SourceFile};
use atrx_logs::Problem;

use super::change::{Change, narrowed};
use super::finding::{GateFinding, GateKind, GateWeight, UNDECIDED, quote};
use super::pairing::Pair;
use crate::{BenignSample, Corpus, Hit, Measurement, Measurements, measure};

pub(super) const MORE_FALSE_POSITIVES: &GateKind = &GateKind {
    code: "more-false-positives",
    title: "More false positives",
    weight: GateWeight::Regression,
    needs_corpus: true,
    summary: "a rule flags more of the benign corpus than it did",
    explanation: "\
A new or changed rule fires on more benign samples than in the base. For a new rule, one is more.

Narrow the rule. `atrx measure` shows the samples.",
};

pub(super) const UNEARNED_ACTION: &GateKind = &GateKind {
    code: "unearned-action",
    title: "Newly unearned actions",
    weight: GateWeight::Regression,
    needs_corpus: true,
    summary: "a rule has a response action above its ceiling",
    explanation: "\
How far a rule may act depends on its false positives on a benign corpus, and on its \
maturity. One that was not
measured may only observe.

Remove the action, or narrow the rule until `atrx measure` gives it a higher ceiling.",
};

pub(super) const STILL_UNEARNED: &GateKind = &GateKind {
    code: "still-unearned",
    title: "Actions that were already unearned",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a changed rule keeps actions that it had not earned",
    explanation: "\
Its actions were above its ceiling in the base too, so the gate only notes them.

Remove them, or narrow the rule.",
};

const MAX_EXAMPLES: usize = 3;

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let Some(corpus) = change.corpus else {
        return Vec::new();
    };
    let pairing = &change.pairing;
    let mut base_ids = Vec::new();
    let mut head_ids = Vec::new();
    for pair in pairing.pairs.iter().filter(|pair| needs_measuring(pair)) {
        head_ids.push(pair.head.rule.id.as_str());
        // A draft's actions never ran, so it is judged as a new rule once it can fire.
        if let Some(base) = pair.base
            && base.rule.is_active()
        {
            base_ids.push(base.rule.id.as_str());
        }
    }
    if head_ids.is_empty() {
        return Vec::new();
    }
    let base = narrowed(change.base.engine, base_ids);
    let head = narrowed(change.head.engine, head_ids);

    let mut before = HashMap::new();
    for old in measure(&base, corpus).rules {
        before.insert(&old.rule.id, old);
    }
    let Measurements { rules, problems } = measure(&head, corpus);
    let mut findings: Vec<_> = problems.iter().map(unscanned).collect();
    for now in rules {
        // A correlation's sources run beside it, changed or not.
        let Some(pair) = pairing.of_head(now.rule).filter(|pair| pair.is_changed) else {
            continue;
        };
        let old = pair.base.and_then(|base| before.get(&base.rule.id));
        findings.extend(more_flagged(&head, corpus, &now, old));
        findings.extend(more_undecided(&head, corpus, &now, old));
        findings.extend(unearned_actions(now, old));
    }
    findings
}

fn needs_measuring(pair: &Pair) -> bool {
    // A rule that is being retired can't fire, so its actions do no harm.
    let is_retired = pair.base.is_some() && !pair.head.rule.is_active();
    pair.is_changed && !is_retired
}

fn unscanned(problem: &Problem) -> GateFinding {
    let source = SourceFile::new(&*problem.file, "").into();
    let error = Diagnostic::error(UNDECIDED.code, &source, 0..0, problem.to_string())
        .with_help("take this message out of the corpus");
    GateFinding::new(UNDECIDED, None, error)
}

fn more_flagged(
    engine: &Engine,
    corpus: &Corpus,
    now: &Measurement,
    old: Option<&Measurement>,
) -> Option<GateFinding> {
    let growth = Growth {
        kind: MORE_FALSE_POSITIVES,
        verb: "flags",
        old: old.map(|old| old.flagged.as_slice()).unwrap_or_default(),
        new: &now.flagged,
        hits: &now.hits,
    };
    growth.finding(engine, corpus, now)
}

fn more_undecided(
    engine: &Engine,
    corpus: &Corpus,
    now: &Measurement,
    old: Option<&Measurement>,
) -> Option<GateFinding> {
    let growth = Growth {
        kind: UNDECIDED,
        verb: "runs out of budget on",
        old: old.map(|old| old.undecided.as_slice()).unwrap_or_default(),
        new: &now.undecided,
        hits: &[],
    };
    growth.finding(engine, corpus, now)
}

/// The samples that count against a rule, before and after the change, as rising indices.
struct Growth<'m> {
    kind: &'static GateKind,
    verb: &'static str,
    old: &'m [usize],
    new: &'m [usize],
    /// What the rule matched in each of `new`. It is empty if they are undecided.
    hits: &'m [Hit],
}

impl Growth<'_> {
    /// Returns `None` unless there are more samples than before.
    fn finding(&self, engine: &Engine, corpus: &Corpus, now: &Measurement) -> Option<GateFinding> {
        if self.new.len() <= self.old.len() {
            return None;
        }
        let samples = corpus.samples();
        let message = format!(
            "{} {} {} of {} benign samples, up from {}",
            now.rule.id,
            self.verb,
            self.new.len(),
            samples.len(),
            self.old.len()
        );
        let mut help = Vec::new();
        for (position, index) in self.new.iter().enumerate() {
            if help.len() == MAX_EXAMPLES {
                break;
            }
            if self.old.binary_search(index).is_err() {
                help.push(example(engine, &samples[*index], self.hits.get(position)));
            }
        }
        if !self.hits.is_empty() {
            help.extend(now.noise());
        }
        help.push("narrow the rule; `atrx measure` shows what it matches".into());
        let span = &now.rule.metadata().spans.detection;
        Some(GateFinding::at(
            self.kind,
            now.rule,
            span,
            message,
            help.join("\n"),
        ))
    }
}

/// Quotes what the rule matched, or else the start of the sample.
fn example(engine: &Engine, sample: &BenignSample, hit: Option<&Hit>) -> String {
    if let Some(hit) = hit
        && let Some(excerpt) = &hit.excerpt
    {
        let text = quote(engine, &excerpt.text());
        return format!("{}:{}: {text}", hit.file, hit.line);
    }
    let text = quote(engine, &sample.text);
    format!("{}:{}: {text}", sample.file, sample.line)
}

fn unearned_actions(mut now: Measurement, old: Option<&Measurement>) -> Option<GateFinding> {
    let is_new = |action: &&str| old.is_none_or(|old| !old.unearned.contains(action));
    let kind = if now.unearned.iter().any(is_new) {
        now.unearned.retain(is_new);
        UNEARNED_ACTION
    } else {
        STILL_UNEARNED
    };
    let error = now.unearned_diagnostic()?;
    Some(GateFinding::new(kind, Some(&now.rule.id), error))
}
