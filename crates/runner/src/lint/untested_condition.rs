//! A condition that could be deleted, or broken, with every case still passing.

use atrx_engine::{CaseKind, ConditionResult, Detection, Diagnostic, Fact, Level};
use atrx_source::first_line;

use super::subject::LintedRule;
use super::{Lint, wide_not};

pub(super) const LINT: Lint = Lint {
    code: "untested-condition",
    level: Level::Warning,
    summary: "no true positive matches a condition",
    explanation: "\
If no attack among a rule's cases matches a condition, nothing shows that the condition works, and no test fails when
an edit breaks it. An evasion test that is labelled `triggered` counts as an attack. In a rule with a `NOT`, where a
condition may be there to rule a match out, any case counts.

Add a true positive that the condition matches, with its text in the field that the condition reads.",
};

/// The fields that a case fills through a key of the same name. `input` fills the rest of those it can.
const CASE_KEYS: [&str; 5] = [
    "tool_name",
    "tool_args",
    "tool_response",
    "tool_description",
    "agent_output",
];
const INPUT_FIELDS: [&str; 3] = ["content", "user_input", "agent_message"];

pub(super) fn check(&LintedRule { rule, trials, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    // A rule with no attack at all has `too-few-cases`, which says it once.
    if !trials
        .iter()
        .any(|trial| trial.case.kind == CaseKind::TruePositive)
    {
        return Vec::new();
    }
    let any_case_counts = wide_not::has_negation(rule);
    let attacks = Vec::from_iter(
        trials
            .iter()
            .filter(|trial| trial.case.expected || any_case_counts),
    );
    let faults = rule
        .conditions
        .iter()
        .enumerate()
        .filter_map(|(index, condition)| {
            let field = condition.field.as_deref().unwrap_or_default();
            let can_be_tested = matches!(rule.detection, Detection::Trace | Detection::Signature)
            || CASE_KEYS.contains(&field)
            || INPUT_FIELDS.contains(&field)
            // A lint runs no other rule.
            || condition.fact().is_some_and(|fact| fact != Fact::SourceRules);
            if !can_be_tested || attacks.iter().any(|trial| trial.may_match(index)) {
                return None;
            }
            let mut results = attacks.iter().flat_map(|trial| trial.results(index));
            let help = if CASE_KEYS.contains(&field)
                && results.all(|result| *result == ConditionResult::EmptyField)
            {
                format!(
                    "no true positive fills `{field}`: add one that has its text under that key"
                )
            } else {
                "add a true positive that it matches".into()
            };
            let message = format!("no true positive matches condition {}", condition.label());
            Some(
                LINT.at(
                    &rule.source,
                    first_line(&rule.source, &condition.span),
                    message,
                )
                .with_help(help),
            )
        });
    faults.collect()
}
