//! The results of `atrx match`: which rules match, where, and why not.

mod rows;
mod text;

use std::io;

use atrx_engine::Engine;
use atrx_runner::RuleExplanation;

use self::rows::{RuleRow, SummaryRow};
use crate::output::Output;
use crate::rows::{Format, json, json_lines};

/// What a pack made of one text or one line of a log.
pub struct MatchRun<'a> {
    /// It has the rules that were tried.
    pub engine: &'a Engine,
    /// The rules to report on, worst first.
    pub rules: &'a [RuleExplanation],
    /// Whether one rule was asked about, in which case the text gives its reasons too.
    pub is_for_one_rule: bool,
    /// Whether everything could be read and decided.
    pub is_complete: bool,
}

/// Writes what became of each rule.
pub fn write(out: &mut Output, format: Format, run: &MatchRun<'_>) -> io::Result<()> {
    let rows: Vec<_> = run.rules.iter().map(RuleRow::new).collect();
    let summary = SummaryRow::new(run);
    match format {
        Format::Text if run.is_for_one_rule => text::write_reasons(out, &rows, &summary),
        Format::Text => text::write_matches(out, &rows, &summary),
        Format::Json => json(out, "rules", &rows, &summary),
        Format::Jsonl => json_lines(out, &rows, &summary),
    }
}
