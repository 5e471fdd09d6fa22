//! The results of `atrx validate`.

mod json;
mod list;
mod summary;
mod text;

use std::io;

use atrx_runner::FileReport;
use clap::ValueEnum;

pub use self::summary::ValidationSummary;
use crate::diagnostics::{github, junit, sarif};
use crate::output::Output;

/// The formats of `validate`.
#[derive(Clone, Copy, Default, ValueEnum)]
#[expect(
    missing_docs,
    reason = "a variant's comment would be shown in the command's help"
)]
pub enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    Junit,
    Sarif,
    Github,
}

/// Writes what is wrong with each file, and the totals.
pub fn write(
    out: &mut Output,
    format: Format,
    files: &[FileReport],
    summary: &ValidationSummary,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(out, files, summary),
        Format::Json => json::write_document(out, files, summary),
        Format::Jsonl => json::write_lines(out, files, summary),
        Format::Junit => junit::write(out, &list::of(files, summary)),
        Format::Sarif => sarif::write(out, &list::of(files, summary)),
        Format::Github => github::write(out, &list::of(files, summary)),
    }
}
