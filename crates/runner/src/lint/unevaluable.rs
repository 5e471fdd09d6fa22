//! A rule that loads, but that atrx never runs, or runs without some of its conditions.

use atrx_engine::{Detection, Diagnostic, Level, Rule};
use atrx_source::first_line;

use super::Lint;
use super::check::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "unevaluable",
    level: Level::Warning,
    summary: "atrx can't evaluate a rule, or one of its conditions",
    explanation: "\
The rule needs something that atrx lacks: a model (`semantic` with no `fallback_method: \
pattern`, or `ml_classifier`),
a baseline, an attribute that no logged call has, a kind of correlation, join or window that it \
doesn't run, `steps`, the
operator `matches`, `ast` or `bytecode`, or a method that it doesn't know. It \
never fires in a scan, and its
cases neither pass nor fail.

If the lack is in one condition, and the others can make the rule fire, it runs on those. A case \
that they don't decide
neither passes nor fails.

Give it conditions that atrx can run. If it is meant for another engine, allow this lint.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let Some(reason) = rule.unevaluable() else {
        return check_conditions(rule);
    };
    let metadata = rule.metadata();
    let span = match &metadata.method {
        Some(method) if !matches!(rule.detection, Detection::Pattern) => method.span.clone(),
        _ => metadata.spans.id.clone(),
    };
    let message = format!("atrx can't evaluate this rule: {reason}");
    let help = "it never fires here, and its cases are not checked; \
                allow `unevaluable` if it is for another engine";
    vec![LINT.at(&rule.source, span, message).with_help(help)]
}

fn check_conditions(rule: &Rule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (condition, reason) in rule.unevaluable_conditions() {
        let label = condition.label();
        let message = format!("condition {label} can't be evaluated: {reason}");
        let help = "the rule fires here only where its other conditions are enough; \
                    allow `unevaluable` if this one is for another engine";
        let span = first_line(&rule.source, &condition.span);
        found.push(LINT.at(&rule.source, span, message).with_help(help));
    }
    found
}
