//! Lints on what is inside a rule's patterns.

mod backtracker;
mod case_sensitive_ignored;
mod control_character;
mod dangling_backreference;
mod dead_branch;
mod doubled_backslash;
mod flag_ignored;
mod flaw;
mod neighbours;
mod not_portable;
mod posix_class;
mod regex;
mod slow_pattern;
#[cfg(test)]
mod tests;
mod trailing_newline;
mod witness;

use atrx_engine::{Diagnostic, Rule, Spanned};

use self::flaw::{Flaw, MAX_FLAWS};
use self::regex::Regex;
use super::Lint;

pub(super) const LINTS: &[Lint] = &[
    case_sensitive_ignored::LINT,
    control_character::LINT,
    dangling_backreference::LINT,
    dead_branch::LINT,
    doubled_backslash::LINT,
    flag_ignored::LINT,
    not_portable::LINT,
    posix_class::LINT,
    slow_pattern::LINT,
    trailing_newline::LINT,
];

type Check = fn(&Regex) -> Vec<Flaw>;

const REGEX_CHECKS: [(&str, Check); 7] = [
    (
        dangling_backreference::LINT.code,
        dangling_backreference::check,
    ),
    (dead_branch::LINT.code, dead_branch::check),
    (doubled_backslash::LINT.code, doubled_backslash::check),
    (flag_ignored::LINT.code, flag_ignored::check),
    (not_portable::LINT.code, not_portable::check),
    (posix_class::LINT.code, posix_class::check),
    (slow_pattern::LINT.code, slow_pattern::check),
];

pub(super) fn check(rule: &Rule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for condition in &rule.conditions {
        found.extend(case_sensitive_ignored::check(rule, condition));
        let is_named = condition.number.is_none();
        let is_regex = condition
            .operator
            .as_deref()
            .map_or(is_named, |operator| operator == "regex");
        let ignore_case = !(is_named
            && condition
                .case_sensitive
                .as_ref()
                .is_some_and(|flag| flag.value));
        for value in &condition.values {
            check_value(
                rule,
                value,
                is_regex
                    .then(|| Regex::new(&value.value, ignore_case))
                    .flatten(),
                &mut found,
            );
        }
    }
    found
}

fn check_value(
    rule: &Rule,
    value: &Spanned<String>,
    regex: Option<Regex>,
    found: &mut Vec<Diagnostic>,
) {
    let newline = trailing_newline::check(&value.value);
    found.extend(newline.map(|flaw| flaw.locate(trailing_newline::LINT.code, rule, value, 0)));
    let Some(regex) = regex else { return };
    let controls = (
        control_character::LINT.code,
        control_character::check(rule, value, &regex),
    );
    for (code, flaws) in REGEX_CHECKS
        .map(|(code, check)| (code, check(&regex)))
        .into_iter()
        .chain([controls])
    {
        let flaws = flaws.into_iter().take(MAX_FLAWS);
        found.extend(flaws.map(|flaw| flaw.locate(code, rule, value, regex.flag_group.len())));
    }
}
