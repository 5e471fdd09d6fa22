//! One rule's cases, a line each.

use std::borrow::Cow;
use std::io::{self, Write};

use atrx_engine::Case;
use atrx_runner::{CaseResult, Coverage, Outcome, RuleReport};
use serde_json::Value;

use super::run::TestRun;
use crate::output::{Output, Palette};
use crate::{safe, words};

const TEXT_WIDTH: usize = 48;
/// How many of the other rules that match a case are named, unless more is asked for.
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
            "{warn}This rule is a draft or deprecated: its cases run, \
             but it never fires in a scan.{warn:#}"
        )?;
    }
    let max_others = if verbose { usize::MAX } else { MAX_OTHERS };
    for cases in report.cases.chunk_by(|a, b| a.case.kind == b.case.kind) {
        let noun = cases[0].case.kind.noun();
        writeln!(out, "  {}", words::count(cases.len(), noun))?;
        for result in cases {
            write_case(out, run, result, max_others)?;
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
    let text = safe::shortened(preview(&result.case).trim(), TEXT_WIDTH);
    let text = safe::shortened(&text, TEXT_WIDTH - 1);
    let (line, _) = result.position();
    write!(
        out,
        "    {style}{mark:<4}{style:#}  {dim}line {line:<4}{dim:#} "
    )?;
    let remarks = remarks(result, max_others).join("; ");
    if remarks.is_empty() {
        writeln!(out, "{text}")
    } else {
        writeln!(out, "{text:<TEXT_WIDTH$}  {}", safe::printable(&remarks))
    }
}

/// The text that tells a case from the others. Messages all start alike, so of those it is what the
/// last one says.
fn preview(case: &Case) -> Cow<'_, str> {
    if case.log.is_none() {
        return case.text().into();
    }
    // An earlier message may be what shows that a value is a secret.
    let messages = safe::masked(case.text());
    let last = messages.lines().last().unwrap_or_default();
    let last: Value = serde_json::from_str(last).unwrap_or_default();
    let call = &last["params"];
    match (
        call["name"].as_str(),
        last["result"]["content"][0]["text"].as_str(),
    ) {
        (Some(tool), _) => format!("{tool} {}", call["arguments"]).into(),
        (_, Some(result)) => result.to_owned().into(),
        _ => messages,
    }
}

/// What there is to say of a case beyond pass or fail, naming at most `max_others` other rules.
pub(super) fn remarks(result: &CaseResult, max_others: usize) -> Vec<String> {
    let mut remarks = Vec::new();
    if result.outcome != Outcome::Passed {
        remarks.push(result.outcome.as_str().replace('_', " "));
    }
    if result.is_fallback_only() {
        remarks.push("fallback only".into());
    }
    if result.skill_only {
        remarks.push("only as a skill document".into());
    }
    if let Some(remark) = result.traffic_remark() {
        remarks.push(remark);
    }
    let other_ids = result.also_matched_by.iter().map(|rule| &rule.id);
    let others = words::list(other_ids, max_others);
    match result.coverage() {
        Some(Coverage::Only) => remarks.push("only this rule".into()),
        Some(Coverage::Shared) => remarks.push(format!("also {others}")),
        Some(Coverage::Covered) => remarks.push(format!("covered by {others}")),
        Some(Coverage::Uncovered) => remarks.push("no rule catches it".into()),
        Some(Coverage::Flagged) => remarks.push(format!("flagged by {others}")),
        Some(Coverage::Unflagged) | None => {}
    }
    remarks
}
