//! What gets past, for people: by rule, then by kind of respelling.

use std::io::{self, Write};

use atrx_runner::Mutant;

use super::rows::{MutantOutcome, SummaryRow, text_of};
use crate::output::{self, Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

const TEXT_WIDTH: usize = 90;

pub(super) fn write(
    out: &mut Output,
    mutants: &[Mutant],
    summary: &SummaryRow,
    verbose: bool,
) -> io::Result<()> {
    let examples = if verbose { usize::MAX } else { 1 };
    for of_rule in mutants.chunk_by(|a, b| a.result.rule.id == b.result.rule.id) {
        write_rule(out, of_rule, examples)?;
    }
    let SummaryRow {
        respellings,
        triggered,
        only_in_traffic,
        only_by_others,
        uncaught,
        ..
    } = *summary;
    writeln!(
        out,
        "The rule catches {} of {}.",
        number(triggered),
        count(respellings, "respelling")
    )?;
    output::write_counts(
        out,
        &[
            (
                only_in_traffic as u64,
                "respelling",
                "caught only in a scan, which decodes them",
            ),
            (
                only_by_others as u64,
                "respelling",
                "caught only by other rules",
            ),
            (uncaught as u64, "respelling", "caught by no rule"),
        ],
    )?;
    if triggered < respellings {
        writeln!(
            out,
            "--format yaml prints them as `evasion_tests`. \
             Keep those that would still work as attacks."
        )?;
    }
    Ok(())
}

fn write_rule(out: &mut Output, mutants: &[Mutant], examples: usize) -> io::Result<()> {
    let Palette {
        bold, good, bad, ..
    } = out.palette();
    let rule = mutants[0].result.rule;
    let title = shortened(&rule.title, 100);
    writeln!(out, "{bold}{}  {title}{bold:#}", printable(&rule.id))?;

    let mut sorted: Vec<_> = mutants.iter().collect();
    sorted.sort_by_key(|mutant| mutant.mutation);
    let mut caught = Vec::new();
    let mut caught_in_scan = Vec::new();
    let mut undecided = Vec::new();
    for of_kind in sorted.chunk_by(|a, b| a.mutation == b.mutation) {
        let has = |outcome| {
            of_kind
                .iter()
                .any(|mutant| MutantOutcome::of(mutant) == outcome)
        };
        if of_kind.iter().any(|mutant| gets_past(mutant)) {
            write_kind(out, of_kind, examples)?;
        } else if has(MutantOutcome::Undecided) {
            undecided.push(of_kind[0].mutation);
        } else if has(MutantOutcome::OnlyInTraffic) {
            caught_in_scan.push(of_kind[0].mutation);
        } else {
            caught.push(of_kind[0].mutation);
        }
    }
    for (label, style, kinds) in [
        ("out of budget", bad, undecided),
        ("caught in a scan", good, caught_in_scan),
        ("caught", good, caught),
    ] {
        if !kinds.is_empty() {
            writeln!(out, "  {style}{label}{style:#}: {}", kinds.join(", "))?;
        }
    }
    writeln!(out)
}

/// Whether it gets past its own rule, even in a scan.
fn gets_past(mutant: &Mutant) -> bool {
    matches!(
        MutantOutcome::of(mutant),
        MutantOutcome::OnlyByOthers | MutantOutcome::Uncaught
    )
}

/// Writes how many respellings of one kind get past, with examples. Those that no rule catches come
/// first.
fn write_kind(out: &mut Output, mutants: &[&Mutant], examples: usize) -> io::Result<()> {
    let Palette { bad, warn, .. } = out.palette();
    let mut past = mutants.to_vec();
    past.retain(|mutant| gets_past(mutant));
    past.sort_by_key(|mutant| !mutant.caught_by.is_empty());
    let uncaught = past
        .iter()
        .filter(|mutant| mutant.caught_by.is_empty())
        .count();
    let style = if uncaught > 0 { bad } else { warn };
    write!(out, "  {style}{}{style:#}: ", mutants[0].mutation)?;
    write!(out, "{} of {} past the rule, ", past.len(), mutants.len())?;
    writeln!(out, "{uncaught} past the pack")?;
    for mutant in past.into_iter().take(examples) {
        write_example(out, mutant)?;
    }
    Ok(())
}

fn write_example(out: &mut Output, mutant: &Mutant) -> io::Result<()> {
    let dim = out.palette().dim;
    let (line, _) = mutant.result.position();
    // Escapes lengthen the text, so it is cut again after them.
    let text = shortened(&shortened(text_of(mutant), TEXT_WIDTH), TEXT_WIDTH);
    let mut others = words::list(mutant.caught_by.iter().map(|rule| &rule.id), 2);
    if !others.is_empty() {
        others = format!("  (caught by {others})");
    }
    write!(out, "    {dim}line {line}{dim:#}  {text}")?;
    writeln!(out, "{dim}{}{dim:#}", printable(&others))
}
