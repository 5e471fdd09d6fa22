//! Attacks that only another rule happened to catch, and that it catches no longer.

use std::collections::{BTreeMap, HashSet};

use atrx_engine::{Engine, Rule};
use atrx_source::words;
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, MAX_EXAMPLES, Remark, cite_case};
use super::kind::{GateKind, GateWeight, Needs};
use crate::CaseResult;
use crate::digest::digest;
use crate::protection::{Catches, Route};
use crate::run::MAX_CATCHERS;

pub(super) const LOST_COVER: &GateKind = &GateKind {
    code: "lost-cover",
    title: "Cover that went with a changed rule",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a changed rule no longer catches other rules' attacks, and nothing else does",
    explanation: "\
These attacks get past their own rules, as a test or in some kind of message, and this rule \
caught them without being meant to. A rule that matches less noise loses such cover too.

If one of these attacks matters, widen the rule that lists it.",
};

/// An attack of another rule that a changed rule caught, and that nothing catches now.
struct Uncovered<'a> {
    changed: &'a Rule,
    attack: &'a CaseResult<'a>,
    routes: Vec<Route>,
}

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    if change.before.engine.pack().rules().is_empty() {
        return Vec::new();
    }
    let before = change.before.engine.with_max_findings(MAX_CATCHERS);
    let attacks: Vec<_> = change.pairing.base.attacks().collect();
    let all: Vec<_> = attacks
        .par_iter()
        .flat_map_iter(|attack| uncovered(change, &before, attack))
        .collect();

    let mut by_rule: BTreeMap<&str, Vec<Uncovered>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for lost in all {
        if seen.insert((&lost.changed.id, digest(&lost.attack.case))) {
            by_rule.entry(&lost.changed.id).or_default().push(lost);
        }
    }
    by_rule
        .into_values()
        .map(|lost| finding(change, lost))
        .collect()
}

fn uncovered<'a>(
    change: &Change<'a>,
    before: &Engine,
    attack: &'a CaseResult<'a>,
) -> Vec<Uncovered<'a>> {
    let caught = Catches::of(before, attack.rule, &attack.case, change.base.engine.pack());
    let mut cover: Vec<_> = caught.iter().collect();
    cover.retain(|(_, rule)| rule.id != attack.rule.id && change.pairing.is_touched(rule));
    if cover.is_empty() {
        return Vec::new();
    }
    let now = change.catchers.some(attack);
    let mut by_rule = BTreeMap::new();
    for (route, changed) in cover {
        if now.on(route).next().is_none() {
            let lost = by_rule.entry(&changed.id).or_insert(Uncovered {
                changed,
                attack,
                routes: Vec::new(),
            });
            lost.routes.push(route);
        }
    }
    by_rule.into_values().collect()
}

fn finding<'a>(change: &Change<'a>, mut lost: Vec<Uncovered<'a>>) -> GateFinding {
    // An attack that nothing catches even as a test is the best example.
    lost.sort_by_key(|lost| lost.routes[0]);
    let rule = change.pairing.latest(lost[0].changed);
    let attacks = words::count(lost.len(), "attack");
    let claim = Remark::words(format!("no longer covers {attacks} of other rules"));
    let mut finding = GateFinding::at(LOST_COVER, rule, &rule.metadata().spans.detection, claim);
    for Uncovered { attack, routes, .. } in lost.iter().take(MAX_EXAMPLES) {
        let mut example = cite_case(change.head.engine, attack.rule, &attack.case);
        example.words = Route::words(routes).trim_start().into();
        finding.details.push(example);
    }
    finding
}
