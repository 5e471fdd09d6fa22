//! New lint errors and warnings, and cases that newly can't be read.

use std::collections::HashSet;

use atrx_engine::{Diagnostic, Level, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::GateFinding;
use super::kind::{GateKind, GateWeight, Needs};
use super::pair_off::{pair_off, words_key};
use super::pairing::Pair;
use crate::lint::is_exponential;
use crate::{LintLevels, lint_rule};

pub(super) const LINT_ERROR: &GateKind = &GateKind {
    code: "lint-error",
    title: "New lint errors",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a change adds a lint error",
    explanation: "\
A new or edited rule has an error, at the levels in `[lints]`, that the base did not have.

Fix it, or allow its code in `atrx.toml`.",
};

pub(super) const LINT_WARNING: &GateKind = &GateKind {
    code: "lint-warning",
    title: "New lint warnings",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a change adds a lint warning",
    explanation: "\
A new or edited rule has a warning that the base did not have. It is a regression if it says \
that a pattern takes exponential time, since one message could then stall other engines.

`atrx validate --explain CODE` says how to fix it.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let pairs = change.pairing.pairs.par_iter();
    pairs
        .filter(|pair| pair.is_edited())
        .flat_map_iter(|pair| new_lints(pair, change.options.levels))
        .collect()
}

fn new_lints(pair: &Pair, levels: &LintLevels) -> Vec<GateFinding> {
    let rule = pair.head.rule;
    let mut new = lints(rule, levels);
    if new.is_empty() {
        return Vec::new();
    }
    if let Some(base) = pair.base {
        let mut old = lints(base.rule, levels);
        // An old lint may have moved, or have had its text or its wording changed by an edit
        // nearby.
        pair_off(&mut old, &mut new, |lint| {
            Some((lint.code, lint.level, wording(lint), marked_text(lint)))
        });
        pair_off(&mut old, &mut new, |lint| {
            Some((lint.code, lint.level, wording(lint)))
        });
        pair_off(&mut old, &mut new, |lint| {
            Some((
                lint.code,
                lint.level,
                is_exponential(lint),
                marked_text(lint),
            ))
        });
    }
    new.into_iter().map(|lint| finding(rule, lint)).collect()
}

fn finding(rule: &Rule, lint: Diagnostic) -> GateFinding {
    if lint.level == Level::Error {
        return GateFinding::of_diagnostic(LINT_ERROR, Some(&rule.id), lint);
    }
    let is_grave = is_exponential(&lint);
    let mut finding = GateFinding::of_diagnostic(LINT_WARNING, Some(&rule.id), lint);
    if is_grave {
        finding.weight = GateWeight::Regression;
    }
    finding
}

/// The rule's distinct lints, at the chosen levels.
fn lints(rule: &Rule, levels: &LintLevels) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut lints = levels.apply(lint_rule(rule));
    lints.retain(|lint| seen.insert((lint.code, lint.span.clone(), lint.message.clone())));
    lints
}

/// The message without the numbers of cases, conditions and lines.
fn wording(lint: &Diagnostic) -> String {
    lint.message.replace(|c: char| c.is_ascii_digit(), "")
}

fn marked_text(lint: &Diagnostic) -> Vec<String> {
    let text = lint.source.text().get(lint.span.clone());
    words_key(text.unwrap_or_default())
}
