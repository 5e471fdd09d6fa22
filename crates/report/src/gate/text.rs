//! The gate's findings for people: each with its line of source, and then the verdict.

use std::io::{self, Write};

use super::run::GateRun;
use crate::diagnostics::snippet;
use crate::output::Output;

pub(super) fn write(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let palette = out.palette();
    for finding in &run.report.findings {
        writeln!(out, "{}\n", snippet::render(&finding.diagnostic, palette))?;
    }
    writeln!(out, "{}", run.changes())?;
    if let Some(caveat) = run.caveat() {
        writeln!(out, "{caveat}")?;
    }
    let style = palette.verdict_style(run.status());
    writeln!(out, "{style}{}{style:#}", run.verdict())
}
