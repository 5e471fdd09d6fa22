//! Attacks that something caught in the base, and nothing catches now.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Engine, Rule, Source};
use rayon::prelude::*;

use super::finding::{ids, quote_case};
use super::identity::digest;
use super::pairing::Pairing;
use super::{GateFinding, GateKind};
use crate::trial::Trial;
use crate::{CaseKind, CaseResult, Sample};

/// Leave to lose attacks. It covers those that fit all that it names, and none if it names nothing.
#[derive(Clone, Debug)]
pub struct Waiver {
    /// An attack's digest: see [`GateFinding::attack`].
    pub attack: Option<String>,
    /// A rule that held or caught the attack in the base.
    pub rule: Option<String>,
    /// Why the loss is accepted.
    pub reason: String,
    /// The file that it is written in.
    pub source: Arc<Source>,
    /// Its bytes there.
    pub span: Range<usize>,
}

impl Waiver {
    fn covers(&self, digest: &str, attack: &CaseResult) -> bool {
        let mut rules = catchers(attack).chain([attack.rule]);
        (self.attack.is_some() || self.rule.is_some())
            && self.attack.as_ref().is_none_or(|named| named == digest)
            && self.rule.as_ref().is_none_or(|named| rules.any(|rule| rule.id == *named))
    }

    fn unused(&self) -> GateFinding {
        let kind = GateKind::UnusedWaiver;
        let named: Vec<_> = self.attack.iter().chain(&self.rule).map(String::as_str).collect();
        let message = format!("the waiver for {} matches no lost attack", named.join(" of "));
        let diagnostic = Diagnostic::warning(kind.as_str(), &self.source, self.span.clone(), message)
            .with_help("remove it once its change is merged, so that it can't hide a later loss");
        GateFinding::new(kind, self.rule.as_deref(), diagnostic)
    }
}

/// `unloadable` are the ids of rules that don't load: their error says more than the attacks that went with them.
pub(super) fn check(
    pairing: &Pairing,
    head: &Engine,
    waivers: &[Waiver],
    unloadable: &[&str],
) -> Vec<GateFinding> {
    let attacks: Vec<_> =
        pairing.base.cases().filter(|old| old.case.kind != CaseKind::TrueNegative).collect();
    let lost: Vec<_> = attacks.into_par_iter().filter(|attack| is_lost(pairing, head, attack)).collect();
    let old_gaps = gaps(pairing.base.cases());
    let new_gaps = gaps(pairing.pairs.iter().flat_map(|pair| &pair.head.cases));

    let (mut findings, mut reported, mut used) = (Vec::new(), HashSet::new(), vec![false; waivers.len()]);
    for attack in lost {
        let digest = digest(&attack.case);
        let mut reason = None;
        for (waiver, used) in waivers.iter().zip(&mut used).filter(|(it, _)| it.covers(&digest, attack)) {
            (*used, reason) = (true, Some(&waiver.reason));
        }
        // An evasion test that was there before documents nothing about this change.
        let (kind, advice) = if new_gaps.get(&digest) > old_gaps.get(&digest) {
            (GateKind::DocumentedLoss, "it is now an evasion test".to_owned())
        } else if let Some(reason) = reason {
            (GateKind::WaivedLoss, format!("waived: {reason}"))
        } else if catchers(attack)
            .any(|rule| unloadable.contains(&&*rule.id) && pairing.of_base(rule).is_none())
        {
            continue;
        } else {
            let waive =
                format!("add `[[gate.waivers]]` to atrx.toml, with `attack = \"{digest}\"` and a `reason`");
            let is_gap = attack.case.kind == CaseKind::Evasion && !attack.case.expected;
            let document = if is_gap { "" } else { ", or move it to `evasion_tests` as `not_triggered`" };
            (GateKind::LostAttack, format!("catch it again{document}\nor {waive}"))
        };
        if reported.insert((kind.as_str(), digest.clone())) {
            findings.push(describe(pairing, attack, kind, digest, &advice));
        }
    }
    findings.extend(waivers.iter().zip(used).filter(|(_, used)| !used).map(|(waiver, _)| waiver.unused()));
    findings
}

/// The rules of the base that caught it. A draft passes its cases, but protects nobody.
fn catchers<'a>(attack: &CaseResult<'a>) -> impl Iterator<Item = &'a Rule> {
    let own = (attack.rule.is_active() && attack.triggered() == Some(true)).then_some(attack.rule);
    own.into_iter().chain(attack.also_matched_by.iter().copied())
}

fn is_lost(pairing: &Pairing, head: &Engine, attack: &CaseResult) -> bool {
    let is_untouched = |rule| pairing.of_base(rule).is_some_and(|pair| !pair.is_changed);
    if catchers(attack).next().is_none() || catchers(attack).any(is_untouched) {
        return false;
    }
    let own = pairing.of_base(attack.rule).map(|pair| pair.head.rule);
    if own.is_some_and(|own| own.is_active() && Trial::new(head, own, &attack.case).triggered() == Some(true))
    {
        return false;
    }
    // A sample has no trace and no tool name, so another rule that takes over may need the case's own event.
    let evaluations = [Sample::new(attack.case.text()).evaluate(head), head.evaluate(&attack.case.event())];
    let mut findings = evaluations.iter().flat_map(|evaluation| &evaluation.findings);
    findings.all(|finding| own.is_some_and(|own| own.id == finding.rule.id))
}

/// How many evasion tests say of each payload that it gets through.
fn gaps<'a>(results: impl Iterator<Item = &'a CaseResult<'a>>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for result in results.filter(|result| result.case.kind == CaseKind::Evasion && !result.case.expected) {
        *counts.entry(digest(&result.case)).or_default() += 1;
    }
    counts
}

/// Points into the head wherever the rule is still there, since that is the file under review.
fn describe(pairing: &Pairing, attack: &CaseResult, kind: GateKind, id: String, advice: &str) -> GateFinding {
    let (rule, span, place) = match pairing.of_base(attack.rule).map(|pair| pair.head) {
        Some(now) => {
            let kept = now.cases.iter().find(|result| digest(&result.case) == id);
            (now.rule, kept.map_or(&now.rule.metadata().spans.id, |kept| &kept.case.span), "")
        }
        None => (attack.rule, &attack.case.span, "its rule is gone, so this is its place in the base\n"),
    };
    let message = format!("{}: no rule catches {} any more", rule.id, quote_case(&attack.case));
    let help = format!(
        "{place}in the base it is {}, caught by {}\n{advice}",
        attack.case.name(),
        ids(catchers(attack))
    );
    GateFinding { attack: Some(id), ..GateFinding::at(kind, rule, span, message, help) }
}
