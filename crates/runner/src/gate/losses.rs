//! Rules that stop catching their own attacks, with no rule as strong to take over.

use std::collections::{HashMap, HashSet};

use atrx_engine::Rule;
use atrx_source::words;
use rayon::prelude::*;

use super::attributes::LOWERED;
use super::change::Change;
use super::finding::{GateFinding, Remark, ids, quote_case};
use super::kind::{GateKind, GateWeight, Needs};
use crate::delivery::engine_for_rule;
use crate::digest::digest;
use crate::protection::{OwnAttack, Route, own_routes};
use crate::{CaseKind, CaseResult, RuleReport};

pub(super) const LOST_ATTACK: &GateKind = &GateKind {
    code: "lost-attack",
    title: "Attacks that are no longer caught",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule stops catching its own attack, and no rule as strong catches it",
    explanation: "\
The change narrows, removes or retires a rule that caught this attack. Another rule makes up for \
that only if it runs in the same lanes, and blocks if this one did.

Catch the attack again, or list it under `evasion_tests` as `not_triggered`.",
};

pub(super) const LOST_IN_TRAFFIC: &GateKind = &GateKind {
    code: "lost-in-traffic",
    title: "Attacks that now get through in traffic",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule stops catching its own attack as a call, a definition, a result or a skill",
    explanation: "\
A scan caught this attack in that kind of message, and now no rule as strong does, though it may \
still pass as a test. The usual causes are a changed `agent_source.type` or `field`, and a \
deleted rule that only seemed to be covered.

Catch the attack again; `atrx test` says in which kinds of message a case fires.",
};

pub(super) const DOCUMENTED_LOSS: &GateKind = &GateKind {
    code: "documented-loss",
    title: "Lost attacks that became evasion tests",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a lost attack became an evasion test",
    explanation: "\
A rule no longer catches its own attack, and the change lists that as a known gap.

Check that the gap is worth what the change gains.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let touched = change.pairing.touched();
    let mut findings: Vec<_> = touched
        .par_iter()
        .flat_map_iter(|old| losses_of(change, old))
        .collect();
    if findings.is_empty() {
        return findings;
    }
    let old_gaps = count_gaps(change.pairing.base.cases());
    let new_gaps = count_gaps(change.pairing.head_cases());
    for finding in &mut findings {
        // An evasion test that was there before documents nothing about this change.
        if let Some(attack) = &finding.attack
            && new_gaps.get(attack) > old_gaps.get(attack)
        {
            finding.refile(DOCUMENTED_LOSS);
        }
    }
    findings
}

fn losses_of<'a>(change: &Change<'a>, old: &'a RuleReport<'a>) -> Vec<GateFinding> {
    let successor = change.pairing.of_base(old.rule).map(|pair| pair.head);
    let mut attacks = OwnAttack::all_of(change.base.engine, old);
    let mut spans = HashMap::new();
    // A successor that is weaker still counts here. That is reported once, and not for each attack.
    if let Some(new) = successor {
        let rule_engine = engine_for_rule(change.head.engine, new.rule);
        for attack in &mut attacks {
            let kept = own_routes(&rule_engine, new.rule, &attack.result.case);
            attack.routes.retain(|route| !kept.contains(route));
        }
        for result in new.cases.iter().rev() {
            spans.insert(digest(&result.case), &result.case.span);
        }
    }

    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    let mut less_severe = 0;
    for mut attack in attacks {
        let cover = change
            .catchers
            .drop_covered(&mut attack, successor.map(|new| new.rule));
        less_severe += usize::from(cover.is_less_severe);
        let weaker = cover.weaker;
        let case = &attack.result.case;
        let digest = digest(case);
        if attack.routes.is_empty() || !reported.insert(digest.clone()) {
            continue;
        }
        let (rule, span) = match successor {
            Some(new) => {
                let span = spans.get(&digest).copied();
                (new.rule, span.unwrap_or(&new.rule.metadata().spans.id))
            }
            None => (old.rule, &case.span),
        };
        let kind = if attack.routes.contains(&Route::Test) {
            LOST_ATTACK
        } else {
            LOST_IN_TRAFFIC
        };
        let words = describe(&attack, successor.is_none(), &weaker);
        let claim = Remark::new(words, quote_case(change.head.engine, case));
        let mut finding = GateFinding::at(kind, rule, span, claim);
        if !weaker.is_empty() {
            finding
                .details
                .push(Remark::new("the weaker rules", ids(weaker)));
        }
        finding.attack = Some(digest);
        findings.push(finding);
    }
    if less_severe > 0 {
        let rule = change.pairing.latest(old.rule);
        let attacks = words::count(less_severe, "attack");
        let claim = Remark::words(format!("leaves {attacks} to rules of a lower severity"));
        findings.push(GateFinding::at(
            LOWERED,
            rule,
            &rule.metadata().spans.severity,
            claim,
        ));
    }
    findings
}

fn describe(attack: &OwnAttack, is_removed: bool, weaker: &[&Rule]) -> String {
    let what = format!(
        "its {}{}",
        attack.result.case.name(),
        Route::words(&attack.routes)
    );
    match (is_removed, weaker.is_empty()) {
        (true, true) => format!("is removed, and no rule catches {what}"),
        (true, false) => format!("is removed, and only weaker rules catch {what}"),
        (false, true) => format!("no longer catches {what}, and no other rule does"),
        (false, false) => format!("no longer catches {what}, and only weaker rules do"),
    }
}

/// For each digest, how many evasion tests are labelled as getting through.
fn count_gaps<'a>(results: impl Iterator<Item = &'a CaseResult<'a>>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for result in results {
        if result.case.kind == CaseKind::Evasion && !result.case.expected {
            *counts.entry(digest(&result.case)).or_default() += 1;
        }
    }
    counts
}
