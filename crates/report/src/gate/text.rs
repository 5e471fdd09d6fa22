//! The gate's results for people: what changed, what got better, each finding with its line of
//! source, and then the verdict.

use std::io::{self, Write};

use atrx_runner::Session;

use super::run::{GateRun, from_to};
use crate::diagnostics::snippet;
use crate::output::{Output, Palette};
use crate::safe::{printable, shortened};
use crate::words;

/// How many rules or sessions one list names. JSON has them all.
const MAX_LISTED: usize = 20;

pub(super) fn write(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let palette = out.palette();
    write_edits(out, run)?;
    write_gains(out, run)?;
    write_sessions(out, "Newly found", &run.report.newly_found)?;
    write_sessions(out, "Newly missed", &run.report.newly_missed)?;
    for finding in &run.report.findings {
        writeln!(out, "{}\n", snippet::render(&finding.diagnostic(), palette))?;
    }
    if let Some(caveat) = run.caveat() {
        writeln!(out, "{caveat}")?;
    }
    let style = palette.verdict_style(run.status());
    writeln!(out, "{style}{}{style:#}", run.verdict())
}

fn write_edits(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let dim = out.palette().dim;
    writeln!(out, "{}", run.changes())?;
    for edits in run.report.edits.chunk_by(|a, b| a.kind == b.kind) {
        for edit in edits.iter().take(MAX_LISTED) {
            let title = shortened(&edit.title, 70);
            write!(
                out,
                "  {:<7}  {}  {title}",
                edit.kind.as_str(),
                printable(&edit.rule)
            )?;
            if !edit.differences.is_empty() {
                write!(
                    out,
                    "  {dim}({}){dim:#}",
                    shortened(&edit.differences.join(", "), 100)
                )?;
            }
            writeln!(out)?;
        }
        write_rest(out, edits.len())?;
    }
    writeln!(out)
}

fn write_gains(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let Palette { good, .. } = out.palette();
    for gain in &run.report.gains {
        writeln!(
            out,
            "{good}Better:{good:#} {} {}",
            gain.name,
            from_to(gain.total)
        )?;
        for (rule, share) in gain.by_rule.iter().take(MAX_LISTED) {
            writeln!(out, "  {}  {}", printable(rule), from_to(*share))?;
        }
        write_rest(out, gain.by_rule.len())?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_sessions(out: &mut Output, label: &str, sessions: &[Session]) -> io::Result<()> {
    if sessions.is_empty() {
        return Ok(());
    }
    writeln!(out, "{label}: {}", words::count(sessions.len(), "session"))?;
    for session in sessions.iter().take(MAX_LISTED) {
        writeln!(out, "  {}", shortened(&session.describe(), 300))?;
    }
    write_rest(out, sessions.len())?;
    writeln!(out)
}

fn write_rest(out: &mut Output, total: usize) -> io::Result<()> {
    if total > MAX_LISTED {
        writeln!(out, "  and {} more", words::number(total - MAX_LISTED))?;
    }
    Ok(())
}
