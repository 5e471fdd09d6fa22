//! Whether a lost attack is a regression, or is documented or waived.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use atrx_engine::{Diagnostic, Engine};

use super::attacks::{self, Loss};
use super::change::{Change, Waiver};
use super::finding::{GateFinding, GateKind, GateWeight};
use super::finding::{ids, quote_case};
use super::identity::digest;
use super::loading;
use super::pairing::Pairing;
use crate::{CaseKind, CaseResult};

pub(super) const LOST_ATTACK: &GateKind = &GateKind {
    code: "lost-attack",
    title: "Attacks that are no longer caught",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "an attack of the base is no longer caught by any rule",
    explanation: "\
The change narrows or removes the last rule that caught this attack.

Restore the detection, move the attack to `evasion_tests` as `not_triggered`, or waive it with a reason in `atrx.toml`.",
};

pub(super) const LOST_IN_TRAFFIC: &GateKind = &GateKind {
    code: "lost-in-traffic",
    title: "Attacks that now get through in traffic",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "an attack of the base now gets through as a call, a definition or a result",
    explanation: "\
A scan caught this attack in that kind of message, and no longer does, though some rule may still pass it as a test.
The usual causes are a changed `agent_source.type` or `field`, and a deleted rule that only seemed to be covered.

Restore the detection, or waive it with a reason in `atrx.toml`.",
};

pub(super) const DOCUMENTED_LOSS: &GateKind = &GateKind {
    code: "documented-loss",
    title: "Lost attacks that became evasion tests",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a lost attack became an evasion test",
    explanation: "\
No rule catches this attack any more, and the change lists it as a known gap. The gate only notes this, so that a
reviewer sees it.",
};

pub(super) const WAIVED_LOSS: &GateKind = &GateKind {
    code: "waived-loss",
    title: "Lost attacks with a waiver",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a lost attack has a waiver",
    explanation: "\
No rule catches this attack any more, and `atrx.toml` waives it with a reason. The gate only notes this, so that a
reviewer sees it.",
};

pub(super) const UNUSED_WAIVER: &GateKind = &GateKind {
    code: "unused-waiver",
    title: "Unused waivers",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a waiver matches no lost attack",
    explanation: "\
The loss that it excused is already in the base, or the waiver names the wrong attack.

Remove it from `atrx.toml`, or correct it.",
};

impl Waiver {
    fn unused(&self) -> GateFinding {
        let kind = UNUSED_WAIVER;
        let named: Vec<_> = self
            .attack
            .iter()
            .chain(&self.rule)
            .map(String::as_str)
            .collect();
        let message = format!(
            "the waiver for {} matches no lost attack",
            named.join(" of ")
        );
        let diagnostic = Diagnostic::warning(kind.code, &self.source, self.span.clone(), message)
            .with_help("remove it once its change is merged, so that it can't hide a later loss");
        GateFinding::new(kind, self.rule.as_deref(), diagnostic)
    }
}

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let Change {
        pairing,
        waivers,
        base,
        head,
        ..
    } = change;
    let engine = head.engine;
    let losses = &attacks::lost(pairing, base.engine, engine, waivers);
    // The error of a rule that doesn't load says more than the attacks that went with it.
    let unloadable: HashSet<_> = loading::check(change)
        .into_iter()
        .filter_map(|finding| finding.rule)
        .collect();
    if losses.is_empty() {
        return waivers.iter().map(Waiver::unused).collect();
    }
    let head_cases = || pairing.pairs.iter().flat_map(|pair| &pair.head.cases);
    let (old_gaps, new_gaps) = (gaps(pairing.base.cases()), gaps(head_cases()));
    let mut places = HashMap::new();
    for result in head_cases() {
        places
            .entry((result.rule.id.as_str(), digest(&result.case)))
            .or_insert(&result.case.span);
    }
    let mut by_name = HashMap::<_, Vec<usize>>::new();
    for (index, waiver) in waivers.iter().enumerate() {
        by_name
            .entry((waiver.attack.as_deref(), waiver.rule.as_deref()))
            .or_default()
            .push(index);
    }

    let (mut findings, mut reported, mut used) =
        (Vec::new(), HashSet::new(), vec![false; waivers.len()]);
    for loss @ Loss {
        attack,
        digest,
        deliveries,
        catchers,
    } in losses
    {
        let rules = catchers
            .iter()
            .chain([&attack.rule])
            .map(|rule| Some(rule.id.as_str()));
        let names = rules
            .flat_map(|rule| [(None, rule), (Some(&**digest), rule)])
            .chain([(Some(&**digest), None)]);
        let covering = names.filter_map(|name| by_name.get(&name)).flatten();
        let waiver = covering
            .inspect(|&&index| used[index] = true)
            .max()
            .map(|&index| &waivers[index]);
        // An evasion test that was there before documents nothing about this change.
        let (kind, advice) = if new_gaps.get(digest) > old_gaps.get(digest) {
            (DOCUMENTED_LOSS, "it is now an evasion test".to_owned())
        } else if let Some(waiver) = waiver {
            (WAIVED_LOSS, format!("waived: {}", waiver.reason))
        } else if catchers
            .iter()
            .any(|rule| unloadable.contains(&*rule.id) && pairing.of_base(rule).is_none())
        {
            continue;
        } else {
            let waive = format!(
                "add `[[gate.waivers]]` to atrx.toml, with `attack = \"{digest}\"` and a `reason`"
            );
            let is_gap = attack.case.kind == CaseKind::Evasion && !attack.case.expected;
            let document = if is_gap || !deliveries.is_empty() {
                ""
            } else {
                ", or move it to `evasion_tests` as `not_triggered`"
            };
            let kind = if deliveries.is_empty() {
                LOST_ATTACK
            } else {
                LOST_IN_TRAFFIC
            };
            (kind, format!("catch it again{document}\nor {waive}"))
        };
        if reported.insert((kind.code, digest)) {
            findings.push(describe(engine, pairing, &places, loss, kind, &advice));
        }
    }
    findings.extend(
        waivers
            .iter()
            .zip(used)
            .filter(|(_, used)| !used)
            .map(|(waiver, _)| waiver.unused()),
    );
    findings
}

/// How many evasion tests say of each payload that it gets through.
fn gaps<'a>(results: impl Iterator<Item = &'a CaseResult<'a>>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for result in
        results.filter(|result| result.case.kind == CaseKind::Evasion && !result.case.expected)
    {
        *counts.entry(digest(&result.case)).or_default() += 1;
    }
    counts
}

/// Points into the head wherever the rule is still there, since that is the file under review.
/// `places` has the span of each case of the head, by its rule's id and its digest.
fn describe(
    engine: &Engine,
    pairing: &Pairing,
    places: &HashMap<(&str, String), &Range<usize>>,
    Loss {
        attack,
        digest,
        deliveries,
        catchers,
    }: &Loss,
    kind: &'static GateKind,
    advice: &str,
) -> GateFinding {
    let (rule, span, place) = match pairing.of_base(attack.rule).map(|pair| pair.head.rule) {
        Some(now) => (
            now,
            places
                .get(&(&now.id, digest.clone()))
                .map_or(&now.metadata().spans.id, |span| span),
            "",
        ),
        None => (
            attack.rule,
            &attack.case.span,
            "its rule is gone, so this is its place in the base\n",
        ),
    };
    let ways = Vec::from_iter(
        deliveries
            .iter()
            .map(|delivery| format!(" in a {}", delivery.as_str())),
    )
    .join(" or");
    let message = format!(
        "{}: no rule catches {}{ways} any more",
        rule.id,
        quote_case(engine, &attack.case)
    );
    let (case, catchers) = (attack.case.name(), ids(catchers.iter().copied()));
    let help = format!("{place}in the base it is {case}, caught by {catchers}\n{advice}");
    GateFinding {
        attack: Some(digest.clone()),
        ..GateFinding::at(kind, rule, span, message, help)
    }
}
