//! New lint errors, and cases that newly can't be read.

use std::collections::HashSet;

use atrx_engine::{Diagnostic, Level, Rule};
use rayon::prelude::*;

use super::change::Change;
use super::finding::{GateFinding, GateKind, GateWeight};
use super::identity::{pair_off, words};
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

pub(super) fn check(
    Change {
        pairing, levels, ..
    }: &Change<'_>,
) -> Vec<GateFinding> {
    let new_errors = |pair: &Pair| {
        let rule = pair.head.rule;
        let mut new = errors(rule, levels);
        if let Some(base) = pair.base.filter(|_| !new.is_empty()) {
            let mut old = errors(base.rule, levels);
            // An old error may have moved, or have had its text or its wording changed by an edit nearby.
            pair_off(&mut old, &mut new, |error| {
                Some((error.code, wording(error), marked(error)))
            });
            pair_off(&mut old, &mut new, |error| {
                Some((error.code, wording(error)))
            });
            pair_off(&mut old, &mut new, |error| {
                Some((error.code, marked(error)))
            });
        }
        let finding = |error| GateFinding::new(LINT_ERROR, Some(&rule.id), error);
        new.into_iter().map(finding).collect::<Vec<_>>()
    };
    pairing
        .pairs
        .par_iter()
        .filter(|pair| pair.is_edited())
        .flat_map_iter(new_errors)
        .collect()
}

fn errors(rule: &Rule, levels: &LintLevels) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    lint_rule(rule)
        .into_iter()
        .filter_map(|diagnostic| levels.apply(diagnostic))
        .filter(|found| found.level == Level::Error)
        .filter(|error| seen.insert((error.code, error.span.clone(), error.message.clone())))
        .collect()
}

/// The message without the numbers of cases, conditions and lines.
fn wording(error: &Diagnostic) -> String {
    error.message.replace(|c: char| c.is_ascii_digit(), "")
}

fn marked(error: &Diagnostic) -> Vec<String> {
    words(
        error
            .source
            .text()
            .get(error.span.clone())
            .unwrap_or_default(),
    )
}
