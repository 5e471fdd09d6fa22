//! `case_sensitive` where it has no effect.

use atrx_engine::{Condition, Diagnostic, Level, Rule};

use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Condition(check),
};

const LINT: Lint = Lint {
    code: "case-sensitive-ignored",
    level: Level::Warning,
    summary: "`case_sensitive` has no effect on a condition in a list",
    explanation: "\
When `conditions` is a list, `regex`, `contains` and `starts_with` always ignore case, and \
`equals` never does. `case_sensitive` changes neither, so `[A-Z]` also matches a lower-case \
letter.

Remove the key, or give the conditions names. A named condition honours it:

    conditions:
      shouting: {field: content, patterns: ['[A-Z]{20}'], case_sensitive: true}",
};

fn check(rule: &Rule, condition: &Condition) -> Option<Diagnostic> {
    // Only a condition in a list has a number.
    condition.number?;
    let flag = condition.case_sensitive.as_ref()?;
    let operator = condition.operator.as_deref()?;
    let always = match (operator, flag.value) {
        ("regex" | "contains" | "starts_with", true) => "ignores case",
        ("equals" | "exact", false) => "compares case",
        _ => return None,
    };
    let message = format!(
        "`case_sensitive` has no effect: in a list of conditions, `{operator}` always {always}"
    );
    let help = "remove it, or use named conditions (`name: {field, patterns, case_sensitive}`), \
        which honour it";
    Some(
        LINT.at(&rule.source, flag.span.clone(), message)
            .with_help(help),
    )
}
