//! The results of `atrx match`: which rules match, where, and why not.

mod fields;
mod rows;
mod text;

use std::io;

use atrx_engine::Engine;
use atrx_logs::EventFields;
use atrx_runner::RuleExplanation;
use serde_json::json;

use self::fields::EventRow;
use self::rows::{RuleRow, SummaryRow};
use crate::output::Output;
use crate::rows::{FORMAT_VERSION, Format, json, json_lines};

/// What a pack made of one text or one line of a log.
pub struct MatchRun<'a> {
    /// It has the rules that were tried.
    pub engine: &'a Engine,
    /// The rules to report on, worst first.
    pub rules: &'a [RuleExplanation],
    /// What the rules saw, after the name of each presentation, if that was asked for.
    pub events: &'a [(String, EventFields)],
    /// Whether one rule was asked about, in which case the text gives its reasons too.
    pub is_for_one_rule: bool,
    /// Whether everything could be read and decided.
    pub is_complete: bool,
}

/// Writes any fields that were asked for, and what became of each rule.
pub fn write(out: &mut Output, format: Format, run: &MatchRun<'_>) -> io::Result<()> {
    let rows: Vec<_> = run.rules.iter().map(RuleRow::new).collect();
    let summary = SummaryRow::new(run);
    let mut event_rows = Vec::new();
    for (presentation, event) in run.events {
        event_rows.push(EventRow::new(presentation, event));
    }
    match format {
        Format::Text => {
            fields::write(out, run.events)?;
            if run.is_for_one_rule {
                text::write_reasons(out, &rows, &summary)
            } else {
                text::write_matches(out, &rows, &summary)
            }
        }
        Format::Json if event_rows.is_empty() => json(out, "rules", &rows, &summary),
        Format::Json => out.json_document(&json!({
            "format_version": FORMAT_VERSION,
            "events": event_rows,
            "rules": rows,
            "summary": summary,
        })),
        Format::Jsonl => {
            for row in &event_rows {
                out.json_line(row)?;
            }
            json_lines(out, &rows, &summary)
        }
    }
}
