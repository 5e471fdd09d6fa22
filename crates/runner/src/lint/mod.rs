//! What is wrong with a rule, or likely to be.

mod levels;

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, Pack, Rule, Source};

pub use self::levels::LintLevels;

/// A kind of problem that atrx can find in a rule file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Its name, such as `dead-branch`.
    pub code: &'static str,
    /// How much it matters, unless [`LintLevels`] say otherwise.
    pub level: Level,
    /// One line on what it finds.
    pub summary: &'static str,
    /// Why it matters and how to mend it, in Markdown.
    pub explanation: &'static str,
}

impl Lint {
    /// A problem of this kind.
    pub fn at(&self, source: &Arc<Source>, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(self.code, source, span, message);
        diagnostic.level = self.level;
        diagnostic
    }
}

/// Every kind of problem.
pub fn lints() -> impl Iterator<Item = &'static Lint> {
    [].iter()
}

/// What linting the rules of one pack needs.
#[derive(Debug)]
pub struct Linter {}

impl Linter {
    /// A linter for the rules of `pack`.
    pub fn new(_pack: &Pack) -> Self {
        Self {}
    }
}

/// Every problem with a rule that loaded, in the order of its file.
pub fn lint_rule(_rule: &Rule, _linter: &Linter) -> Vec<Diagnostic> {
    Vec::new()
}
