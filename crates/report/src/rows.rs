//! Results that are some rows and a summary, as JSON and JSON Lines.

use std::io;

use atrx_engine::Rule;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::output::Output;

/// It is raised when a key goes or changes its meaning.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The formats of a command whose results are rows.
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
}

/// One document, with the rows under `key`.
pub(crate) fn json(
    out: &mut Output,
    key: &str,
    rows: &[impl Serialize],
    summary: &impl Serialize,
) -> io::Result<()> {
    out.json_document(&json!({"format_version": FORMAT_VERSION, key: rows, "summary": summary}))
}

/// A line for each row, and then one for the summary.
pub(crate) fn json_lines(
    out: &mut Output,
    rows: &[impl Serialize],
    summary: &impl Serialize,
) -> io::Result<()> {
    for row in rows {
        out.json_line(row)?;
    }
    out.json_line(&json!({"format_version": FORMAT_VERSION, "summary": summary}))
}

/// Rules as a row names them.
pub(crate) fn ids<'a>(rules: &[&'a Rule]) -> Vec<&'a str> {
    rules.iter().map(|rule| rule.id.as_str()).collect()
}
