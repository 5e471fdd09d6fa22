//! A named condition that the rule's expression leaves out.

use atrx_engine::{Diagnostic, Level};
use atrx_source::first_line;

use super::Lint;
use super::check::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "unused-condition",
    level: Level::Warning,
    summary: "a named condition is not in the rule's expression",
    explanation: "\
`detection.condition` says which of the named conditions count. One that it doesn't name \
never makes the rule fire, and
never keeps it from firing, though it reads as if it did.

Name it in `condition`, or delete it.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let mut found = Vec::new();
    for condition in rule.unused_conditions() {
        let label = condition.label();
        let message = format!("`condition` does not use the condition {label}");
        let help = "name it in `detection.condition`, or delete it";
        let span = first_line(&rule.source, &condition.span);
        found.push(LINT.at(&rule.source, span, message).with_help(help));
    }
    found
}
