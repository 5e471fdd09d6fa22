//! A rule that loads, but that atrx never runs.

use atrx_engine::{Detection, Diagnostic, Level, Rule};

use super::Lint;
use super::subject::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "unevaluable",
    level: Level::Warning,
    summary: "atrx can't evaluate a rule",
    explanation: "\
The rule needs something that atrx lacks: a model (`semantic` with no `fallback_method: pattern`, or `ml_classifier`),
a baseline, an attribute that no logged call has, a kind of correlation, join or window that it doesn't run, `steps`, the
operator `matches`, `ast` or `bytecode`, or a method that it doesn't know. It never fires in a scan, and its
cases neither pass nor fail.

Give it conditions that atrx can run. If it is meant for another engine, allow this lint.",
};

pub(super) fn check(&LintedRule { rule, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    find(rule).into_iter().collect()
}

fn find(rule: &Rule) -> Option<Diagnostic> {
    let message = format!("atrx can't evaluate this rule: {}", rule.unevaluable()?);
    let method = rule
        .metadata()
        .method
        .as_ref()
        .filter(|_| !matches!(rule.detection, Detection::Pattern));
    let span = method.map_or(&rule.metadata().spans.id, |method| &method.span);
    let help = "it never fires here, and its cases are not checked; allow `unevaluable` if it is for another engine";
    Some(LINT.at(&rule.source, span.clone(), message).with_help(help))
}
