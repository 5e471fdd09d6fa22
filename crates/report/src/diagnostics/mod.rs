//! One list of diagnostics, which `test`, `validate` and `gate` each fill, and a file for each
//! format that it can be written in.

pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod list;
pub(crate) mod sarif;
pub mod snippet;

use atrx_engine::Diagnostic;

/// The lines of a diagnostic's help, each of which is a note of its own.
pub(crate) fn help_lines(diagnostic: &Diagnostic) -> std::str::Lines<'_> {
    diagnostic.help.as_deref().unwrap_or_default().lines()
}
