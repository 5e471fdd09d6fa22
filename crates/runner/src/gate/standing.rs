//! Changes that no case shows, and that people who run the pack will feel.

use atrx_engine::Rule;

use super::pairing::Pairing;
use super::{GateFinding, GateKind};

pub(super) fn check(pairing: &Pairing) -> Vec<GateFinding> {
    let changed = pairing.pairs.iter().filter(|pair| pair.is_changed);
    changed.filter_map(|pair| Some(notes(pair.base?.rule, pair.head.rule))).flatten().collect()
}

fn notes(old: &Rule, new: &Rule) -> Vec<GateFinding> {
    let (id, spans, mut notes) = (&new.id, &new.metadata().spans, Vec::new());
    let mut note =
        |kind, span, message, help: &str| notes.push(GateFinding::at(kind, new, span, message, help.into()));
    if new.severity < old.severity {
        let message = format!("the severity of {id} is lowered from {} to {}", old.severity, new.severity);
        note(
            GateKind::Lowered,
            &spans.severity,
            message,
            "a scan with --severity or --fail-on may now pass over it",
        );
    }
    if new.maturity_rank() < old.maturity_rank() {
        let message = format!("the maturity of {id} is lowered from {} to {}", old.maturity, new.maturity);
        note(
            GateKind::Lowered,
            &spans.maturity,
            message,
            "it may have left the `enforce` or the `alert` lane",
        );
    }
    if *id != old.id {
        let help = "baselines, waivers and filters that name the old id no longer apply";
        note(GateKind::IdChanged, &spans.id, format!("{} is now {id}", old.id), help);
    }
    if let (None, Some(reason)) = (old.unevaluable(), new.unevaluable()) {
        let message = format!("{id} became unevaluable: {reason}");
        note(
            GateKind::BecameUnevaluable,
            &spans.detection,
            message,
            "it no longer fires in atrx, and its cases are skipped",
        );
    }
    notes
}
