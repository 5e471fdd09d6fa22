//! What a lint finds in a pattern, and how that is placed in the rule's file.

use std::ops::Range;

use atrx_engine::{Diagnostic, Rule, Spanned};

use crate::lint::Lint;

/// The most flaws that one lint reports in one pattern. Finding the place of each in the file takes
/// a pass over the pattern, so their number needs a bound.
pub(super) const MAX_FLAWS: usize = 20;

/// What a lint found in some bytes of a pattern.
pub(super) struct Flaw {
    span: Range<usize>,
    pub(super) message: String,
    help: String,
}

impl Flaw {
    pub(super) fn new(
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
        }
    }

    /// Places the flaw in the rule's file. Its span counts from `offset` in `value`.
    pub(super) fn locate(
        self,
        lint: &Lint,
        rule: &Rule,
        value: &Spanned<String>,
        offset: usize,
    ) -> Diagnostic {
        let in_value = offset + self.span.start..offset + self.span.end;
        let span = value.locate(rule.source.text(), in_value);
        lint.at(&rule.source, span, self.message)
            .with_help(self.help)
    }
}
