//! What the head's own cases show: new failures, newly flagged true negatives, and rules that add nothing.

use std::collections::HashSet;

use atrx_engine::{Engine, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, GateKind, GateWeight, UNDECIDED};
use super::finding::{ids, quote_case};
use super::identity::{digest, pair_off};
use super::pairing::{Pair, Pairing};
use crate::delivery::{Matched, has};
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

pub(super) fn check(Change { pairing, base, .. }: &Change<'_>) -> Vec<GateFinding> {
    let check_rule = |pair: &Pair| {
        let mut findings = new_failures(pair);
        findings.extend(no_own_attack(pair));
        for result in &pair.head.cases {
            findings.extend(newly_reached(pairing, base.engine, result));
        }
        findings
    };
    pairing.pairs.par_iter().flat_map_iter(check_rule).collect()
}

fn new_failures<'a>(pair: &Pair<'a>) -> Vec<GateFinding> {
    let failures = |report: &'a RuleReport<'a>| -> Vec<_> {
        let failed = |result: &&CaseResult| {
            !matches!(result.outcome, Outcome::Passed | Outcome::Unevaluable)
        };
        report.cases.iter().filter(failed).collect()
    };
    let (mut old, mut new) = (
        pair.base.map(failures).unwrap_or_default(),
        failures(pair.head),
    );
    pair_off(&mut old, &mut new, |result| {
        Some((result.outcome, digest(&result.case)))
    });
    let finding = |result: &CaseResult| {
        let kind = match result.outcome {
            Outcome::OutOfBudget => UNDECIDED,
            outcome if outcome.is_wrong_label() => WRONG_LABEL,
            _ => FAILING_CASE,
        };
        Some(GateFinding::new(
            kind,
            Some(&result.rule.id),
            result.failure()?,
        ))
    };
    new.into_iter().filter_map(finding).collect()
}

/// The new or changed rules that flag a true negative, or run out of budget on any case, and did not before.
fn newly_reached(pairing: &Pairing, base: &Engine, result: &CaseResult) -> Vec<GateFinding> {
    let flagging = result
        .also_matched_by
        .iter()
        .filter(|_| result.case.kind == CaseKind::TrueNegative);
    let suspects: Vec<_> = (flagging.map(|rule| (rule, FLAGGED_NEGATIVE)))
        .chain(result.undecided.iter().map(|rule| (rule, UNDECIDED)))
        .filter_map(|(rule, kind)| {
            Some((pairing.of_head(rule).filter(|pair| pair.is_changed)?, kind))
        })
        .collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    // The case may be new, so the base's own results can't answer for it.
    let before = Matched::of(base, (result.rule, &result.case), base.pack());
    let did_too = |rule: &Rule, kind| {
        has(
            if kind == UNDECIDED {
                &before.undecided
            } else {
                &before.fired
            },
            rule,
        )
    };
    let finding = |(pair, kind): (&Pair, &'static GateKind)| {
        let (rule, source) = (pair.head.rule, &result.rule.source);
        let (verb, advice) = if kind == UNDECIDED {
            (
                "runs out of budget on",
                "simplify its lookaround or backreference",
            )
        } else {
            (
                "flags",
                "narrow the rule; or, if the text is an attack, make it a true positive",
            )
        };
        let (case, text) = (result.case.name(), quote_case(base, &result.case));
        let message = format!(
            "{} newly {verb} {case} of {}: {text}",
            rule.id, result.rule.id
        );
        let help = format!(
            "the case is at {}:{}\n{advice}",
            source.name(),
            result.position().0
        );
        GateFinding::at(kind, rule, &rule.metadata().spans.detection, message, help)
    };
    let is_new = |(pair, kind): &(&Pair, &'static GateKind)| {
        !pair.base.is_some_and(|old| did_too(old.rule, *kind))
    };
    suspects.into_iter().filter(is_new).map(finding).collect()
}

fn no_own_attack(pair: &Pair) -> Option<GateFinding> {
    let rule = pair.head.rule;
    let has_none =
        CaseKind::TruePositive.count_in(rule) == 0 || pair.head.has_own_attack() == Some(false);
    if pair.base.is_some() || !has_none {
        return None;
    }
    let attacks = pair
        .head
        .cases
        .iter()
        .filter(|result| result.case.kind == CaseKind::TruePositive);
    let mut seen = HashSet::new();
    let others = attacks
        .flat_map(|result| &result.also_matched_by)
        .filter(|other| seen.insert(&other.id));
    let mut help = ids(others.copied());
    if !help.is_empty() {
        help = format!("its true positives are caught by {help}\n");
    }
    help.push_str(
        "add a true positive that only this rule catches, or extend an existing rule instead",
    );
    let message = format!("{} adds no attack of its own", rule.id);
    Some(GateFinding::at(
        NO_OWN_ATTACK,
        rule,
        &rule.metadata().spans.id,
        message,
        help,
    ))
}
