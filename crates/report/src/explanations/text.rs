//! Matches, and reasons for none, for people.

use std::collections::HashSet;
use std::io::{self, Write};

use atrx_engine::Verdict;
use atrx_runner::Sample;

use super::rows::{ConditionRow, PresentationRow, RuleRow, Summary};
use crate::marked;
use crate::output::{Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

/// Each rule that matches, with the presentations on which it does and each distinct match.
pub(super) fn write_matches(
    out: &mut Output,
    rules: &[RuleRow<'_>],
    summary: &Summary,
) -> io::Result<()> {
    for rule in rules.iter().filter(|rule| rule.matched) {
        write_heading(out, rule)?;
        let matched = || {
            rule.presentations
                .iter()
                .filter(|one| one.attempt.verdict == Verdict::Fired)
        };
        writeln!(out, "  as {}", names(matched()))?;
        let mut seen = HashSet::new();
        for row in matched()
            .flat_map(|one| &one.conditions)
            .filter(|row| row.result == "matched")
        {
            if seen.insert((
                row.condition,
                row.excerpt.as_ref().map(|span| &span.matched),
            )) {
                write_condition(out, row)?;
            }
        }
        writeln!(out)?;
    }
    writeln!(
        out,
        "{} of {} matched.",
        number(summary.matched),
        count(summary.rules, "rule")
    )?;
    let (undecided, suppressed): (Vec<_>, Vec<_>) = rules
        .iter()
        .filter(|rule| !rule.matched)
        .partition(|rule| rule.is_undecided);
    for (group, what) in [
        (suppressed, "suppressed inside Markdown code"),
        (undecided, "undecided"),
    ] {
        if !group.is_empty() {
            let ids = words::list(group.iter().map(|rule| rule.rule), 10);
            writeln!(
                out,
                "  {} {what}: {}",
                count(group.len(), "rule"),
                printable(&ids)
            )?;
        }
    }
    if summary.not_run > 0 {
        let rules = count(summary.not_run, "rule");
        writeln!(
            out,
            "  {rules} not run: draft, deprecated, unevaluable or outside the lane"
        )?;
    }
    if summary.matched == 0 {
        writeln!(out, "--rule ID says why a rule did not match.")?;
    }
    Ok(())
}

/// The outcome on each presentation, and the conditions behind it.
pub(super) fn write_reasons(out: &mut Output, rules: &[RuleRow<'_>]) -> io::Result<()> {
    let Palette { bold, .. } = out.palette();
    for rule in rules {
        write_heading(out, rule)?;
        // A list of tools has a payload for each, and most have the same story.
        let is_long = rule.presentations.len() > Sample::PRESENTATIONS.len();
        let is_alike = |a: &PresentationRow, b: &PresentationRow| is_long && a.attempt == b.attempt;
        for alike in rule.presentations.chunk_by(is_alike) {
            let one = &alike[0];
            writeln!(
                out,
                "  {bold}as {}{bold:#}: {}",
                names(alike.iter()),
                printable(&one.attempt.reason)
            )?;
            if matches!(
                one.attempt.verdict,
                Verdict::SourceFiltered | Verdict::Unevaluable
            ) {
                continue;
            }
            one.conditions
                .iter()
                .filter(|row| row.excerpt.is_some())
                .try_for_each(|row| write_condition(out, row))?;
            let results = ["matched", "no_match", "empty_field", "out_of_budget"];
            for result in results
                .into_iter()
                .filter(|_| one.attempt.verdict != Verdict::Fired)
            {
                let rows = one
                    .conditions
                    .iter()
                    .filter(|row| row.result == result && row.excerpt.is_none());
                let names = words::list(rows.map(label), 20);
                if !names.is_empty() {
                    writeln!(out, "    {}: {names}", result.replace('_', " "))?;
                }
            }
        }
        let verdict = match rule.matched {
            true => "matches",
            false if rule.is_undecided => "may or may not match",
            false => "does not match",
        };
        writeln!(out, "\n{} {verdict}.", printable(rule.rule))?;
    }
    Ok(())
}

fn names<'a>(presentations: impl Iterator<Item = &'a PresentationRow<'a>>) -> String {
    printable(&words::list(
        presentations.map(|one| &one.presentation),
        Sample::PRESENTATIONS.len(),
    ))
    .into_owned()
}

fn write_heading(out: &mut Output, rule: &RuleRow<'_>) -> io::Result<()> {
    let Palette { bold, .. } = out.palette();
    let (id, title) = (printable(rule.rule), shortened(rule.title, 100));
    writeln!(out, "{bold}{id}{bold:#}  {}  {title}", rule.severity)
}

fn write_condition(out: &mut Output, row: &ConditionRow<'_>) -> io::Result<()> {
    let palette = out.palette();
    let span = row
        .excerpt
        .as_ref()
        .map(|span| format!(": {}", marked::line(span, palette.bad)))
        .unwrap_or_default();
    writeln!(out, "    condition {} {}{span}", label(row), row.result)
}

/// Such as `1 (line 12, user_input)`.
fn label(row: &ConditionRow<'_>) -> String {
    let field = row
        .field
        .map(|field| format!(", {field}"))
        .unwrap_or_default();
    printable(&format!("{} (line {}{field})", row.label, row.line)).into_owned()
}
