//! New and changed rules on the benign corpus: more false positives, and actions that they haven't earned.

use std::collections::HashMap;

use atrx_engine::{Diagnostic, Engine, Source};
use atrx_logs::Problem;

use super::finding::quote;
use super::pairing::Pairing;
use super::{GateFinding, GateKind, only};
use crate::{Corpus, Hit, Measurement, measure, measure_with_problems};

const EXAMPLES: usize = 3;

pub(super) fn check(pairing: &Pairing, base: &Engine, head: &Engine, corpus: &Corpus) -> Vec<GateFinding> {
    // A rule that is being retired can't fire, so its actions do no harm.
    let pairs = pairing.pairs.iter().filter(|pair| pair.base.is_none() || pair.head.rule.is_active());
    let pairs: Vec<_> = pairs.filter(|pair| pair.is_changed).collect();
    if pairs.is_empty() {
        return Vec::new();
    }
    // A draft's actions never ran, so it is judged as a new rule once it can fire.
    let live = pairs.iter().filter_map(|pair| Some(pair.base?.rule)).filter(|rule| rule.is_active());
    let base = only(base, live.map(|rule| rule.id.as_str()));
    let head = only(head, pairs.iter().map(|pair| pair.head.rule.id.as_str()));
    let before: HashMap<_, _> = measure(&base, corpus).into_iter().map(|old| (&old.rule.id, old)).collect();

    let (measurements, problems) = measure_with_problems(&head, corpus);
    let mut findings = Vec::from_iter(problems.iter().map(unscanned));
    for now in measurements {
        // A correlation's sources run beside it, changed or not.
        let Some(pair) = pairing.of_head(now.rule).filter(|pair| pair.is_changed) else { continue };
        let old = pair.base.and_then(|base| before.get(&base.rule.id));
        let (flagged, undecided) = old.map(|old| (&old.flagged[..], &old.undecided[..])).unwrap_or_default();
        findings.extend(growth(&head, GateKind::MoreFalsePositives, &now, flagged, corpus));
        findings.extend(growth(&head, GateKind::Undecided, &now, undecided, corpus));
        findings.extend(actions(now, old));
    }
    findings
}

fn unscanned(problem: &Problem) -> GateFinding {
    let (kind, source) = (GateKind::Undecided, Source::new(&*problem.file, "").into());
    let error = Diagnostic::error(kind.as_str(), &source, 0..0, problem.to_string());
    GateFinding::new(kind, None, error.with_help("take this message out of the corpus"))
}

/// `old` are the rising indices of the samples that this `kind` of finding counted in the base.
fn growth(
    engine: &Engine,
    kind: GateKind,
    measured: &Measurement,
    old: &[usize],
    corpus: &Corpus,
) -> Option<GateFinding> {
    let (verb, now, hits) = match kind {
        GateKind::Undecided => ("runs out of budget on", &measured.undecided, &[][..]),
        _ => ("flags", &measured.flagged, &measured.hits[..]),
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
    let fresh = now.iter().enumerate().filter(|(_, index)| old.binary_search(index).is_err());
    let examples = fresh.take(EXAMPLES).map(|(at, &index)| match (hits.get(at), &samples[index]) {
        (Some(Hit { file, line, span: Some(span), .. }), _) => {
            format!("{file}:{line}: {}", quote(engine, &[&*span.before, &span.matched, &span.after].concat()))
        }
        (_, sample) => format!("{}:{}: {}", sample.file, sample.line, quote(engine, &sample.text)),
    });
    let mut help = Vec::from_iter(examples);
    help.extend(measured.noise().filter(|_| !hits.is_empty()));
    help.push("narrow the rule; `atrx measure` shows what it matches".into());
    Some(GateFinding::at(kind, rule, &rule.metadata().spans.detection, message, help.join("\n")))
}

fn actions(mut now: Measurement, old: Option<&Measurement>) -> Option<GateFinding> {
    let is_new = |action: &&str| old.is_none_or(|old| !old.unearned.contains(action));
    let kind = if now.unearned.iter().any(is_new) {
        now.unearned.retain(is_new);
        GateKind::UnearnedAction
    } else {
        GateKind::StillUnearned
    };
    Some(GateFinding::new(kind, Some(&now.rule.id), now.unearned_diagnostic()?))
}
