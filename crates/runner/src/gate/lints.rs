//! New lint errors, and cases that newly can't be read.

use std::collections::HashSet;

use atrx_engine::{Diagnostic, Level, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, GateKind, GateWeight};
use super::pair_off::{pair_off, words_key};
use super::pairing::Pair;
use crate::{LintLevels, lint_rule};

pub(super) const LINT_ERROR: &GateKind = &GateKind {
    code: "lint-error",
    title: "New lint errors",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "a change adds a lint error",
    explanation: "\
A new or edited rule has an error, at the levels in `[lints]`, that the base did not have.

Mend it, or allow its code in `atrx.toml`.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let pairs = change.pairing.pairs.par_iter();
    pairs
        .filter(|pair| pair.is_edited())
        .flat_map_iter(|pair| new_errors(pair, change.levels))
        .collect()
}

fn new_errors(pair: &Pair, levels: &LintLevels) -> Vec<GateFinding> {
    let rule = pair.head.rule;
    let mut new = errors(rule, levels);
    if new.is_empty() {
        return Vec::new();
    }
    if let Some(base) = pair.base {
        let mut old = errors(base.rule, levels);
        // An old error may have moved, or have had its text or its wording changed by an edit
        // nearby.
        pair_off(&mut old, &mut new, |error| {
            Some((error.code, wording(error), marked_text(error)))
        });
        pair_off(&mut old, &mut new, |error| {
            Some((error.code, wording(error)))
        });
        pair_off(&mut old, &mut new, |error| {
            Some((error.code, marked_text(error)))
        });
    }
    new.into_iter()
        .map(|error| GateFinding::new(LINT_ERROR, Some(&rule.id), error))
        .collect()
}

/// The rule's distinct errors, at the chosen levels.
fn errors(rule: &Rule, levels: &LintLevels) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut errors = levels.apply(lint_rule(rule));
    errors.retain(|found| found.level == Level::Error);
    errors.retain(|error| seen.insert((error.code, error.span.clone(), error.message.clone())));
    errors
}

/// The message without the numbers of cases, conditions and lines.
fn wording(error: &Diagnostic) -> String {
    error.message.replace(|c: char| c.is_ascii_digit(), "")
}

fn marked_text(error: &Diagnostic) -> Vec<String> {
    let text = error.source.text().get(error.span.clone());
    words_key(text.unwrap_or_default())
}
