//! The codes of lints and other findings, for `atrx validate --list` and `--explain`.

use std::io::{self, Write};

use atrx_runner::{Lint, lints};
use atrx_source::words;

use crate::output::Output;

/// Says what one code means, and how to mend it.
pub fn explain(out: &mut Output, lint: Lint) -> io::Result<()> {
    let bold = out.palette().bold;
    let Lint {
        code,
        level,
        summary,
        explanation,
    } = lint;
    writeln!(
        out,
        "{bold}{code}{bold:#} ({}): {summary}\n\n{}",
        words::level(level),
        explanation.trim_end()
    )
}

/// Writes a line for every code.
pub fn list(out: &mut Output) -> io::Result<()> {
    let bold = out.palette().bold;
    let mut all: Vec<_> = lints().collect();
    all.sort_by_key(|lint| lint.code);
    let width = all
        .iter()
        .map(|lint| lint.code.len())
        .max()
        .unwrap_or_default();
    for Lint {
        code,
        level,
        summary,
        ..
    } in all
    {
        writeln!(
            out,
            "{bold}{code:width$}{bold:#}  {:7}  {summary}",
            words::level(level)
        )?;
    }
    Ok(())
}
