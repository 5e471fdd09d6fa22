//! New and changed rules on the benign corpus: more false positives, and actions that they haven't earned.

use std::collections::{HashMap, HashSet};

use atrx_engine::{Engine, Rule};

use super::finding::quote;
use super::pairing::Pairing;
use super::{GateFinding, GateKind};
use crate::{Corpus, Measurement, measure};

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
    let (base, head) = (only(base, live), only(head, pairs.iter().map(|pair| pair.head.rule)));
    let before: HashMap<_, _> = measure(&base, corpus).into_iter().map(|old| (&old.rule.id, old)).collect();

    let mut findings = Vec::new();
    for now in measure(&head, corpus) {
        let old = pairing.of_head(now.rule).and_then(|pair| before.get(&pair.base?.rule.id));
        let (flagged, undecided) = old.map(|old| (&old.flagged[..], &old.undecided[..])).unwrap_or_default();
        findings.extend(growth(GateKind::MoreFalsePositives, now.rule, flagged, &now.flagged, corpus));
        findings.extend(growth(GateKind::Undecided, now.rule, undecided, &now.undecided, corpus));
        findings.extend(actions(now, old));
    }
    findings
}

fn only<'a>(engine: &Engine, rules: impl Iterator<Item = &'a Rule>) -> Engine {
    let wanted: HashSet<_> = rules.map(|rule| rule.id.as_str()).collect();
    let mut pack = engine.pack().clone();
    pack.retain(|rule| wanted.contains(rule.id.as_str()));
    Engine::new(pack, engine.options())
}

/// `old` and `now` are rising indices of samples.
fn growth(kind: GateKind, rule: &Rule, old: &[usize], now: &[usize], corpus: &Corpus) -> Option<GateFinding> {
    if now.len() <= old.len() {
        return None;
    }
    let verb = if kind == GateKind::Undecided { "runs out of budget on" } else { "flags" };
    let (samples, id) = (corpus.samples(), &rule.id);
    let message =
        format!("{id} {verb} {} of {} benign samples, up from {}", now.len(), samples.len(), old.len());
    let fresh = now.iter().filter(|index| old.binary_search(index).is_err()).map(|&index| &samples[index]);
    let mut help: Vec<_> =
        fresh.take(EXAMPLES).map(|it| format!("{}:{}: {}", it.file, it.line, quote(&it.text))).collect();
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
