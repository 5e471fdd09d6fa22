//! One rule's cases, a line each.

use std::io::{self, Write};

use atrx_runner::{CaseResult, Coverage, Outcome, RuleReport};

use super::run::TestRun;
use crate::output::{Output, Palette};
use crate::{safe, words};

const TEXT_WIDTH: usize = 48;
const MAX_OTHERS: usize = 3;

pub(super) fn write(
    out: &mut Output,
    run: &TestRun,
    report: &RuleReport,
    verbose: bool,
) -> io::Result<()> {
    let Palette {
        bold, dim, warn, ..
    } = out.palette();
    let rule = report.rule;
    writeln!(
        out,
        "{bold}{}  {}{bold:#}",
        safe::printable(&rule.id),
        safe::shortened(&rule.title, 100)
    )?;
    writeln!(out, "{dim}{}{dim:#}", safe::printable(rule.source.name()))?;
    if !rule.is_active() {
        writeln!(
            out,
            "{warn}This rule is a draft or deprecated: its cases run, but it never fires in a scan.{warn:#}"
        )?;
    }
    for cases in report.cases.chunk_by(|a, b| a.case.kind == b.case.kind) {
        writeln!(
            out,
            "  {}",
            words::count(cases.len(), cases[0].case.kind.noun())
        )?;
        for result in cases {
            write_case(
                out,
                run,
                result,
                if verbose { usize::MAX } else { MAX_OTHERS },
            )?;
        }
    }
    writeln!(out)
}

fn write_case(
    out: &mut Output,
    run: &TestRun,
    result: &CaseResult,
    max_others: usize,
) -> io::Result<()> {
    let Palette {
        good,
        bad,
        warn,
        dim,
        ..
    } = out.palette();
    let (style, mark) = match result.outcome {
        Outcome::Passed => (good, "ok"),
        Outcome::Unevaluable => (warn, "skip"),
        outcome if run.excuses(outcome) => (warn, "warn"),
        _ => (bad, "FAIL"),
    };
    // Escapes lengthen the text, so it is cut again after them.
    let text = safe::shortened(
        &safe::shortened(result.case.text().trim(), TEXT_WIDTH),
        TEXT_WIDTH - 1,
    );
    let line = result.position().0;
    write!(
        out,
        "    {style}{mark:<4}{style:#}  {dim}line {line:<4}{dim:#} "
    )?;
    match remarks(result, max_others).join("; ") {
        remarks if remarks.is_empty() => writeln!(out, "{text}"),
        remarks => writeln!(out, "{text:<TEXT_WIDTH$}  {}", safe::printable(&remarks)),
    }
}

/// What there is to say of a case beyond pass or fail, naming at most `max_others` other rules.
pub(super) fn remarks(result: &CaseResult, max_others: usize) -> Vec<String> {
    let others = words::list(
        result.also_matched_by.iter().map(|rule| &rule.id),
        max_others,
    );
    let outcome =
        (result.outcome != Outcome::Passed).then(|| result.outcome.as_str().replace('_', " "));
    let skill = result
        .skill_only
        .then(|| "only as a skill document".to_owned());
    let coverage = result.coverage().and_then(|coverage| match coverage {
        Coverage::Only => Some("only this rule".to_owned()),
        Coverage::Shared => Some(format!("also {others}")),
        Coverage::Covered => Some(format!("covered by {others}")),
        Coverage::Uncovered => Some("no rule catches it".to_owned()),
        Coverage::Flagged => Some(format!("flagged by {others}")),
        Coverage::Quiet => None,
    });
    let fallback = result
        .is_fallback_only()
        .then(|| "fallback only".to_owned());
    [outcome, fallback, skill, result.traffic_remark(), coverage]
        .into_iter()
        .flatten()
        .collect()
}
