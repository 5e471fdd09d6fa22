//! What a change makes better.

use std::collections::{BTreeMap, HashMap, HashSet};

use atrx_engine::Rule;

use super::cases::failures;
use super::change::{Change, Touched};
use crate::digest::digest;
use crate::matches::PackMatches;
use crate::run::MAX_CATCHERS;
use crate::{CaseKind, CaseResult, Measurement, RuleReport};

/// A figure in the base and in the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    /// Its value in the base.
    pub before: usize,
    /// Its value in the head.
    pub after: usize,
}

/// A figure that the change improves.
#[derive(Clone, Debug)]
pub struct Gain {
    /// What is counted, such as `false positives`.
    pub name: &'static str,
    /// Where rules have shares, it is the sum over those that the change touches.
    pub total: Figure,
    /// Each rule's share that differs, by the rule's id.
    pub by_rule: Vec<(String, Figure)>,
}

/// Only a better total is a gain, so noise that moves from one rule to another is none.
pub(super) fn list(change: &Change) -> Vec<Gain> {
    let flagged = |record: &Measurement| record.flagged.len();
    let unearned = |record: &Measurement| record.unearned.len();
    let broken_files = Figure {
        before: change.unloaded.broken_before,
        after: change.unloaded.newly_broken.len() + change.unloaded.still_broken.len(),
    };
    let mut gains = vec![
        on_corpus(change, "false positives", flagged),
        on_corpus(change, "unearned actions", unearned),
        flagged_negatives(change),
        failing_cases(change),
        Gain::of_pack("files that don't load", broken_files),
    ];
    gains.retain(|gain| gain.total.after < gain.total.before);

    for gain in [
        caught_attacks(change),
        Gain::of_pack("sessions found", sessions_found(change)),
    ] {
        if gain.total.after > gain.total.before {
            gains.push(gain);
        }
    }
    gains
}

pub(super) fn sessions_found(change: &Change) -> Figure {
    Figure {
        before: change.before.sessions.count(),
        after: change.after.sessions.count(),
    }
}

impl Gain {
    fn of_pack(name: &'static str, total: Figure) -> Self {
        Self {
            name,
            total,
            by_rule: Vec::new(),
        }
    }

    fn of_rules(name: &'static str, shares: BTreeMap<&str, Figure>) -> Self {
        let mut gain = Self::of_pack(name, Figure::default());
        for (id, share) in shares {
            gain.total.before += share.before;
            gain.total.after += share.after;
            if share.before != share.after {
                gain.by_rule.push((id.to_owned(), share));
            }
        }
        gain
    }

    /// Counts something for each touched rule of the base, and each new or changed one of the head.
    fn of_touched(
        name: &'static str,
        change: &Change,
        before: impl Fn(&Rule) -> usize,
        after: impl Fn(&Rule) -> usize,
    ) -> Self {
        let mut shares: BTreeMap<&str, Figure> = BTreeMap::new();
        for old in change.pairing.touched() {
            let id = &change.pairing.latest(old.rule).id;
            shares.entry(id).or_default().before = before(old.rule);
        }
        for pair in change.pairing.changed() {
            shares.entry(&pair.head.rule.id).or_default().after = after(pair.head.rule);
        }
        Self::of_rules(name, shares)
    }
}

fn on_corpus(change: &Change, name: &'static str, count: impl Fn(&Measurement) -> usize) -> Gain {
    let count_in = |side: &Touched, rule: &Rule| match side.measurement(rule) {
        Some(record) if rule.is_active() => count(record),
        _ => 0,
    };
    Gain::of_touched(
        name,
        change,
        |rule| count_in(&change.before, rule),
        |rule| count_in(&change.after, rule),
    )
}

/// To delete a case fixes nothing, so only those that both sides have are counted.
fn flagged_negatives(change: &Change) -> Gain {
    fn count<'a>(
        negatives: &HashMap<String, &'a CaseResult<'a>>,
        others: &HashMap<String, &CaseResult>,
    ) -> HashMap<&'a str, usize> {
        let mut counts = HashMap::new();
        for (digest, result) in negatives {
            if !others.contains_key(digest) {
                continue;
            }
            for rule in &result.also_matched_by {
                *counts.entry(rule.id.as_str()).or_default() += 1;
            }
        }
        counts
    }
    let old = negatives_by_digest(change.pairing.base.cases());
    let new = negatives_by_digest(change.pairing.head_cases());
    let [before, after] = [count(&old, &new), count(&new, &old)];
    Gain::of_touched(
        "other rules' true negatives flagged",
        change,
        |rule| before.get(rule.id.as_str()).copied().unwrap_or(0),
        |rule| after.get(rule.id.as_str()).copied().unwrap_or(0),
    )
}

fn negatives_by_digest<'a>(
    results: impl Iterator<Item = &'a CaseResult<'a>>,
) -> HashMap<String, &'a CaseResult<'a>> {
    let negatives = results.filter(|result| result.case.kind == CaseKind::TrueNegative);
    negatives
        .map(|result| (digest(&result.case), result))
        .collect()
}

/// Here too, a case that was deleted is not counted.
fn failing_cases(change: &Change) -> Gain {
    let mut shares = BTreeMap::new();
    for pair in &change.pairing.pairs {
        if !pair.is_changed && !pair.is_edited() {
            continue;
        }
        let listed = digests(pair.head);
        let mut old = pair.base.map(failures).unwrap_or_default();
        old.retain(|result| listed.contains(&digest(&result.case)));
        let share = Figure {
            before: old.len(),
            after: failures(pair.head).len(),
        };
        shares.insert(pair.head.rule.id.as_str(), share);
    }
    Gain::of_rules("failing cases", shares)
}

fn digests(report: &RuleReport) -> HashSet<String> {
    report
        .cases
        .iter()
        .map(|result| digest(&result.case))
        .collect()
}

/// Of the attacks that new and changed rules now list, how many any rule catches.
fn caught_attacks(change: &Change) -> Gain {
    let base = change.base.engine.with_max_findings(MAX_CATCHERS);
    let mut shares: BTreeMap<&str, Figure> = BTreeMap::new();
    for pair in change.pairing.changed() {
        let share = shares.entry(&pair.head.rule.id).or_default();
        for attack in pair.head.cases.iter().filter(|result| result.is_attack()) {
            let before = PackMatches::of(&base, attack.rule, &attack.case, base.pack());
            share.before += usize::from(!before.fired.is_empty());
            share.after += usize::from(!attack.catchers().is_empty());
        }
    }
    Gain::of_rules("attacks caught", shares)
}
