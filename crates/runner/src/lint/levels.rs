//! Which lints a user has switched off, or made errors.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Level};

/// Changes to the levels of lints, by code. A later change to a code replaces an earlier one.
#[derive(Clone, Debug, Default)]
pub struct LintLevels {
    /// `None` is for a code that is allowed.
    levels: BTreeMap<&'static str, Option<Level>>,
}

impl LintLevels {
    /// The diagnostic at its chosen level, or nothing if its code is allowed.
    pub fn apply(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        diagnostic.level = *self.levels.get(diagnostic.code).unwrap_or(&Some(diagnostic.level)).as_ref()?;
        Some(diagnostic)
    }
}
