//! Measurements for people.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::rows::{Row, SummaryRow};
use crate::diagnostics::snippet;
use crate::marked;
use crate::output::{self, Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{count, number};

/// Up to this many rules are all listed, and unearned actions are shown in their files.
const FEW_RULES: usize = 30;
/// How many of the slowest rules are named.
const SLOWEST_RULES: usize = 5;

pub(super) fn write(
    out: &mut Output,
    rows: &[Row<'_>],
    summary: &SummaryRow,
    verbose: bool,
) -> io::Result<()> {
    let lists_all = verbose || rows.len() <= FEW_RULES;
    let needs_attention =
        |row: &Row<'_>| row.false_positives + row.undecided + row.unearned_actions.len() > 0;
    let mut listed: Vec<_> = rows
        .iter()
        .filter(|row| lists_all || needs_attention(row))
        .collect();
    listed.sort_by_key(|row| Reverse(row.false_positives));
    for row in listed.iter().filter(|row| row.false_positives > 0) {
        write_examples(out, row)?;
    }
    write_table(out, &listed)?;
    if lists_all {
        for row in &listed {
            if let Some(diagnostic) = row.measurement.unearned_diagnostic() {
                writeln!(out, "{}\n", snippet::render(&diagnostic, out.palette()))?;
            }
        }
    } else {
        write_slowest(out, rows)?;
    }
    write_summary(out, summary, rows.len() - listed.len())
}

fn write_examples(out: &mut Output, row: &Row<'_>) -> io::Result<()> {
    let Palette { bad, bold, dim, .. } = out.palette();
    let title = shortened(row.title, 80);
    writeln!(out, "{bold}{}{bold:#}  {title}", printable(row.rule))?;
    if let Some(noise) = row.measurement.noise() {
        writeln!(out, "  {}", printable(&noise))?;
    }
    for example in &row.examples {
        write!(out, "  {}:{}", printable(example.file), example.line)?;
        writeln!(out, "  {dim}as {}{dim:#}", example.presentation)?;
        if let Some(excerpt) = example.excerpt {
            writeln!(out, "    {}", marked::line(excerpt, bad))?;
        }
    }
    let more = row.false_positives - row.examples.len();
    if more > 0 {
        writeln!(out, "  and {} more; --examples N shows them", number(more))?;
    }
    writeln!(out)
}

fn write_table(out: &mut Output, rows: &[&Row<'_>]) -> io::Result<()> {
    let Palette { bold, bad, .. } = out.palette();
    let lengths = rows.iter().map(|row| printable(row.rule).chars().count());
    let Some(longest) = lengths.max() else {
        return Ok(());
    };
    let width = longest.clamp(4, 60);
    writeln!(
        out,
        "{bold}{:width$}  flagged       of     rate  at most     time  tier{bold:#}",
        "rule"
    )?;
    for row in rows {
        let [rate, bound, time] = [row.rate, row.upper_bound, row.time_share].map(percent);
        let id = printable(row.rule);
        let flagged = number(row.false_positives);
        let samples = number(row.samples);
        write!(
            out,
            "{id:width$}  {flagged:>7}  {samples:>7}  {rate:>7}  {bound:>7}  {time:>7}  {}",
            row.ceiling
        )?;
        if let Some(reason) = row.not_measured {
            write!(out, " (not measured: {})", printable(reason))?;
        }
        if row.undecided > 0 {
            write!(out, " ({} undecided)", number(row.undecided))?;
        }
        if !row.unearned_actions.is_empty() {
            write!(
                out,
                "  {bad}unearned{bad:#}: {}",
                printable(&row.unearned_actions.join(", "))
            )?;
        }
        writeln!(out)?;
    }
    writeln!(out)
}

fn write_slowest(out: &mut Output, rows: &[Row<'_>]) -> io::Result<()> {
    let mut timed = Vec::new();
    for row in rows {
        if let Some(share) = row.time_share {
            timed.push((share, row.rule));
        }
    }
    if timed.is_empty() {
        return Ok(());
    }
    timed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut slowest = Vec::new();
    for (share, id) in timed.into_iter().take(SLOWEST_RULES) {
        slowest.push(format!("{id} ({})", percent(Some(share))));
    }
    writeln!(out, "Slowest: {}\n", printable(&slowest.join(", ")))
}

fn write_summary(out: &mut Output, summary: &SummaryRow, unlisted: usize) -> io::Result<()> {
    let dim = out.palette().dim;
    writeln!(
        out,
        "{} of {} flagged, by {} of {}.",
        number(summary.samples_flagged),
        count(summary.samples, "benign sample"),
        number(summary.rules_with_false_positives),
        count(summary.rules, "rule"),
    )?;
    output::write_counts(
        out,
        &[
            (
                summary.rules_with_unearned_actions as u64,
                "rule",
                "with unearned actions",
            ),
            (summary.rules_not_measured as u64, "rule", "not measured"),
            (
                unlisted as u64,
                "rule",
                "with no hit and no unearned action, listed by --verbose",
            ),
        ],
    )?;
    if !summary.complete {
        output::write_incomplete(out)?;
    }
    write!(
        out,
        "{dim}A rate is of the samples that the rule could fire on. \
         \"At most\" is its exact (Clopper-Pearson) one-sided 95% bound."
    )?;
    if let Some(timed) = summary.samples_timed {
        write!(
            out,
            " Time is each rule's share, on {}.",
            count(timed, "sample")
        )?;
    }
    writeln!(out, "{dim:#}")
}

fn percent(share: Option<f64>) -> String {
    match share.map(|share| share * 100.0) {
        None => "-".to_owned(),
        Some(percent) if percent > 0.0 && percent < 0.005 => "<0.01%".to_owned(),
        Some(percent) => format!("{percent:.2}%"),
    }
}
