//! What the head's own cases show: new failures, deleted cases, and rules that add nothing.

use atrx_engine::Rule;
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, Remark, ids};
use super::kind::{GateKind, GateWeight, Needs, UNDECIDED};
use super::pair_off::pair_off;
use super::pairing::Pair;
use crate::digest::digest;
use crate::matches::same_in;
use crate::{CaseKind, CaseResult, Outcome, RuleReport};

pub(super) const FAILING_CASE: &GateKind = &GateKind {
    code: "failing-case",
    title: "Newly failing cases",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a case newly fails",
    explanation: "\
A true positive or true negative fails, and didn't in the base.

`atrx test` on the rule says what each condition did.",
};

pub(super) const WRONG_LABEL: &GateKind = &GateKind {
    code: "wrong-label",
    title: "Newly wrong evasion labels",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "an evasion test's label is newly wrong",
    explanation: "\
The rule doesn't do what the evasion test's `expected` says, and the base had no such fault.

Correct the label, or restore the detection.",
};

pub(super) const CASES_DELETED: &GateKind = &GateKind {
    code: "cases-deleted",
    title: "Rules that lost their cases",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule loses all of its true positives, or all of its true negatives",
    explanation: "\
Cases are all that the gate knows of a rule. Without them, a later change could break it and \
pass. For a rule that can't fire this is only a note.

Keep the cases, or write others.",
};

pub(super) const NO_OWN_ATTACK: &GateKind = &GateKind {
    code: "no-own-attack",
    title: "New rules with no attack of their own",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a new rule catches no attack of its own",
    explanation: "\
Other rules already catch each of its true positives.

Add an attack that it alone catches, or improve an existing rule instead.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let check_rule = |pair: &Pair| {
        let mut findings = new_failures(pair);
        findings.extend(cases_deleted(pair));
        findings.extend(no_own_attack(change, pair));
        findings
    };
    change
        .pairing
        .pairs
        .par_iter()
        .flat_map_iter(check_rule)
        .collect()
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
            findings.push(GateFinding::of_diagnostic(
                kind,
                Some(&result.rule.id),
                failure,
            ));
        }
    }
    findings
}

pub(super) fn failures<'a>(report: &'a RuleReport<'a>) -> Vec<&'a CaseResult<'a>> {
    report
        .cases
        .iter()
        .filter(|result| !matches!(result.outcome, Outcome::Passed | Outcome::Unevaluable))
        .collect()
}

fn cases_deleted(pair: &Pair) -> Option<GateFinding> {
    let old = pair.base?.rule;
    let rule = pair.head.rule;
    let mut emptied = Vec::new();
    for kind in [CaseKind::TruePositive, CaseKind::TrueNegative] {
        if kind.count_in(old) > 0 && kind.count_in(rule) == 0 {
            emptied.push(format!("{}s", kind.noun()));
        }
    }
    if emptied.is_empty() {
        return None;
    }
    let claim = Remark::words(format!("has lost all of its {}", emptied.join(" and ")));
    let mut finding = GateFinding::at(CASES_DELETED, rule, &rule.metadata().spans.id, claim);
    if !rule.is_active() {
        finding.soften("it is a draft or is retired, so it can't fire");
    }
    Some(finding)
}

fn no_own_attack(change: &Change, pair: &Pair) -> Option<GateFinding> {
    let rule = pair.head.rule;
    let has_none =
        CaseKind::TruePositive.count_in(rule) == 0 || pair.head.has_own_attack() == Some(false);
    if pair.base.is_some() || !has_none {
        return None;
    }
    let mut others: Vec<&Rule> = Vec::new();
    for result in pair.head.true_positives() {
        others.extend(&result.also_matched_by);
    }
    let claim = Remark::words("adds no attack of its own");
    let mut finding = GateFinding::at(NO_OWN_ATTACK, rule, &rule.metadata().spans.id, claim);
    if !others.is_empty() {
        let others = ids(same_in(change.head.engine.pack(), others));
        finding
            .details
            .push(Remark::new("its true positives are caught by", others));
    }
    Some(finding)
}
