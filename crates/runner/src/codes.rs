//! The list of every code, from the lints and the gate alike, and the look-up of one that a user
//! names.

use atrx_engine::Level;
use atrx_source::words::did_you_mean;

use crate::gate::gate_kinds;
use crate::lint::{Lint, LintLevels, adjustable, test_results, unreadable};

/// Stands for every warning, in [`LintLevels::deny`].
const WARNINGS: &str = "warnings";

/// Every kind of problem that loading, linting, testing, measuring or gating rules can report.
pub fn lints() -> impl Iterator<Item = Lint> {
    let of_gate = gate_kinds().map(|kind| Lint {
        code: kind.code,
        level: kind.weight.level(),
        summary: kind.summary,
        explanation: kind.explanation,
    });
    unreadable::LINTS
        .iter()
        .chain(adjustable())
        .chain(test_results::LINTS)
        .copied()
        .chain(of_gate)
}

/// The lint with this code, or else a message that names the nearest.
pub fn lint_named(code: &str) -> Result<Lint, String> {
    if let Some(lint) = lints().find(|lint| lint.code == code) {
        return Ok(lint);
    }
    let suggestion = did_you_mean(code, lints().map(|lint| lint.code));
    let help = suggestion.unwrap_or_else(|| "`atrx validate --list` gives them all".into());
    Err(format!("unknown code `{code}`; {help}"))
}

// These methods are not beside their type, since they know the gate's codes and the gate uses the
// type.
impl LintLevels {
    /// Stops reporting `code`. Fails, with the reason, if it is unknown or is one that can't be let
    /// pass.
    pub fn allow(&mut self, code: &str) -> Result<(), String> {
        self.set(code, None)
    }

    /// Makes `code` an error. `warnings` stands for every warning that is not allowed.
    pub fn deny(&mut self, code: &str) -> Result<(), String> {
        if code == WARNINGS {
            self.denies_warnings = true;
            return Ok(());
        }
        if is_always_an_error(code) {
            return Ok(());
        }
        self.set(code, Some(Level::Error))
    }

    fn set(&mut self, code: &str, level: Option<Level>) -> Result<(), String> {
        let code = lint_named(code)?.code;
        if is_always_an_error(code) {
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

fn is_always_an_error(code: &str) -> bool {
    unreadable::LINTS.iter().any(|lint| lint.code == code)
}
