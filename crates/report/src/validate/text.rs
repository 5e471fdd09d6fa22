//! Text: each problem with its line of source, then the count of each code.

use std::cmp::Reverse;
use std::io::{self, Write};

use atrx_runner::FileReport;

use super::summary::Summary;
use crate::diagnostics::snippet;
use crate::output::{Output, Palette};
use crate::status::Status;
use crate::words;

pub(super) fn write(out: &mut Output, files: &[FileReport], summary: &Summary) -> io::Result<()> {
    let palette @ Palette { good, bad, dim, .. } = out.palette();
    // The errors go last, where a long run's warnings can't scroll them away.
    let mut all = Vec::from_iter(files.iter().flat_map(|file| &file.diagnostics));
    all.sort_by_key(|diagnostic| diagnostic.level);
    for diagnostic in &all {
        writeln!(out, "{}\n", snippet::render(diagnostic, palette))?;
    }
    if let Some(last) = all.last() {
        let mut counts = Vec::from_iter(&summary.codes);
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
    let style = if summary.status() == Status::Clean {
        good
    } else {
        bad
    };
    writeln!(out, "{style}{}{style:#}", summary.verdict())
}
