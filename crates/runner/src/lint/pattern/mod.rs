//! Lints on what is inside a rule's patterns.
//!
//! Each lint is a file with a `LINT`, a `check` and a `REGISTRATION` that joins the two. To add
//! one, write that file, and give it a `mod` line and a line in [`REGISTRY`].

mod backtracker;
mod flaw;
mod neighbours;
mod regex;
mod registration;
#[cfg(test)]
mod tests;
mod witness;

use atrx_engine::{Condition, Diagnostic, Rule, Spanned};

use self::flaw::{Flaw, MAX_FLAWS};
use self::regex::Regex;
use self::registration::{Check, Registration};
pub(crate) use self::slow_pattern::is_exponential;
use super::Lint;

mod case_sensitive_ignored;
mod control_character;
mod dangling_backreference;
mod dead_branch;
mod doubled_backslash;
mod flag_ignored;
mod not_portable;
mod posix_class;
mod slow_pattern;
mod trailing_newline;

const REGISTRY: &[Registration] = &[
    case_sensitive_ignored::REGISTRATION,
    control_character::REGISTRATION,
    dangling_backreference::REGISTRATION,
    dead_branch::REGISTRATION,
    doubled_backslash::REGISTRATION,
    flag_ignored::REGISTRATION,
    not_portable::REGISTRATION,
    posix_class::REGISTRATION,
    slow_pattern::REGISTRATION,
    trailing_newline::REGISTRATION,
];

/// The lints of [`REGISTRY`], without their checks.
pub(super) const LINTS: &[Lint] = &{
    let mut lints = [REGISTRY[0].lint; REGISTRY.len()];
    let mut index = 0;
    while index < REGISTRY.len() {
        lints[index] = REGISTRY[index].lint;
        index += 1;
    }
    lints
};

pub(super) fn check(rule: &Rule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for condition in &rule.conditions {
        for registration in REGISTRY {
            if let Check::Condition(check) = registration.check {
                found.extend(check(rule, condition));
            }
        }
        for value in &condition.values {
            check_value(rule, value, &mut found);
            if let Some(regex) = regex_of(condition, &value.value) {
                check_regex(rule, value, &regex, &mut found);
            }
        }
    }
    found
}

/// Parses a value as the engine would. Returns `None` if the condition takes it as plain text, or
/// if it is invalid.
fn regex_of<'a>(condition: &Condition, value: &'a str) -> Option<Regex<'a>> {
    let is_named = condition.number.is_none();
    let is_regex = match condition.operator.as_deref() {
        Some(operator) => operator == "regex",
        None => is_named,
    };
    if !is_regex {
        return None;
    }
    // Only a named condition honours `case_sensitive`.
    let asks_for_case = condition
        .case_sensitive
        .as_ref()
        .is_some_and(|flag| flag.value);
    Regex::new(value, !(is_named && asks_for_case))
}

fn check_value(rule: &Rule, value: &Spanned<String>, found: &mut Vec<Diagnostic>) {
    for registration in REGISTRY {
        if let Check::Value(check) = registration.check
            && let Some(flaw) = check(&value.value)
        {
            found.push(flaw.locate(&registration.lint, rule, value, 0));
        }
    }
}

fn check_regex(rule: &Rule, value: &Spanned<String>, regex: &Regex, found: &mut Vec<Diagnostic>) {
    let mut report = |lint: &Lint, flaws: Vec<Flaw>| {
        for flaw in flaws.into_iter().take(MAX_FLAWS) {
            found.push(flaw.locate(lint, rule, value, regex.flag_group.len()));
        }
    };
    for registration in REGISTRY {
        if let Check::Regex(check) = registration.check {
            report(&registration.lint, check(regex));
        }
    }
    for registration in REGISTRY {
        if let Check::RegexInFile(check) = registration.check {
            report(&registration.lint, check(rule, value, regex));
        }
    }
}
