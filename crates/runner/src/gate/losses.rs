//! Whether a lost attack is a regression, or is documented or waived.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Engine, Source};

use super::attacks::Loss;
use super::finding::{ids, quote_case};
use super::identity::digest;
use super::pairing::Pairing;
use super::{GateFinding, GateKind};
use crate::{CaseKind, CaseResult};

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
pub(super) fn judge(
    engine: &Engine,
    pairing: &Pairing,
    losses: &[Loss],
    waivers: &[Waiver],
    unloadable: &HashSet<&str>,
) -> Vec<GateFinding> {
    if losses.is_empty() {
        return waivers.iter().map(Waiver::unused).collect();
    }
    let head_cases = || pairing.pairs.iter().flat_map(|pair| &pair.head.cases);
    let (old_gaps, new_gaps) = (gaps(pairing.base.cases()), gaps(head_cases()));
    let mut places = HashMap::new();
    for result in head_cases() {
        places.entry((result.rule.id.as_str(), digest(&result.case))).or_insert(&result.case.span);
    }
    let mut by_name = HashMap::<_, Vec<usize>>::new();
    for (index, waiver) in waivers.iter().enumerate() {
        by_name.entry((waiver.attack.as_deref(), waiver.rule.as_deref())).or_default().push(index);
    }

    let (mut findings, mut reported, mut used) = (Vec::new(), HashSet::new(), vec![false; waivers.len()]);
    for loss @ Loss { attack, digest, deliveries, catchers } in losses {
        let rules = catchers.iter().chain([&attack.rule]).map(|rule| Some(rule.id.as_str()));
        let names =
            rules.flat_map(|rule| [(None, rule), (Some(&**digest), rule)]).chain([(Some(&**digest), None)]);
        let covering = names.filter_map(|name| by_name.get(&name)).flatten();
        let waiver = covering.inspect(|&&index| used[index] = true).max().map(|&index| &waivers[index]);
        // An evasion test that was there before documents nothing about this change.
        let (kind, advice) = if new_gaps.get(digest) > old_gaps.get(digest) {
            (GateKind::DocumentedLoss, "it is now an evasion test".to_owned())
        } else if let Some(waiver) = waiver {
            (GateKind::WaivedLoss, format!("waived: {}", waiver.reason))
        } else if catchers
            .iter()
            .any(|rule| unloadable.contains(&*rule.id) && pairing.of_base(rule).is_none())
        {
            continue;
        } else {
            let waive =
                format!("add `[[gate.waivers]]` to atrx.toml, with `attack = \"{digest}\"` and a `reason`");
            let is_gap = attack.case.kind == CaseKind::Evasion && !attack.case.expected;
            let document = if is_gap || !deliveries.is_empty() {
                ""
            } else {
                ", or move it to `evasion_tests` as `not_triggered`"
            };
            let kind = if deliveries.is_empty() { GateKind::LostAttack } else { GateKind::LostInTraffic };
            (kind, format!("catch it again{document}\nor {waive}"))
        };
        if reported.insert((kind.as_str(), digest)) {
            findings.push(describe(engine, pairing, &places, loss, kind, &advice));
        }
    }
    findings.extend(waivers.iter().zip(used).filter(|(_, used)| !used).map(|(waiver, _)| waiver.unused()));
    findings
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
/// `places` has the span of each case of the head, by its rule's id and its digest.
fn describe(
    engine: &Engine,
    pairing: &Pairing,
    places: &HashMap<(&str, String), &Range<usize>>,
    Loss { attack, digest, deliveries, catchers }: &Loss,
    kind: GateKind,
    advice: &str,
) -> GateFinding {
    let (rule, span, place) = match pairing.of_base(attack.rule).map(|pair| pair.head.rule) {
        Some(now) => {
            (now, places.get(&(&now.id, digest.clone())).map_or(&now.metadata().spans.id, |span| span), "")
        }
        None => (attack.rule, &attack.case.span, "its rule is gone, so this is its place in the base\n"),
    };
    let ways =
        Vec::from_iter(deliveries.iter().map(|delivery| format!(" in a {}", delivery.as_str()))).join(" or");
    let message = format!("{}: no rule catches {}{ways} any more", rule.id, quote_case(engine, &attack.case));
    let (case, catchers) = (attack.case.name(), ids(catchers.iter().copied()));
    let help = format!("{place}in the base it is {case}, caught by {catchers}\n{advice}");
    GateFinding { attack: Some(digest.clone()), ..GateFinding::at(kind, rule, span, message, help) }
}
