//! Coverage for people.

use std::io::{self, Write};

use atrx_runner::{Cited, Framework};

use super::{RuleRow, Summary};
use crate::output::{self, Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

const TITLE_WIDTH: usize = 40;

pub(super) fn write(
    out: &mut Output,
    cited: &[Cited],
    rules: &[RuleRow],
    summary: &Summary,
    verbose: bool,
) -> io::Result<()> {
    let Palette { bold, bad, dim, .. } = out.palette();
    let named = if verbose { usize::MAX } else { 2 };
    for framework in Framework::ALL {
        writeln!(out, "{bold}{}{bold:#}", framework.name)?;
        let entries = Vec::from_iter(cited.iter().filter(|entry| entry.framework.key == framework.key));
        entries.iter().try_for_each(|entry| write_entry(out, entry, named))?;
        writeln!(out, "{}", if entries.is_empty() { "  No rule cites it.\n" } else { "" })?;
    }
    if summary.rules_redundant > 0 {
        writeln!(out, "{bold}Redundant: these can be deleted together, and the gate still passes{bold:#}")?;
        for row in rules.iter().filter(|row| row.redundant) {
            let heirs = words::list(&row.covered_by, named);
            writeln!(out, "  {}  {dim}{}{dim:#}", printable(row.rule), printable(row.file))?;
            writeln!(out, "    covered by {}", printable(&heirs))?;
        }
        writeln!(out)?;
    }
    match summary.ids_without_rules.join(", ") {
        gaps if gaps.is_empty() => writeln!(out, "Every OWASP id has a rule.")?,
        gaps => writeln!(out, "No rule for {}: {gaps}.", count(summary.ids_without_rules.len(), "OWASP id"))?,
    }
    writeln!(out, "{} of {} redundant.", number(summary.rules_redundant), count(summary.rules, "rule"))?;
    let needed = rules.iter().filter(|row| row.has_own_attack == Some(false) && !row.redundant).count();
    output::counts(
        out,
        &[(needed as u64, "more rule", "with no attack of their own must stay, or can't be judged")],
    )?;
    if !summary.complete {
        writeln!(out, "{bad}Incomplete{bad:#}: something could not be read or decided; see the errors.")?;
    }
    Ok(())
}

fn write_entry(out: &mut Output, entry: &Cited, named: usize) -> io::Result<()> {
    let Palette { warn, dim, .. } = out.palette();
    write!(out, "  {:<13}  {:<TITLE_WIDTH$}  ", entry.id, shortened(entry.title, TITLE_WIDTH - 1))?;
    match words::list(entry.rules.iter().map(|rule| &rule.id), named) {
        _ if entry.rules.is_empty() => write!(out, "{warn}{:>5}{warn:#}", "none")?,
        ids => write!(out, "{:>5}  {}", number(entry.rules.len()), printable(&ids))?,
    }
    match entry.idle_rules.len() {
        0 => writeln!(out),
        idle => writeln!(out, "  {dim}(and {} that can't fire){dim:#}", number(idle)),
    }
}
