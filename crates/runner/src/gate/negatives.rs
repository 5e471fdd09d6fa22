//! Harmless texts that a new or changed rule now flags, whether or not they are still listed.

use std::collections::HashSet;

use atrx_engine::{Engine, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, Remark, cite_case, quote_case};
use super::kind::{GateKind, GateWeight, Needs, UNDECIDED};
use super::pairing::Pair;
use crate::delivery::engine_for_rule;
use crate::digest::digest;
use crate::matches::{PackMatches, has};
use crate::protection::{Route, own_routes};
use crate::{CaseKind, CaseResult};

pub(super) const FLAGGED_NEGATIVE: &GateKind = &GateKind {
    code: "flagged-negative",
    title: "Newly flagged true negatives",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule newly flags another rule's true negative",
    explanation: "\
Another rule lists this text as harmless, and a new or changed rule now fires on it.

Narrow the rule; `atrx match` shows what it matched. If the text is an attack, make it a true \
positive.",
};

pub(super) const DELETED_NEGATIVE: &GateKind = &GateKind {
    code: "deleted-negative",
    title: "Deleted true negatives that are now flagged",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a true negative is deleted, and a rule now flags it",
    explanation: "\
The base lists this text as harmless. The change takes it out, and makes a rule fire on it. This \
is only a note if the text is now listed as an attack.

Narrow the rule and keep the case. If the text is an attack, make it a true positive.",
};

pub(super) const NEGATIVE_IN_TRAFFIC: &GateKind = &GateKind {
    code: "negative-in-traffic",
    title: "True negatives that now fire in traffic",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule newly flags its own true negative in a message or a skill",
    explanation: "\
The case passes as a test, but a scan of its text now gives a finding, since real messages fill \
other fields and are decoded. For a new rule this is only a note: its author may mean that the \
text is harmless in one field alone.

Narrow the rule; `atrx test` says in which kinds of message a case fires.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let changed: Vec<_> = change.pairing.changed().collect();
    if changed.is_empty() {
        return Vec::new();
    }
    let listed: Vec<_> = change.pairing.head_cases().collect();
    let mut findings: Vec<_> = listed
        .par_iter()
        .flat_map_iter(|result| newly_matched(change, result))
        .collect();
    findings.extend(deleted_and_flagged(change));
    findings.par_extend(
        changed
            .par_iter()
            .flat_map_iter(|pair| newly_in_traffic(change, pair)),
    );
    findings
}

/// The new or changed rules that flag a true negative, or run out of budget on any case, and did
/// not before.
fn newly_matched(change: &Change, result: &CaseResult) -> Vec<GateFinding> {
    let mut flagging = Vec::new();
    if !result.is_attack() {
        flagging = changed_among(change, &result.also_matched_by);
    }
    let undecided = changed_among(change, &result.undecided);
    if flagging.is_empty() && undecided.is_empty() {
        return Vec::new();
    }

    // The case may be new, so the base's own results can't answer for it.
    let before = matches_of(change.before.engine, result);
    let mut findings = Vec::new();
    for pair in flagging {
        if !was_among(pair, &before.fired) {
            findings.push(on_case(
                change,
                FLAGGED_NEGATIVE,
                pair,
                "newly flags",
                result,
            ));
        }
    }
    for pair in undecided {
        if !was_among(pair, &before.undecided) {
            findings.push(on_case(
                change,
                UNDECIDED,
                pair,
                "newly runs out of budget on",
                result,
            ));
        }
    }
    findings
}

fn deleted_and_flagged(change: &Change) -> Vec<GateFinding> {
    let mut negatives = HashSet::new();
    let mut attacks = HashSet::new();
    for result in change.pairing.head_cases() {
        let list = if result.is_attack() {
            &mut attacks
        } else {
            &mut negatives
        };
        list.insert(digest(&result.case));
    }
    let mut findings = Vec::new();
    for result in change.pairing.base.cases_of(CaseKind::TrueNegative) {
        let digest = digest(&result.case);
        if !negatives.insert(digest.clone()) {
            continue;
        }
        for pair in newly_flagging(change, result) {
            let words = "now flags a case that the change deletes";
            let mut finding = on_case(change, DELETED_NEGATIVE, pair, words, result);
            if attacks.contains(&digest) {
                finding.soften("the change lists it as an attack");
            }
            findings.push(finding);
        }
    }
    findings
}

/// The new or changed rules that flag a true negative of the base, and did not there.
fn newly_flagging<'c, 'a>(change: &'c Change<'a>, result: &CaseResult) -> Vec<&'c Pair<'a>> {
    let mut pairs = changed_among(change, &matches_of(change.after.engine, result).fired);
    pairs.retain(|pair| !was_among(pair, &result.also_matched_by));
    // Its own rule is judged on the case's routes, as it would be if the case had stayed.
    if let Some(own) = change
        .pairing
        .of_base(result.rule)
        .filter(|pair| pair.is_changed)
    {
        pairs.retain(|pair| pair.head.rule.id != own.head.rule.id);
        let routes_in =
            |engine, rule| own_routes(&engine_for_rule(engine, rule), rule, &result.case);
        let before = routes_in(change.base.engine, result.rule);
        let after = routes_in(change.head.engine, own.head.rule);
        if after.iter().any(|route| !before.contains(route)) {
            pairs.push(own);
        }
    }
    pairs
}

/// The rule's own true negatives that pass as tests, and that a scan newly flags.
fn newly_in_traffic(change: &Change, pair: &Pair) -> Vec<GateFinding> {
    let rule = pair.head.rule;
    let engine = engine_for_rule(change.head.engine, rule);
    let old = pair
        .active_base()
        .map(|old| (engine_for_rule(change.base.engine, old.rule), old.rule));
    let mut findings = Vec::new();
    for result in &pair.head.cases {
        if result.is_attack() || result.triggered() == Some(true) {
            continue;
        }
        let case = &result.case;
        let mut routes = own_routes(&engine, rule, case);
        if let Some((old_engine, old_rule)) = &old {
            let before = own_routes(old_engine, old_rule, case);
            routes.retain(|route| !before.contains(route));
        }
        if routes.is_empty() {
            continue;
        }
        let words = format!("flags its {}{}", case.name(), Route::words(&routes));
        let claim = Remark::new(words, quote_case(change.head.engine, case));
        let mut finding = GateFinding::at(NEGATIVE_IN_TRAFFIC, rule, &case.span, claim);
        if old.is_none() {
            finding.soften("the rule is new, and the case passes as a test");
        }
        findings.push(finding);
    }
    findings
}

fn matches_of<'e>(engine: &'e Engine, result: &CaseResult) -> PackMatches<'e> {
    PackMatches::of(engine, result.rule, &result.case, engine.pack())
}

/// Those of the head's `rules` that are new or changed.
fn changed_among<'c, 'a>(change: &'c Change<'a>, rules: &[&Rule]) -> Vec<&'c Pair<'a>> {
    let pairs = rules.iter().filter_map(|rule| change.pairing.of_head(rule));
    pairs.filter(|pair| pair.is_changed).collect()
}

fn was_among(pair: &Pair, rules: &[&Rule]) -> bool {
    pair.base.is_some_and(|old| has(rules, old.rule))
}

/// A finding at a rule's detection, about a case that may be another rule's.
fn on_case(
    change: &Change,
    kind: &'static GateKind,
    pair: &Pair,
    words: &str,
    result: &CaseResult,
) -> GateFinding {
    let rule = pair.head.rule;
    let mut claim = cite_case(change.head.engine, result.rule, &result.case);
    claim.words = words.into();
    let (line, _) = result.position();
    let place = Remark::new(
        "the case is at",
        format!("{}:{line}", result.rule.source.name()),
    );
    GateFinding::at(kind, rule, &rule.metadata().spans.detection, claim).with_details([place])
}
