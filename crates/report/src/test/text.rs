//! The report for people: the cases, then what failed, then the totals, so that the verdict is in view.

use std::io::{self, Write};

use atrx_engine::{Diagnostic, Level};
use atrx_runner::CaseResult;

use super::run::TestRun;
use super::{listing, totals};
use crate::diagnostics::snippet;
use crate::output::{Output, Palette};
use crate::status::Status;
use crate::{safe, words};

/// Above this many rules, cases are listed only on request.
pub(super) const MAX_LISTED_RULES: usize = 3;
/// Above this many failures, each gets one line unless more is asked for.
const MAX_SNIPPETS: usize = 10;

pub(super) fn write(
    out: &mut Output,
    run: &TestRun,
    listed: bool,
    verbose: bool,
) -> io::Result<()> {
    let report = &run.report;
    if listed {
        for rule in report.rules.iter().filter(|rule| !rule.cases.is_empty()) {
            listing::write(out, run, rule, verbose)?;
        }
    }
    write_failures(out, run, verbose)?;
    if report.cases().next().is_some() {
        totals::write(out, run, verbose)?;
    }
    let Palette { good, bad, dim, .. } = out.palette();
    if !listed {
        writeln!(
            out,
            "{dim}For each case, and the rules that match it: --id ID for one rule, or --verbose.{dim:#}"
        )?;
    }
    let style = if run.status() == Status::Clean {
        good
    } else {
        bad
    };
    writeln!(out, "{style}{}{style:#}", run.verdict())
}

fn write_failures(out: &mut Output, run: &TestRun, verbose: bool) -> io::Result<()> {
    let failures = run
        .report
        .cases()
        .filter_map(|result| Some((result, run.failure(result)?)));
    // Stale labels can run to hundreds, and must not bury a missed attack.
    let (labels, cases): (Vec<_>, Vec<_>) =
        failures.partition(|(result, _)| result.outcome.is_wrong_label());
    let palette = out.palette();
    for group in [labels, cases] {
        if verbose || group.len() <= MAX_SNIPPETS {
            for (_, failure) in &group {
                writeln!(out, "{}\n", snippet::render(failure, palette))?;
            }
            continue;
        }
        for file in group.chunk_by(|(a, _), (b, _)| a.rule.id == b.rule.id) {
            let (rule, bold) = (file[0].0.rule, palette.bold);
            writeln!(
                out,
                "{bold}{}{bold:#}  {}",
                safe::printable(&rule.id),
                safe::printable(rule.source.name())
            )?;
            file.iter()
                .try_for_each(|(result, failure)| write_brief(out, result, failure))?;
        }
        writeln!(out)?;
    }
    Ok(())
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
    let (line, name) = (result.position().0, result.case.name());
    writeln!(
        out,
        "  line {line:<4} {style}{:<16}{style:#}  {name}: {why}",
        failure.code
    )
}
