//! Rules that don't load: which are new, and which were broken before.

use super::change::Change;
use super::finding::GateFinding;
use super::kind::{GateKind, GateWeight, Needs};

pub(super) const LOAD_ERROR: &GateKind = &GateKind {
    code: "load-error",
    title: "Rules that newly fail to load",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule newly fails to load",
    explanation: "\
The rule was not broken in the base, and now doesn't run at all.

`atrx validate` on its file gives each cause.",
};

pub(super) const STILL_BROKEN: &GateKind = &GateKind {
    code: "still-broken",
    title: "Rules that already failed to load",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a rule still fails to load",
    explanation: "\
It didn't load in the base either, so the gate only notes it, and checks nothing else about it.

`atrx validate` on its file gives each cause.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let mut findings = Vec::new();
    for file in &change.unloaded.newly_broken {
        for error in file.errors {
            findings.push(GateFinding::of_diagnostic(
                LOAD_ERROR,
                file.id(),
                error.clone(),
            ));
        }
    }
    for file in &change.unloaded.still_broken {
        let mut error = file.errors[0].clone();
        error.message = format!("not checked, as in the base: {}", error.message);
        findings.push(GateFinding::of_diagnostic(STILL_BROKEN, file.id(), error));
    }
    findings
}
