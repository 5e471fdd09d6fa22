//! Matches, and reasons for none, for people.

use std::collections::HashSet;
use std::io::{self, Write};

use atrx_engine::Verdict;
use atrx_runner::Sample;

use super::rows::{ConditionRow, PresentationRow, RuleRow, SummaryRow};
use crate::marked;
use crate::output::{self, Output};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

/// Writes each rule that matches, and then the totals.
pub(super) fn write_matches(
    out: &mut Output,
    rules: &[RuleRow<'_>],
    summary: &SummaryRow,
) -> io::Result<()> {
    let mut undecided = Vec::new();
    let mut suppressed = Vec::new();
    for rule in rules {
        if rule.matched {
            write_match(out, rule)?;
        } else if rule.is_undecided {
            undecided.push(rule.rule);
        } else {
            suppressed.push(rule.rule);
        }
    }
    let total = count(summary.rules, "rule");
    writeln!(out, "{} of {total} matched.", number(summary.matched))?;
    write_ids(out, "suppressed inside Markdown code", &suppressed)?;
    write_ids(out, "undecided", &undecided)?;
    let remark = "not run: draft, deprecated, unevaluable or outside the lane";
    output::write_counts(out, &[(summary.not_run as u64, "rule", remark)])?;
    write_partly_unevaluable(out, summary)?;
    if summary.matched == 0 {
        writeln!(out, "--rule ID says why a rule did not match.")?;
    }
    Ok(())
}

fn write_partly_unevaluable(out: &mut Output, summary: &SummaryRow) -> io::Result<()> {
    let warn = out.palette().warn;
    for entry in &summary.partly_unevaluable {
        let id = printable(&entry.rule);
        let reason = printable(&entry.reason);
        writeln!(out, "{warn}{id} is partly unevaluable{warn:#}: {reason}")?;
    }
    Ok(())
}

/// Writes the presentations on which a rule matches, and each distinct match.
fn write_match(out: &mut Output, rule: &RuleRow<'_>) -> io::Result<()> {
    write_heading(out, rule)?;
    let mut fired: Vec<_> = rule.presentations.iter().collect();
    fired.retain(|presentation| presentation.attempt.verdict == Verdict::Fired);
    writeln!(out, "  as {}", names(fired.iter().copied()))?;
    let mut seen = HashSet::new();
    for presentation in fired {
        for row in &presentation.conditions {
            let matched = row.excerpt.map(|excerpt| &excerpt.matched);
            if row.result == "matched" && seen.insert((row.condition, matched)) {
                write_condition(out, row)?;
            }
        }
    }
    writeln!(out)
}

fn write_ids(out: &mut Output, remark: &str, ids: &[&str]) -> io::Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let rules = count(ids.len(), "rule");
    let named = words::list(ids, 10);
    writeln!(out, "  {rules} {remark}: {}", printable(&named))
}

/// Writes the outcome on each presentation, and the conditions behind it.
pub(super) fn write_reasons(
    out: &mut Output,
    rules: &[RuleRow<'_>],
    summary: &SummaryRow,
) -> io::Result<()> {
    let bold = out.palette().bold;
    for rule in rules {
        write_heading(out, rule)?;
        // A list of tools has a presentation for each tool, and most have the same outcome.
        let is_long = rule.presentations.len() > Sample::PRESENTATIONS.len();
        let is_alike = |a: &PresentationRow, b: &PresentationRow| is_long && a.attempt == b.attempt;
        for alike in rule.presentations.chunk_by(is_alike) {
            let reason = printable(&alike[0].attempt.reason);
            writeln!(out, "  {bold}as {}{bold:#}: {reason}", names(alike.iter()))?;
            write_conditions(out, &alike[0])?;
        }
        let verdict = if rule.matched {
            "matches"
        } else if rule.is_undecided || rule.rests_on_unevaluable {
            "may or may not match"
        } else {
            "does not match"
        };
        writeln!(out, "\n{} {verdict}.", printable(rule.rule))?;
    }
    write_partly_unevaluable(out, summary)
}

/// Writes each condition that has an excerpt. If the rule did not fire, the others follow, grouped
/// by their result.
fn write_conditions(out: &mut Output, presentation: &PresentationRow<'_>) -> io::Result<()> {
    let verdict = &presentation.attempt.verdict;
    if *verdict == Verdict::SourceFiltered {
        return Ok(());
    }
    let mut others = Vec::new();
    for row in &presentation.conditions {
        if row.excerpt.is_some() {
            write_condition(out, row)?;
        } else {
            others.push(row);
        }
    }
    if *verdict == Verdict::Fired {
        return Ok(());
    }
    for result in [
        "matched",
        "no_match",
        "empty_field",
        "out_of_budget",
        "unevaluable",
    ] {
        let rows = others.iter().filter(|row| row.result == result);
        let labels = words::list(rows.map(|row| label(row)), 20);
        if !labels.is_empty() {
            writeln!(out, "    {}: {labels}", result.replace('_', " "))?;
        }
    }
    Ok(())
}

fn names<'a>(presentations: impl Iterator<Item = &'a PresentationRow<'a>>) -> String {
    let names = presentations.map(|row| row.presentation);
    printable(&words::list(names, Sample::PRESENTATIONS.len())).into_owned()
}

fn write_heading(out: &mut Output, rule: &RuleRow<'_>) -> io::Result<()> {
    let bold = out.palette().bold;
    let id = printable(rule.rule);
    let title = shortened(rule.title, 100);
    writeln!(out, "{bold}{id}{bold:#}  {}  {title}", rule.severity)
}

fn write_condition(out: &mut Output, row: &ConditionRow<'_>) -> io::Result<()> {
    let bad = out.palette().bad;
    write!(out, "    condition {} {}", label(row), row.result)?;
    if let Some(excerpt) = row.excerpt {
        write!(out, ": {}", marked::line(excerpt, bad))?;
    }
    if let Some(provenance) = row.provenance {
        let provenance = shortened(&provenance.to_string(), 500);
        write!(out, "\n      provenance: {provenance}")?;
    }
    writeln!(out)
}

/// A condition's printable label and place, such as `1 (line 12, user_input)`.
fn label(row: &ConditionRow<'_>) -> String {
    let label = match row.field {
        Some(field) => format!("{} (line {}, {field})", row.label, row.line),
        None => format!("{} (line {})", row.label, row.line),
    };
    printable(&label).into_owned()
}
