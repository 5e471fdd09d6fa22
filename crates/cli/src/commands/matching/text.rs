//! Matches, and reasons for none, for people.

use std::collections::HashSet;
use std::io::{self, Write};

use atrx_runner::Sample;
use atrx_runner::account::{Account, ConditionRow, Outcome, Presentation};

use super::Summary;
use crate::marked;
use crate::output::{Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

/// Each rule that matches, with the presentations on which it does and each distinct match.
pub(super) fn write_matches(out: &mut Output, accounts: &[Account<'_>], summary: &Summary) -> io::Result<()> {
    for account in accounts.iter().filter(|account| account.matched) {
        write_heading(out, account)?;
        let matched = || account.presentations.iter().filter(|one| one.outcome == Outcome::Matched);
        writeln!(out, "  as {}", names(matched()))?;
        let mut seen = HashSet::new();
        for row in matched().flat_map(|one| &one.conditions).filter(|row| row.result == "matched") {
            if seen.insert((row.condition, row.span.as_ref().map(|span| &span.matched))) {
                write_condition(out, row)?;
            }
        }
        writeln!(out)?;
    }
    writeln!(out, "{} of {} matched.", number(summary.matched), count(summary.rules, "rule"))?;
    let (undecided, suppressed): (Vec<_>, Vec<_>) =
        accounts.iter().filter(|account| !account.matched).partition(|account| account.is_undecided());
    for (group, what) in [(suppressed, "suppressed inside Markdown code"), (undecided, "undecided")] {
        if !group.is_empty() {
            let ids = words::list(group.iter().map(|account| account.rule), 10);
            writeln!(out, "  {} {what}: {}", count(group.len(), "rule"), printable(&ids))?;
        }
    }
    if summary.not_run > 0 {
        let rules = count(summary.not_run, "rule");
        writeln!(out, "  {rules} not run: draft, deprecated, unevaluable or outside the lane")?;
    }
    if summary.matched == 0 {
        writeln!(out, "--rule ID says why a rule did not match.")?;
    }
    Ok(())
}

/// The outcome on each presentation, and the conditions behind it.
pub(super) fn write_reasons(out: &mut Output, accounts: &[Account<'_>]) -> io::Result<()> {
    let Palette { bold, .. } = out.palette();
    for account in accounts {
        write_heading(out, account)?;
        // A list of tools has a payload for each, and most have the same story.
        let is_long = account.presentations.len() > Sample::PRESENTATIONS.len();
        let is_alike = |a: &Presentation, b: &Presentation| {
            is_long && (&a.reason, &a.conditions) == (&b.reason, &b.conditions)
        };
        for alike in account.presentations.chunk_by(is_alike) {
            let one = &alike[0];
            writeln!(out, "  {bold}as {}{bold:#}: {}", names(alike.iter()), printable(&one.reason))?;
            if matches!(one.outcome, Outcome::SourceFilter | Outcome::Unevaluable) {
                continue;
            }
            one.conditions
                .iter()
                .filter(|row| row.span.is_some())
                .try_for_each(|row| write_condition(out, row))?;
            let results = ["matched", "no_match", "empty_field", "out_of_budget"];
            for result in results.into_iter().filter(|_| one.outcome != Outcome::Matched) {
                let rows = one.conditions.iter().filter(|row| row.result == result && row.span.is_none());
                let names = words::list(rows.map(label), 20);
                if !names.is_empty() {
                    writeln!(out, "    {}: {names}", result.replace('_', " "))?;
                }
            }
        }
        let verdict = match account.matched {
            true => "matches",
            false if account.is_undecided() => "may or may not match",
            false => "does not match",
        };
        writeln!(out, "\n{} {verdict}.", printable(account.rule))?;
    }
    Ok(())
}

fn names<'a>(presentations: impl Iterator<Item = &'a Presentation<'a>>) -> String {
    printable(&words::list(presentations.map(|one| &one.presentation), Sample::PRESENTATIONS.len()))
        .into_owned()
}

fn write_heading(out: &mut Output, account: &Account<'_>) -> io::Result<()> {
    let Palette { bold, .. } = out.palette();
    let (id, title) = (printable(account.rule), shortened(account.title, 100));
    writeln!(out, "{bold}{id}{bold:#}  {}  {title}", account.severity)
}

fn write_condition(out: &mut Output, row: &ConditionRow<'_>) -> io::Result<()> {
    let palette = out.palette();
    let span =
        row.span.as_ref().map(|span| format!(": {}", marked::render(span, palette))).unwrap_or_default();
    writeln!(out, "    condition {} {}{span}", label(row), row.result)
}

/// Such as `1 (line 12, user_input)`.
fn label(row: &ConditionRow<'_>) -> String {
    let field = row.field.map(|field| format!(", {field}")).unwrap_or_default();
    printable(&format!("{} (line {}{field})", row.label, row.line)).into_owned()
}
