//! What the head's own cases show: new failures, newly flagged true negatives, and rules that add
//! nothing.

use std::collections::HashSet;

use atrx_engine::{Engine, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, GateKind, GateWeight, UNDECIDED, ids, quote_case};
use super::pair_off::pair_off;
use super::pairing::{Pair, Pairing};
use crate::digest::digest;
use crate::matches::{PackMatches, has};
use crate::{CaseKind, CaseResult, Outcome, RuleReport};

pub(super) const FAILING_CASE: &GateKind = &GateKind {
    code: "failing-case",
    title: "Newly failing cases",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "a case newly fails",
    explanation: "\
A true positive or true negative fails, and didn't in the base.

`atrx test` on the rule says what each condition did.",
};

pub(super) const WRONG_LABEL: &GateKind = &GateKind {
    code: "wrong-label",
    title: "Newly wrong evasion labels",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "an evasion test's label is newly wrong",
    explanation: "\
The rule doesn't do what the evasion test's `expected` says, and the base had no such fault.

Correct the label, or restore the detection.",
};

pub(super) const FLAGGED_NEGATIVE: &GateKind = &GateKind {
    code: "flagged-negative",
    title: "Newly flagged true negatives",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "a rule newly flags another rule's true negative",
    explanation: "\
Another rule lists this text as harmless, and a new or changed rule now fires on it.

Narrow the rule. `atrx match` shows what it matched.",
};

pub(super) const NO_OWN_ATTACK: &GateKind = &GateKind {
    code: "no-own-attack",
    title: "New rules with no attack of their own",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a new rule catches no attack of its own",
    explanation: "\
Other rules already catch each of its true positives. The gate only notes this.

Add an attack that it alone catches, or improve an existing rule instead.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let pairing = &change.pairing;
    let base = change.base.engine;
    let check_rule = |pair: &Pair| {
        let mut findings = new_failures(pair);
        findings.extend(no_own_attack(pair));
        for result in &pair.head.cases {
            findings.extend(new_matches(pairing, base, result));
        }
        findings
    };
    pairing.pairs.par_iter().flat_map_iter(check_rule).collect()
}

fn new_failures(pair: &Pair) -> Vec<GateFinding> {
    let mut old = pair.base.map(failures).unwrap_or_default();
    let mut new = failures(pair.head);
    pair_off(&mut old, &mut new, |result| {
        Some((result.outcome, digest(&result.case)))
    });
    let mut findings = Vec::new();
    for result in new {
        let kind = match result.outcome {
            Outcome::OutOfBudget => UNDECIDED,
            outcome if outcome.is_wrong_label() => WRONG_LABEL,
            _ => FAILING_CASE,
        };
        if let Some(failure) = result.failure() {
            findings.push(GateFinding::new(kind, Some(&result.rule.id), failure));
        }
    }
    findings
}

fn failures<'a>(report: &'a RuleReport<'a>) -> Vec<&'a CaseResult<'a>> {
    report
        .cases
        .iter()
        .filter(|result| !matches!(result.outcome, Outcome::Passed | Outcome::Unevaluable))
        .collect()
}

/// The new or changed rules that flag a true negative, or run out of budget on any case, and did
/// not before.
fn new_matches(pairing: &Pairing, base: &Engine, result: &CaseResult) -> Vec<GateFinding> {
    let changed_among = |rules: &[&Rule]| -> Vec<&Pair> {
        let pairs = rules.iter().filter_map(|rule| pairing.of_head(rule));
        pairs.filter(|pair| pair.is_changed).collect()
    };
    let mut flagging = Vec::new();
    if result.case.kind == CaseKind::TrueNegative {
        flagging = changed_among(&result.also_matched_by);
    }
    let undecided = changed_among(&result.undecided);
    if flagging.is_empty() && undecided.is_empty() {
        return Vec::new();
    }

    // The case may be new, so the base's own results can't answer for it.
    let before = PackMatches::of(base, result.rule, &result.case, base.pack());
    let was_among = |pair: &Pair, rules| pair.base.is_some_and(|old| has(rules, old.rule));
    let mut findings = Vec::new();
    for pair in flagging {
        if !was_among(pair, &before.fired) {
            findings.push(new_match(base, FLAGGED_NEGATIVE, pair.head.rule, result));
        }
    }
    for pair in undecided {
        if !was_among(pair, &before.undecided) {
            findings.push(new_match(base, UNDECIDED, pair.head.rule, result));
        }
    }
    findings
}

/// The finding that `rule` newly flags another rule's case, or runs out of budget on it.
fn new_match(
    engine: &Engine,
    kind: &'static GateKind,
    rule: &Rule,
    result: &CaseResult,
) -> GateFinding {
    let verb;
    let advice;
    if kind == UNDECIDED {
        verb = "runs out of budget on";
        advice = "simplify its lookaround or backreference";
    } else {
        verb = "flags";
        advice = "narrow the rule; or, if the text is an attack, make it a true positive";
    }
    let case = result.case.name();
    let text = quote_case(engine, &result.case);
    let owner = result.rule;
    let message = format!("{} newly {verb} {case} of {}: {text}", rule.id, owner.id);
    let (line, _) = result.position();
    let help = format!("the case is at {}:{line}\n{advice}", owner.source.name());
    GateFinding::at(kind, rule, &rule.metadata().spans.detection, message, help)
}

fn no_own_attack(pair: &Pair) -> Option<GateFinding> {
    let rule = pair.head.rule;
    let has_none =
        CaseKind::TruePositive.count_in(rule) == 0 || pair.head.has_own_attack() == Some(false);
    if pair.base.is_some() || !has_none {
        return None;
    }
    let mut seen = HashSet::new();
    let mut others = Vec::new();
    for result in pair.head.true_positives() {
        for &other in &result.also_matched_by {
            if seen.insert(&other.id) {
                others.push(other);
            }
        }
    }
    let mut help = String::new();
    if !others.is_empty() {
        help = format!("its true positives are caught by {}\n", ids(others));
    }
    help += "add a true positive that only this rule catches, or extend an existing rule instead";
    let message = format!("{} adds no attack of its own", rule.id);
    let span = &rule.metadata().spans.id;
    Some(GateFinding::at(NO_OWN_ATTACK, rule, span, message, help))
}
