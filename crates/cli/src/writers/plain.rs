//! Results that are a row for each rule and a summary.

use std::io;

use atrx_engine::Rule;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::output::Output;

pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
}

impl Format {
    /// Writes them as data, or else calls `text`.
    pub(crate) fn write(
        self,
        out: &mut Output,
        rules: &[impl Serialize],
        summary: &impl Serialize,
        text: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Text => text(out),
            Self::Json => {
                out.json_document(&json!({"format_version": VERSION, "rules": rules, "summary": summary}))
            }
            Self::Jsonl => json_lines(out, rules, summary),
        }
    }
}

/// A line for each row, and then one for the summary.
pub(crate) fn json_lines(
    out: &mut Output,
    rows: &[impl Serialize],
    summary: &impl Serialize,
) -> io::Result<()> {
    rows.iter().try_for_each(|row| out.json_line(row))?;
    out.json_line(&json!({"format_version": VERSION, "summary": summary}))
}

/// Rules as a row names them.
pub(crate) fn ids<'a>(rules: &[&'a Rule]) -> Vec<&'a str> {
    rules.iter().map(|rule| rule.id.as_str()).collect()
}
