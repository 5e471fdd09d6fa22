//! What a pattern lint declares about itself in order to be run.

use atrx_engine::{Condition, Diagnostic, Rule, Spanned};

use super::flaw::Flaw;
use super::regex::Regex;
use crate::lint::Lint;

/// A lint, and the function that finds its problems.
pub(super) struct Registration {
    pub(super) lint: Lint,
    pub(super) check: Check,
}

/// A lint's function, by what it is given. The kinds run in this order.
pub(super) enum Check {
    /// Runs on each condition.
    Condition(fn(&Rule, &Condition) -> Option<Diagnostic>),
    /// Runs on each value of a condition, whatever its operator. Spans point into the value.
    Value(fn(&str) -> Option<Flaw>),
    /// Runs on each value that is a valid regex. Spans point into [`Regex::body`].
    Regex(fn(&Regex) -> Vec<Flaw>),
    /// Runs as [`Check::Regex`] does, and also sees how the rule's file spells the value.
    RegexInFile(fn(&Rule, &Spanned<String>, &Regex) -> Vec<Flaw>),
}
