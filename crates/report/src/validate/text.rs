//! Text: each problem with its line of source, then the count of each code.

use std::cmp::Reverse;
use std::io::{self, Write};

use atrx_runner::FileReport;

use super::summary::ValidationSummary;
use crate::diagnostics::snippet;
use crate::output::Output;
use crate::words;

pub(super) fn write(
    out: &mut Output,
    files: &[FileReport],
    summary: &ValidationSummary,
) -> io::Result<()> {
    let palette = out.palette();
    let dim = palette.dim;
    // The errors go last, where a long run's warnings can't scroll them away.
    let mut all: Vec<_> = files.iter().flat_map(|file| &file.diagnostics).collect();
    all.sort_by_key(|diagnostic| diagnostic.level);
    for diagnostic in &all {
        writeln!(out, "{}\n", snippet::render(diagnostic, palette))?;
    }
    if let Some(last) = all.last() {
        let mut counts: Vec<_> = summary.codes.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        for (code, count) in counts {
            writeln!(out, "{:>6}  {code}", words::number(*count))?;
        }
        writeln!(
            out,
            "\n{dim}To learn more of a code: atrx validate --explain {}{dim:#}",
            last.code
        )?;
    }
    let style = palette.verdict_style(summary.status());
    writeln!(out, "{style}{}{style:#}", summary.verdict())
}
