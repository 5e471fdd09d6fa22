//! The results of `atrx measure`.

mod rows;
mod text;

use std::io;

use atrx_runner::{Corpus, Costs, Measurement};

use self::rows::SummaryRow;
use crate::output::Output;
use crate::rows::{Format, json, json_lines};

/// A pack's record on a benign corpus.
pub struct MeasureRun<'a> {
    /// The corpus.
    pub corpus: &'a Corpus,
    /// There is one for each rule.
    pub measurements: &'a [Measurement<'a>],
    /// How long each rule took, if the rules were timed.
    pub costs: Option<&'a Costs>,
    /// Whether everything could be read and decided.
    pub is_complete: bool,
}

/// Writes each rule's record, with its first `examples` false positives. With `verbose`, the text
/// lists every rule.
pub fn write(
    out: &mut Output,
    format: Format,
    run: &MeasureRun<'_>,
    examples: usize,
    verbose: bool,
) -> io::Result<()> {
    let rows = rows::of(run.measurements, run.costs, examples);
    let summary = SummaryRow::new(run.corpus, run.measurements, run.costs, run.is_complete);
    match format {
        Format::Text => text::write(out, &rows, &summary, verbose),
        Format::Json => json(out, "rules", &rows, &summary),
        Format::Jsonl => json_lines(out, &rows, &summary),
    }
}
