//! Changes that no case shows, and that people who run the pack will feel.

use atrx_engine::Rule;

use super::change::Change;
use super::finding::{GateFinding, GateKind, GateWeight};

pub(super) const LOWERED: &GateKind = &GateKind {
    code: "lowered",
    title: "Lowered severities and maturities",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a rule's severity or maturity is lowered",
    explanation: "\
It catches what it did, but may drop out of a lane, or under the severity at which someone's \
scan fails. The gate only
notes this, so that a reviewer sees it.",
};

pub(super) const ID_CHANGED: &GateKind = &GateKind {
    code: "id-changed",
    title: "Changed ids",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a rule has the same detection under another id",
    explanation: "\
Baselines, waivers and filters name rules by id, and a finding's fingerprint covers it. The \
gate only notes this, since
it is how a draft gets its number.",
};

pub(super) const BECAME_UNEVALUABLE: &GateKind = &GateKind {
    code: "became-unevaluable",
    title: "Rules that became unevaluable",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a rule now uses a method or an operator that atrx can't evaluate",
    explanation: "\
It never fires in atrx, and its cases neither pass nor fail. The attacks that it alone \
caught are reported as lost.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let mut findings = Vec::new();
    for pair in &change.pairing.pairs {
        if pair.is_changed
            && let Some(base) = pair.base
        {
            findings.extend(notes(base.rule, pair.head.rule));
        }
    }
    findings
}

fn notes(old: &Rule, new: &Rule) -> Vec<GateFinding> {
    let id = &new.id;
    let spans = &new.metadata().spans;
    let mut notes = Vec::new();
    let mut note = |kind, span, message, help: &str| {
        notes.push(GateFinding::at(kind, new, span, message, help.into()));
    };
    if new.severity < old.severity {
        let message = format!(
            "the severity of {id} is lowered from {} to {}",
            old.severity, new.severity
        );
        let help = "a scan with --severity or --fail-on may now pass over it";
        note(LOWERED, &spans.severity, message, help);
    }
    if new.maturity.rank() < old.maturity.rank() {
        let message = format!(
            "the maturity of {id} is lowered from {} to {}",
            old.maturity, new.maturity
        );
        let help = "it may have left the `enforce` or the `alert` lane";
        note(LOWERED, &spans.maturity, message, help);
    }
    if *id != old.id {
        let message = format!("{} is now {id}", old.id);
        let help = "baselines, waivers and filters that name the old id no longer apply";
        note(ID_CHANGED, &spans.id, message, help);
    }
    if old.unevaluable().is_none()
        && let Some(reason) = new.unevaluable()
    {
        let message = format!("{id} became unevaluable: {reason}");
        let help = "it no longer fires in atrx, and its cases are skipped";
        note(BECAME_UNEVALUABLE, &spans.detection, message, help);
    }
    notes
}
