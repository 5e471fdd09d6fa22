//! The results of `atrx match`: which rules match, where, and why not.

mod fields;
mod rows;
mod run;
mod text;

use std::io;

use serde_json::json;

use self::fields::EventRow;
use self::rows::{RuleRow, SummaryRow};
pub use self::run::MatchRun;
use crate::output::Output;
use crate::rows::{FORMAT_VERSION, Format, json, json_lines};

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
