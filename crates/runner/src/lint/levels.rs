//! Which lints a user has switched off, or made errors.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Level};
use atrx_source::words::did_you_mean;

use super::{adjustable, lints};

/// Stands for every warning, in [`LintLevels::deny`].
const WARNINGS: &str = "warnings";

/// Changes to the levels of lints, by code. A later change to a code replaces an earlier one.
#[derive(Clone, Debug, Default)]
pub struct LintLevels {
    /// `None` is for a code that is allowed.
    levels: BTreeMap<&'static str, Option<Level>>,
    denies_warnings: bool,
}

impl LintLevels {
    /// Stops reporting `code`. Fails, with the reason, if it is unknown or is one that can't be let pass.
    pub fn allow(&mut self, code: &str) -> Result<(), String> {
        self.set(code, None)
    }

    /// Makes `code` an error. `warnings` stands for every warning that is not allowed.
    pub fn deny(&mut self, code: &str) -> Result<(), String> {
        self.denies_warnings |= code == WARNINGS;
        let is_so_already =
            code == WARNINGS || lint_named(code).is_ok_and(|lint| is_fixed_error(lint.code));
        if is_so_already {
            Ok(())
        } else {
            self.set(code, Some(Level::Error))
        }
    }

    /// The diagnostic at its chosen level, or nothing if its code is allowed.
    pub(crate) fn apply(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        diagnostic.level = match self.levels.get(diagnostic.code) {
            Some(chosen) => (*chosen)?,
            None if self.denies_warnings => Level::Error,
            None => diagnostic.level,
        };
        Some(diagnostic)
    }

    fn set(&mut self, code: &str, level: Option<Level>) -> Result<(), String> {
        let code = lint_named(code)?.code;
        if is_fixed_error(code) {
            return Err(format!(
                "`{code}` can't be allowed, since it keeps a rule or a case from running"
            ));
        }
        if adjustable().all(|lint| lint.code != code) {
            return Err(format!(
                "`{code}` is a result of running rules, and has no level to set"
            ));
        }
        self.levels.insert(code, level);
        Ok(())
    }
}

fn is_fixed_error(code: &str) -> bool {
    super::unreadable::LINTS
        .iter()
        .any(|lint| lint.code == code)
}

/// The lint with this code, or else a message that names the nearest.
pub fn lint_named(code: &str) -> Result<super::Lint, String> {
    lints().find(|lint| lint.code == code).ok_or_else(|| {
        let help = did_you_mean(code, lints().map(|lint| lint.code));
        format!(
            "unknown code `{code}`; {}",
            help.as_deref()
                .unwrap_or("`atrx validate --list` gives them all")
        )
    })
}
