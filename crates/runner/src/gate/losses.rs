//! Whether a lost attack is a regression, or is documented or waived.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use atrx_engine::{Case, Diagnostic, Rule};

use super::attacks::{self, Loss};
use super::change::{Change, Waiver};
use super::finding::{GateFinding, GateKind, GateWeight, ids, quote_case};
use super::loading;
use crate::digest::digest;
use crate::{CaseKind, CaseResult};

pub(super) const LOST_ATTACK: &GateKind = &GateKind {
    code: "lost-attack",
    title: "Attacks that are no longer caught",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "an attack of the base is no longer caught by any rule",
    explanation: "\
The change narrows or removes the last rule that caught this attack.

Restore the detection, move the attack to `evasion_tests` as `not_triggered`, or waive it with \
a reason in `atrx.toml`.",
};

pub(super) const LOST_IN_TRAFFIC: &GateKind = &GateKind {
    code: "lost-in-traffic",
    title: "Attacks that now get through in traffic",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "an attack of the base now gets through as a call, a definition or a result",
    explanation: "\
A scan caught this attack in that kind of message, and no longer does, though some rule \
may still pass it as a test.
The usual causes are a changed `agent_source.type` or `field`, and a deleted rule that \
only seemed to be covered.

Restore the detection, or waive it with a reason in `atrx.toml`.",
};

pub(super) const DOCUMENTED_LOSS: &GateKind = &GateKind {
    code: "documented-loss",
    title: "Lost attacks that became evasion tests",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a lost attack became an evasion test",
    explanation: "\
No rule catches this attack any more, and the change lists it as a known gap. The gate \
only notes this, so that a
reviewer sees it.",
};

pub(super) const WAIVED_LOSS: &GateKind = &GateKind {
    code: "waived-loss",
    title: "Lost attacks with a waiver",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a lost attack has a waiver",
    explanation: "\
No rule catches this attack any more, and `atrx.toml` waives it with a reason. The gate \
only notes this, so that a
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

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let pairing = &change.pairing;
    let losses = attacks::lost(
        pairing,
        change.base.engine,
        change.head.engine,
        change.waivers,
    );
    let mut waivers = Waivers::new(change.waivers);
    if losses.is_empty() {
        return waivers.unused();
    }

    let broken_files = loading::check(change).into_iter();
    let unloadable: HashSet<_> = broken_files.filter_map(|finding| finding.rule).collect();
    let is_unloadable =
        |rule: &Rule| unloadable.contains(&rule.id) && pairing.of_base(rule).is_none();
    let old_gaps = count_gaps(pairing.base.cases());
    let new_gaps = count_gaps(pairing.head_cases());
    let spans = case_spans(pairing.head_cases());

    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    for loss in &losses {
        let waiver = waivers.claim(loss);
        // An evasion test that was there before documents nothing about this change.
        let is_documented = new_gaps.get(&loss.digest) > old_gaps.get(&loss.digest);
        let (kind, advice) = if is_documented {
            (DOCUMENTED_LOSS, "it is now an evasion test".to_owned())
        } else if let Some(waiver) = waiver {
            (WAIVED_LOSS, format!("waived: {}", waiver.reason))
        } else if loss.catchers.iter().any(|rule| is_unloadable(rule)) {
            // The error of a rule that doesn't load says more than the attacks that went with it.
            continue;
        } else if loss.deliveries.is_empty() {
            (LOST_ATTACK, advice_on_regression(loss))
        } else {
            (LOST_IN_TRAFFIC, advice_on_regression(loss))
        };
        if reported.insert((kind.code, &loss.digest)) {
            findings.push(describe(change, &spans, loss, kind, &advice));
        }
    }
    findings.extend(waivers.unused());
    findings
}

/// The attack and the rule that a waiver names.
type WaiverKey<'w> = (Option<&'w str>, Option<&'w str>);

/// The waivers, with which of them have covered a loss so far.
struct Waivers<'w> {
    all: &'w [Waiver],
    indices_by_key: HashMap<WaiverKey<'w>, Vec<usize>>,
    is_used: Vec<bool>,
}

impl<'w> Waivers<'w> {
    fn new(all: &'w [Waiver]) -> Self {
        let mut indices_by_key: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, waiver) in all.iter().enumerate() {
            let key = (waiver.attack.as_deref(), waiver.rule.as_deref());
            indices_by_key.entry(key).or_default().push(index);
        }
        Self {
            all,
            indices_by_key,
            is_used: vec![false; all.len()],
        }
    }

    /// Marks every waiver that covers `loss` as used, and returns the last of them.
    fn claim(&mut self, loss: &'w Loss) -> Option<&'w Waiver> {
        let attack = Some(loss.digest.as_str());
        let mut keys = vec![(attack, None)];
        for rule in loss.catchers.iter().chain([&loss.attack.rule]) {
            let rule = Some(rule.id.as_str());
            keys.push((None, rule));
            keys.push((attack, rule));
        }
        let mut last = None;
        for key in keys {
            let Some(indices) = self.indices_by_key.get(&key) else {
                continue;
            };
            for &index in indices {
                self.is_used[index] = true;
                last = last.max(Some(index));
            }
        }
        last.map(|index| &self.all[index])
    }

    /// A note for each waiver that has covered no loss.
    fn unused(&self) -> Vec<GateFinding> {
        let mut findings = Vec::new();
        for (waiver, is_used) in self.all.iter().zip(&self.is_used) {
            if !is_used {
                findings.push(unused_waiver(waiver));
            }
        }
        findings
    }
}

fn unused_waiver(waiver: &Waiver) -> GateFinding {
    let mut names = Vec::new();
    names.extend(waiver.attack.as_deref());
    names.extend(waiver.rule.as_deref());
    let message = format!(
        "the waiver for {} matches no lost attack",
        names.join(" of ")
    );
    let span = waiver.span.clone();
    let warning = Diagnostic::warning(UNUSED_WAIVER.code, &waiver.source, span, message)
        .with_help("remove it once its change is merged, so that it can't hide a later loss");
    GateFinding::new(UNUSED_WAIVER, waiver.rule.as_deref(), warning)
}

/// Whether the case is an evasion test that is labelled as getting through.
fn is_known_gap(case: &Case) -> bool {
    case.kind == CaseKind::Evasion && !case.expected
}

/// How many known gaps there are with each digest.
fn count_gaps<'a>(results: impl Iterator<Item = &'a CaseResult<'a>>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for result in results {
        if is_known_gap(&result.case) {
            *counts.entry(digest(&result.case)).or_default() += 1;
        }
    }
    counts
}

/// The span of each case, by its rule's id and its digest.
type CaseSpans<'a> = HashMap<(&'a str, String), &'a Range<usize>>;

fn case_spans<'a>(results: impl Iterator<Item = &'a CaseResult<'a>>) -> CaseSpans<'a> {
    let mut spans = HashMap::new();
    for result in results {
        let key = (result.rule.id.as_str(), digest(&result.case));
        spans.entry(key).or_insert(&result.case.span);
    }
    spans
}

fn advice_on_regression(loss: &Loss) -> String {
    let mut advice = String::from("catch it again");
    if loss.deliveries.is_empty() && !is_known_gap(&loss.attack.case) {
        advice += ", or move it to `evasion_tests` as `not_triggered`";
    }
    advice += &format!(
        "\nor add `[[gate.waivers]]` to atrx.toml, with `attack = \"{}\"` and a `reason`",
        loss.digest
    );
    advice
}

/// Points into the head wherever the rule is still there, since that is the file under review.
fn describe(
    change: &Change<'_>,
    head_spans: &CaseSpans,
    loss: &Loss,
    kind: &'static GateKind,
    advice: &str,
) -> GateFinding {
    let attack = loss.attack;
    let mut help = String::new();
    let rule;
    let span;
    if let Some(pair) = change.pairing.of_base(attack.rule) {
        rule = pair.head.rule;
        span = match head_spans.get(&(rule.id.as_str(), loss.digest.clone())) {
            Some(&span) => span,
            None => &rule.metadata().spans.id,
        };
    } else {
        rule = attack.rule;
        span = &attack.case.span;
        help += "its rule is gone, so this is its place in the base\n";
    }

    let text = quote_case(change.head.engine, &attack.case);
    let places: Vec<_> = loss
        .deliveries
        .iter()
        .map(|delivery| format!(" in a {}", delivery.as_str()))
        .collect();
    let places = places.join(" or");
    let message = format!("{}: no rule catches {text}{places} any more", rule.id);

    let case = attack.case.name();
    let catchers = ids(loss.catchers.iter().copied());
    help += &format!("in the base it is {case}, caught by {catchers}\n{advice}");
    let mut finding = GateFinding::at(kind, rule, span, message, help);
    finding.attack = Some(loss.digest.clone());
    finding
}
