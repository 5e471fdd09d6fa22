//! Results that are some rows and a summary, as JSON and JSON Lines, and the values that several
//! commands' rows share.

use std::io;

use atrx_engine::Rule;
use atrx_logs::Excerpt;
use atrx_runner::CaseResult;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::output::Output;

/// Raise this when a key is removed or changes its meaning.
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

/// Writes one document, with the rows under `key`.
pub(crate) fn json(
    out: &mut Output,
    key: &str,
    rows: &[impl Serialize],
    summary: &impl Serialize,
) -> io::Result<()> {
    out.json_document(&json!({"format_version": FORMAT_VERSION, key: rows, "summary": summary}))
}

/// Writes a line for each row, and then one for the summary.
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

/// The ids of `rules`, in order.
pub(crate) fn ids<'a>(rules: &[&'a Rule]) -> Vec<&'a str> {
    rules.iter().map(|rule| rule.id.as_str()).collect()
}

/// The names of the deliveries on which a case's rule fires in a scan.
pub(crate) fn deliveries(result: &CaseResult) -> Vec<&'static str> {
    let deliveries = result.in_traffic.iter();
    deliveries.map(|delivery| delivery.as_str()).collect()
}

/// An excerpt in the JSON of `match` and `measure`.
#[derive(Serialize)]
pub(crate) struct SpanRow<'a> {
    start: usize,
    end: usize,
    in_base64: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    layers: &'a [String],
    before: &'a str,
    matched: &'a str,
    after: &'a str,
}

impl<'a> SpanRow<'a> {
    pub(crate) fn new(excerpt: &'a Excerpt) -> Self {
        Self {
            start: excerpt.span.start,
            end: excerpt.span.end,
            in_base64: excerpt.layers.iter().any(|layer| layer == "base64"),
            layers: &excerpt.layers,
            before: &excerpt.before,
            matched: &excerpt.matched,
            after: &excerpt.after,
        }
    }
}
