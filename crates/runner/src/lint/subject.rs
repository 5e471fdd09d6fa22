//! What a lint is given.

use atrx_engine::{Case, Rule};

use crate::trial::Trial;

/// A rule that loaded, with its cases.
pub(super) struct LintedRule<'r> {
    pub(super) rule: &'r Rule,
    /// Those that could be read.
    pub(super) cases: &'r [Case],
    /// Each case, tried on the rule. There are none if the rule is unevaluable.
    pub(super) trials: &'r [Trial<'r>],
}
