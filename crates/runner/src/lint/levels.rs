//! Which lints a user has switched off, or made errors.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Level};

/// Changes to the levels of lints, by code. A later change to a code replaces an earlier one.
#[derive(Clone, Debug, Default)]
pub struct LintLevels {
    /// A code that is allowed has `None`.
    pub(crate) levels: BTreeMap<&'static str, Option<Level>>,
    pub(crate) denies_warnings: bool,
}

impl LintLevels {
    /// Gives each diagnostic its chosen level, and drops those whose codes are allowed.
    pub(crate) fn apply(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut kept = Vec::new();
        for mut diagnostic in diagnostics {
            match self.levels.get(diagnostic.code) {
                Some(None) => continue,
                Some(Some(level)) => diagnostic.level = *level,
                None if self.denies_warnings => diagnostic.level = Level::Error,
                None => {}
            }
            kept.push(diagnostic);
        }
        kept
    }
}
