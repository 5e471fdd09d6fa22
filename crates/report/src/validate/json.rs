//! JSON, with the keys of the reference engine's `validate --json`, and JSON Lines.

use std::io;

use atrx_runner::FileReport;
use serde::Serialize;

use super::summary::ValidationSummary;
use crate::diagnostics::json::DiagnosticRow;
use crate::output::Output;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    summary: &'a ValidationSummary,
    results: Vec<FileResult<'a>>,
}

#[derive(Serialize)]
struct FileResult<'a> {
    file: &'a str,
    valid: bool,
    errors: Vec<&'a str>,
    diagnostics: Vec<DiagnosticRow<'a>>,
}

pub(super) fn write_document(
    out: &mut Output,
    files: &[FileReport],
    summary: &ValidationSummary,
) -> io::Result<()> {
    let results = files.iter().map(|file| FileResult {
        file: file.source.name(),
        valid: file.errors().next().is_none(),
        errors: file.errors().map(|error| error.message.as_str()).collect(),
        diagnostics: file.diagnostics.iter().map(DiagnosticRow::new).collect(),
    });
    out.json_document(&Document {
        summary,
        results: results.collect(),
    })
}

pub(super) fn write_lines(
    out: &mut Output,
    files: &[FileReport],
    summary: &ValidationSummary,
) -> io::Result<()> {
    for diagnostic in files.iter().flat_map(|file| &file.diagnostics) {
        out.json_line(&DiagnosticRow::new(diagnostic))?;
    }
    out.json_line(summary)
}
