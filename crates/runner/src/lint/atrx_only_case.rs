//! Cases that are messages, written so that other engines fail the rule.

use atrx_engine::{CaseKind, Diagnostic, Level, Rule};
use atrx_source::{first_line, words};

use super::Lint;
use super::check::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "atrx-only-case",
    level: Level::Warning,
    summary: "cases that only atrx runs would make another engine fail the rule",
    explanation: "\
Only atrx scans a case's `messages` or `log`. Under `test_cases` the reference engine sees a case \
with no input, so there a
true positive fails, and a true negative proves nothing.

Move such cases to the same list under the top-level key `traffic_cases`, which other engines \
skip. The reference engine
also refuses a `test_cases` that lacks true positives or true negatives, so keep a text of each \
kind there, or remove the key.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    found.extend(misplaced_messages(linted));
    for kind in [CaseKind::TruePositive, CaseKind::TrueNegative] {
        found.extend(emptied_list(linted.rule, kind));
    }
    found
}

fn misplaced_messages(linted: &LintedRule) -> Option<Diagnostic> {
    let rule = linted.rule;
    // No other engine runs the cases of a window or a correlation.
    if rule.detection.is_aggregate() {
        return None;
    }
    let mut cases = Vec::new();
    for kind in CaseKind::ALL {
        let visible = kind.count_outside_traffic_cases(rule);
        for case in linted.cases {
            if case.kind == kind && case.index < visible && case.log.is_some() {
                cases.push(case);
            }
        }
    }
    let span = first_line(&rule.source, &cases.first()?.span);
    let names = words::list(cases.iter().map(|case| case.name()), 3);
    let message = format!("other engines find no input in {names}");
    let help = "move each case with `messages` or a `log` to the same list under a top-level \
                `traffic_cases`, which they skip";
    Some(LINT.at(&rule.source, span, message).with_help(help))
}

/// A rule with no case at all of this kind is left to `too-few-cases`.
fn emptied_list(rule: &Rule, kind: CaseKind) -> Option<Diagnostic> {
    rule.document().get("test_cases")?;
    if kind.count_in(rule) == 0 || kind.count_outside_traffic_cases(rule) > 0 {
        return None;
    }
    let noun = kind.noun();
    let message = format!("other engines refuse a `test_cases` with no {noun}");
    let help = format!("give it a {noun} that is a text, or remove the key if it holds nothing");
    let span = rule.metadata().spans.test_cases.clone();
    Some(LINT.at(&rule.source, span, message).with_help(help))
}
