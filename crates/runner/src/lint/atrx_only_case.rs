//! Cases that other engines won't run.

use atrx_engine::{Case, Diagnostic, Level, Rule};
use atrx_source::{first_line, words};

use super::Lint;
use super::subject::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "atrx-only-case",
    level: Level::Warning,
    summary: "a case holds `messages` or a `log`, which other engines won't run",
    explanation: "\
Only atrx scans a case's `messages` or `log`. The reference engine sees a case with no input, so there a true positive fails,
and a true negative proves nothing.

If the rule is for other engines too, give it the same attack under `input` instead. If it is not, allow this lint.",
};

pub(super) fn check(&LintedRule { rule, cases, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    find(rule, cases).into_iter().collect()
}

fn find(rule: &Rule, cases: &[Case]) -> Option<Diagnostic> {
    // No other engine runs a rule that needs a session, either.
    let logs = Vec::from_iter(
        cases
            .iter()
            .filter(|case| case.log.is_some() && !rule.needs_session()),
    );
    let span = first_line(&rule.source, &logs.first()?.span);
    let message = format!(
        "other engines won't run {}",
        words::list(logs.iter().map(|case| case.name()), 3)
    );
    Some(
        LINT.at(&rule.source, span, message)
            .with_help("only atrx reads `messages` and `log`; if that is enough, allow this lint"),
    )
}
