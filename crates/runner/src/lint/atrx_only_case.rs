//! Cases that other engines won't run.

use atrx_engine::{Diagnostic, Level};
use atrx_source::{first_line, words};

use super::Lint;
use super::check::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "atrx-only-case",
    level: Level::Warning,
    summary: "a case holds `messages` or a `log`, which other engines won't run",
    explanation: "\
Only atrx scans a case's `messages` or `log`. The reference engine sees a case with no input, so \
there a true positive fails,
and a true negative proves nothing.

If the rule is for other engines too, give it the same attack under `input` instead. If it \
is not, allow this lint.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    // No other engine runs a rule that needs a session, so its cases don't matter there.
    if rule.needs_session() {
        return Vec::new();
    }
    let mut cases: Vec<_> = linted.cases.iter().collect();
    cases.retain(|case| case.log.is_some());
    let Some(first) = cases.first() else {
        return Vec::new();
    };
    let names = words::list(cases.iter().map(|case| case.name()), 3);
    let message = format!("other engines won't run {names}");
    let help = "only atrx reads `messages` and `log`; if that is enough, allow this lint";
    let span = first_line(&rule.source, &first.span);
    vec![LINT.at(&rule.source, span, message).with_help(help)]
}
