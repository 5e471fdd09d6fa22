//! A rule that people count on, and that never gives a finding.

use atrx_engine::{Diagnostic, Lane, Level, Maturity, Rule, RuleStatus};

use super::check::LintedRule;
use super::{Lint, unreachable_field};

pub(super) const LINT: Lint = Lint {
    code: "stable-never-fires",
    level: Level::Warning,
    summary: "a rule is marked stable, but can never fire",
    explanation: "\
People who run the `enforce` lane count on each `stable` rule. This one never gives a \
finding, though its cases may
pass: its `status` is `draft`, its `maturity` is `deprecated`, atrx can't evaluate it, \
or it needs a field that no
event fills. A rule of `status: deprecated` was switched off on purpose, and is not reported.

Fix the cause, or stop calling the rule stable.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let spans = &rule.metadata().spans;
    let (key, span) = match (&rule.status, &rule.maturity) {
        (RuleStatus::Deprecated, _) => return Vec::new(),
        (_, Maturity::Stable) => ("maturity", spans.maturity.clone()),
        (RuleStatus::Stable, _) => ("status", spans.status.clone()),
        _ => return Vec::new(),
    };
    let cause = match rule.why_not_run(Lane::Hunt) {
        Some(reason) => reason.to_string(),
        None if needs_unfilled_field(rule) => "it needs a field that no event fills".to_owned(),
        None => return Vec::new(),
    };
    let message = format!("the rule is `stable`, but never fires, since {cause}");
    let help = format!("fix that, or lower its `{key}`");
    vec![LINT.at(&rule.source, span, message).with_help(help)]
}

fn needs_unfilled_field(rule: &Rule) -> bool {
    // In a skill document every field reads the text.
    !rule.can_fire_in_skills()
        && !rule.could_fire(|condition| unreachable_field::unfilled(rule, condition).is_none())
}
