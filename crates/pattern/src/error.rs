//! The two ways to fail: a pattern is refused, or a search is given up.

use std::ops::Range;

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The cause.
    pub message: &'static str,
    /// The bytes of the pattern that are at fault.
    pub span: Range<usize>,
}

/// A search was given up, so it is not known whether the pattern matches. The budget counts work,
/// not time, so the same search always ends the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the match ran out of budget")]
pub struct OutOfBudget;
