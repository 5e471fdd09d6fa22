//! A diagnostic as JSON.

use atrx_engine::Diagnostic;
use schemars::JsonSchema;
use serde::Serialize;

use crate::words;

/// An error or a warning about a rule's file.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "diagnostic", deny_unknown_fields)]
pub(crate) struct DiagnosticRow<'a> {
    code: &'static str,
    #[schemars(extend("enum" = ["error", "warning"]))]
    level: &'static str,
    file: &'a str,
    line: usize,
    column: usize,
    message: &'a str,
    help: Option<&'a str>,
}

impl<'a> DiagnosticRow<'a> {
    pub(crate) fn new(diagnostic: &'a Diagnostic) -> Self {
        let (line, column) = diagnostic.position();
        Self {
            code: diagnostic.code,
            level: words::level(diagnostic.level),
            file: diagnostic.source.name(),
            line,
            column,
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
        }
    }
}
