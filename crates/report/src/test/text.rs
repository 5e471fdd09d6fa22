//! The report for people: the cases, then what failed, then the totals, so that the verdict is in
//! view.

use std::io::{self, Write};

use atrx_engine::{Diagnostic, Level};
use atrx_runner::CaseResult;

use super::run::TestRun;
use super::{cases, totals};
use crate::diagnostics::snippet;
use crate::output::Output;
use crate::{safe, words};

/// Above this many rules, cases are listed only on request.
pub(super) const MAX_LISTED_RULES: usize = 3;
/// Above this many failures, each gets one line unless more is asked for.
const MAX_SNIPPETS: usize = 10;

pub(super) fn write(
    out: &mut Output,
    run: &TestRun,
    lists_cases: bool,
    verbose: bool,
) -> io::Result<()> {
    let report = &run.report;
    if lists_cases {
        write_cases(out, run, verbose)?;
    }
    let max_snippets = if verbose { usize::MAX } else { MAX_SNIPPETS };
    write_failures(out, run, max_snippets)?;
    if report.cases().next().is_some() {
        totals::write(out, run, verbose)?;
    }
    let palette = out.palette();
    let dim = palette.dim;
    if !lists_cases {
        writeln!(
            out,
            "{dim}For each case, and the rules that match it: \
             --id ID for one rule, or --verbose.{dim:#}"
        )?;
    }
    let style = palette.verdict_style(run.status());
    writeln!(out, "{style}{}{style:#}", run.verdict())
}

pub(super) fn write_cases(out: &mut Output, run: &TestRun, verbose: bool) -> io::Result<()> {
    for rule in &run.report.rules {
        if !rule.cases.is_empty() {
            cases::write(out, run, rule, verbose)?;
        }
    }
    Ok(())
}

/// Above `max_snippets` failures of one sort, each gets one line.
pub(super) fn write_failures(
    out: &mut Output,
    run: &TestRun,
    max_snippets: usize,
) -> io::Result<()> {
    let mut wrong_labels = Vec::new();
    let mut others = Vec::new();
    for result in run.report.cases() {
        let Some(failure) = run.failure(result) else {
            continue;
        };
        if result.outcome.is_wrong_label() {
            wrong_labels.push((result, failure));
        } else {
            others.push((result, failure));
        }
    }
    // Stale labels can run to hundreds, so they go first, where they can't bury a missed attack.
    write_group(out, &wrong_labels, max_snippets)?;
    write_group(out, &others, max_snippets)
}

fn write_group(
    out: &mut Output,
    failures: &[(&CaseResult, Diagnostic)],
    max_snippets: usize,
) -> io::Result<()> {
    let palette = out.palette();
    if failures.len() <= max_snippets {
        for (_, failure) in failures {
            writeln!(out, "{}\n", snippet::render(failure, palette))?;
        }
        return Ok(());
    }
    let bold = palette.bold;
    for of_rule in failures.chunk_by(|(a, _), (b, _)| a.rule.id == b.rule.id) {
        let (first, _) = of_rule[0];
        let id = safe::printable(&first.rule.id);
        let file = safe::printable(first.rule.source.name());
        writeln!(out, "{bold}{id}{bold:#}  {file}")?;
        for (result, failure) in of_rule {
            write_brief(out, result, failure)?;
        }
    }
    writeln!(out)
}

fn write_brief(out: &mut Output, result: &CaseResult, failure: &Diagnostic) -> io::Result<()> {
    let style = if failure.level == Level::Error {
        out.palette().bad
    } else {
        out.palette().warn
    };
    let why = match result.matched_conditions().as_slice() {
        [] => "no condition matched".to_owned(),
        [one] => format!("condition {one} matched"),
        many => format!(
            "conditions {} matched",
            words::list(many.iter().map(usize::to_string), 6)
        ),
    };
    let (line, _) = result.position();
    let name = result.case.name();
    writeln!(
        out,
        "  line {line:<4} {style}{:<16}{style:#}  {name}: {why}",
        failure.code
    )
}
