//! What every kind of problem has: a code, a level and an explanation.

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, SourceFile};

/// A kind of problem that atrx can find in a rule file.
#[derive(Clone, Copy, Debug)]
pub struct Lint {
    /// Its name, such as `dead-branch`.
    pub code: &'static str,
    /// How much it matters, unless [`LintLevels`](crate::LintLevels) say otherwise.
    pub level: Level,
    /// One line on what it finds.
    pub summary: &'static str,
    /// Why it matters and how to fix it, in Markdown.
    pub explanation: &'static str,
}

impl Lint {
    /// A problem of this kind.
    pub(crate) fn at(
        &self,
        source: &Arc<SourceFile>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(self.code, source, span, message);
        diagnostic.level = self.level;
        diagnostic
    }
}
