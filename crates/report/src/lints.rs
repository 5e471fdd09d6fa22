//! The codes of lints and other findings, for `atrx validate --list` and `--explain`.

use std::io::{self, Write};

use atrx_runner::{Lint, lints};
use atrx_source::words;

use crate::output::Output;

/// Says what one code means, and how to fix it.
pub fn explain(out: &mut Output, lint: Lint) -> io::Result<()> {
    let bold = out.palette().bold;
    let code = lint.code;
    let level = words::level(lint.level);
    writeln!(out, "{bold}{code}{bold:#} ({level}): {}", lint.summary)?;
    writeln!(out, "\n{}", lint.explanation.trim_end())
}

/// Writes a line for every code.
pub fn list(out: &mut Output) -> io::Result<()> {
    let bold = out.palette().bold;
    let mut all: Vec<_> = lints().collect();
    all.sort_by_key(|lint| lint.code);
    let width = all.iter().map(|lint| lint.code.len()).max().unwrap_or(0);
    for lint in all {
        let level = words::level(lint.level);
        write!(out, "{bold}{:width$}{bold:#}", lint.code)?;
        writeln!(out, "  {level:7}  {}", lint.summary)?;
    }
    Ok(())
}
