//! New and changed rules on the benign corpus: more false positives, and actions that they haven't earned.

use std::collections::HashMap;

use atrx_engine::{Diagnostic, Engine, SourceFile};
use atrx_logs::Problem;

use super::change::{Change, narrowed};
use super::finding::quote;
use super::finding::{GateFinding, GateKind, GateWeight, UNDECIDED};
use crate::{Corpus, Hit, Measurement, Measurements, measure};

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
How far a rule may act depends on its false positives on a benign corpus, and on its maturity. One that was not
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

const EXAMPLES: usize = 3;

pub(super) fn check(
    Change {
        pairing,
        base,
        head,
        corpus,
        ..
    }: &Change<'_>,
) -> Vec<GateFinding> {
    let Some(corpus) = corpus else {
        return Vec::new();
    };
    // A rule that is being retired can't fire, so its actions do no harm.
    let pairs = pairing
        .pairs
        .iter()
        .filter(|pair| pair.base.is_none() || pair.head.rule.is_active());
    let pairs: Vec<_> = pairs.filter(|pair| pair.is_changed).collect();
    if pairs.is_empty() {
        return Vec::new();
    }
    // A draft's actions never ran, so it is judged as a new rule once it can fire.
    let live = pairs
        .iter()
        .filter_map(|pair| Some(pair.base?.rule))
        .filter(|rule| rule.is_active());
    let base = narrowed(base.engine, live.map(|rule| rule.id.as_str()));
    let head = narrowed(
        head.engine,
        pairs.iter().map(|pair| pair.head.rule.id.as_str()),
    );
    let before: HashMap<_, _> = measure(&base, corpus)
        .rules
        .into_iter()
        .map(|old| (&old.rule.id, old))
        .collect();

    let Measurements { rules, problems } = measure(&head, corpus);
    let mut findings = Vec::from_iter(problems.iter().map(unscanned));
    for now in rules {
        // A correlation's sources run beside it, changed or not.
        let Some(pair) = pairing.of_head(now.rule).filter(|pair| pair.is_changed) else {
            continue;
        };
        let old = pair.base.and_then(|base| before.get(&base.rule.id));
        let (flagged, undecided) = old
            .map(|old| (&old.flagged[..], &old.undecided[..]))
            .unwrap_or_default();
        findings.extend(growth(&head, MORE_FALSE_POSITIVES, &now, flagged, corpus));
        findings.extend(growth(&head, UNDECIDED, &now, undecided, corpus));
        findings.extend(actions(now, old));
    }
    findings
}

fn unscanned(problem: &Problem) -> GateFinding {
    let (kind, source) = (UNDECIDED, SourceFile::new(&*problem.file, "").into());
    let error = Diagnostic::error(kind.code, &source, 0..0, problem.to_string());
    GateFinding::new(
        kind,
        None,
        error.with_help("take this message out of the corpus"),
    )
}

/// `old` are the rising indices of the samples that this `kind` of finding counted in the base.
fn growth(
    engine: &Engine,
    kind: &'static GateKind,
    measured: &Measurement,
    old: &[usize],
    corpus: &Corpus,
) -> Option<GateFinding> {
    let (verb, now, hits) = if kind == UNDECIDED {
        ("runs out of budget on", &measured.undecided, &[][..])
    } else {
        ("flags", &measured.flagged, &measured.hits[..])
    };
    if now.len() <= old.len() {
        return None;
    }
    let (samples, rule) = (corpus.samples(), measured.rule);
    let message = format!(
        "{} {verb} {} of {} benign samples, up from {}",
        rule.id,
        now.len(),
        samples.len(),
        old.len()
    );
    let fresh = now
        .iter()
        .enumerate()
        .filter(|(_, index)| old.binary_search(index).is_err());
    let examples = fresh
        .take(EXAMPLES)
        .map(|(at, &index)| match (hits.get(at), &samples[index]) {
            (
                Some(Hit {
                    file,
                    line,
                    excerpt: Some(excerpt),
                    ..
                }),
                _,
            ) => {
                format!("{file}:{line}: {}", quote(engine, &excerpt.text()))
            }
            (_, sample) => format!(
                "{}:{}: {}",
                sample.file,
                sample.line,
                quote(engine, &sample.text)
            ),
        });
    let mut help = Vec::from_iter(examples);
    help.extend(measured.noise().filter(|_| !hits.is_empty()));
    help.push("narrow the rule; `atrx measure` shows what it matches".into());
    Some(GateFinding::at(
        kind,
        rule,
        &rule.metadata().spans.detection,
        message,
        help.join("\n"),
    ))
}

fn actions(mut now: Measurement, old: Option<&Measurement>) -> Option<GateFinding> {
    let is_new = |action: &&str| old.is_none_or(|old| !old.unearned.contains(action));
    let kind = if now.unearned.iter().any(is_new) {
        now.unearned.retain(is_new);
        UNEARNED_ACTION
    } else {
        STILL_UNEARNED
    };
    Some(GateFinding::new(
        kind,
        Some(&now.rule.id),
        now.unearned_diagnostic()?,
    ))
}
