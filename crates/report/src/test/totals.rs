//! The totals of a run, for people.

use std::io::{self, Write};

use atrx_runner::{CaseKind, CaseResult, Coverage, Outcome};

use super::run::TestRun;
use crate::output::Output;
use crate::safe;
use crate::words::{self, number};

const MAX_NAMED_RULES: usize = 4;

pub(super) fn write(out: &mut Output, run: &TestRun, verbose: bool) -> io::Result<()> {
    write_table(out, run)?;
    write_unevaluable(out, run)?;
    write_caveats(out, run)?;
    let max_named = if verbose { usize::MAX } else { MAX_NAMED_RULES };
    if !run.is_all_unevaluable() {
        write_traffic(out, run, max_named)?;
    }
    if run.uniqueness_checked() {
        write_coverage(out, run, max_named)?;
    } else {
        writeln!(
            out,
            "Uniqueness was not checked: no other rule is loaded. Add a pack with --rules."
        )?;
    }
    writeln!(out)
}

fn write_table(out: &mut Output, run: &TestRun) -> io::Result<()> {
    let dim = out.palette().dim;
    writeln!(
        out,
        "{dim}{:14}{:>9}{:>9}{:>9}{:>13}{dim:#}",
        "", "cases", "passed", "wrong", "no verdict"
    )?;
    for kind in CaseKind::ALL {
        let mut passed = 0;
        let mut wrong = 0;
        let mut no_verdict = 0;
        for result in run.report.cases_of(kind) {
            if result.outcome == Outcome::Passed {
                passed += 1;
            } else if result.triggered().is_some() {
                wrong += 1;
            } else {
                no_verdict += 1;
            }
        }
        let cases = passed + wrong + no_verdict;
        if cases > 0 {
            let label = format!("{}s", kind.noun());
            let [cases, passed, wrong, no_verdict] = [cases, passed, wrong, no_verdict].map(number);
            writeln!(
                out,
                "{label:14}{cases:>9}{passed:>9}{wrong:>9}{no_verdict:>13}"
            )?;
        }
    }
    Ok(())
}

/// Names the rules that were not run, or were run without some of their conditions.
pub(super) fn write_unevaluable(out: &mut Output, run: &TestRun) -> io::Result<()> {
    let warn = out.palette().warn;
    for tested in &run.report.rules {
        let id = safe::printable(&tested.rule.id);
        if let Some(reason) = tested.rule.unevaluable() {
            let reason = safe::printable(reason);
            writeln!(out, "{warn}{id} is unevaluable{warn:#}: {reason}")?;
        }
        if let Some(reason) = tested.rule.partly_unevaluable() {
            let reason = safe::printable(&reason);
            writeln!(out, "{warn}{id} is partly unevaluable{warn:#}: {reason}")?;
        }
    }
    Ok(())
}

/// Names the rules that ran with no model, and counts the cases that only a skill document
/// triggers.
fn write_caveats(out: &mut Output, run: &TestRun) -> io::Result<()> {
    let mut semantic = Vec::new();
    for tested in &run.report.rules {
        if tested.cases.iter().any(CaseResult::is_fallback_only) {
            semantic.push(&tested.rule.id);
        }
    }
    if !semantic.is_empty() {
        let rules = words::count(semantic.len(), "semantic rule");
        let ids = words::list(semantic, MAX_NAMED_RULES);
        writeln!(
            out,
            "Only the fallback conditions ran, and no model, for {rules}: {}",
            safe::printable(&ids)
        )?;
    }
    let skill_only = run.report.cases().filter(|case| case.skill_only).count();
    if skill_only > 0 {
        let cases = words::count(skill_only, "case");
        writeln!(out, "{cases} triggered only as a skill document")?;
    }
    writeln!(out)
}

fn write_traffic(out: &mut Output, run: &TestRun, max_named: usize) -> io::Result<()> {
    let bold = out.palette().bold;
    writeln!(
        out,
        "{bold}In traffic, as a call, a definition or a result{bold:#}"
    )?;
    for kind in CaseKind::ALL {
        let mut decided = 0;
        let mut fired = 0;
        for result in run.report.cases_of(kind) {
            if result.triggered().is_some() {
                decided += 1;
                if !result.in_traffic.is_empty() {
                    fired += 1;
                }
            }
        }
        if decided > 0 {
            let text = format!(
                "their rule fires on {} of {}",
                number(fired),
                number(decided)
            );
            write_row(out, &format!("{}s", kind.noun()), &text)?;
        }
    }
    let ids: Vec<_> = run.not_in_traffic().collect();
    if !ids.is_empty() {
        write_row(out, "never fires", &words::list(ids, max_named))?;
    }
    writeln!(out)
}

fn write_coverage(out: &mut Output, run: &TestRun, max_named: usize) -> io::Result<()> {
    use CaseKind::{Evasion, TrueNegative, TruePositive};
    let report = &run.report;
    let bold = out.palette().bold;
    let rules = words::count(run.rules_loaded(), "rule");
    writeln!(out, "{bold}Against all {rules} loaded{bold:#}")?;
    let count = |kind, coverage| number(report.count_coverage(kind, coverage));
    let has_cases = |kind| report.cases_of(kind).next().is_some();

    if has_cases(TruePositive) {
        let only = count(TruePositive, Coverage::Only);
        let shared = count(TruePositive, Coverage::Shared);
        let text = format!("{only} caught by their rule alone, {shared} by other rules too");
        write_row(out, "true positives", &text)?;
        let ids: Vec<_> = report.without_own_attack().map(|rule| &rule.id).collect();
        if !ids.is_empty() {
            let rules = words::count(ids.len(), "rule");
            write_row(out, "", &format!("no attack of its own in {rules}:"))?;
            write_row(out, "", &words::list(ids, max_named))?;
        }
    }
    if has_cases(TrueNegative) {
        let flagged = count(TrueNegative, Coverage::Flagged);
        let text = format!("{flagged} flagged by another rule");
        write_row(out, "true negatives", &text)?;
        let flagging_rules = report.flagging_rules();
        if !flagging_rules.is_empty() {
            let named = flagging_rules
                .iter()
                .map(|(id, count)| format!("{id} ({count})"));
            let text = format!("by {}", words::list(named, max_named - 1));
            write_row(out, "", &text)?;
        }
    }
    if has_cases(Evasion) {
        let covered = count(Evasion, Coverage::Covered);
        let uncovered = count(Evasion, Coverage::Uncovered);
        let text = format!("{covered} covered by another rule, {uncovered} by none");
        write_row(out, "open evasions", &text)?;
    }
    Ok(())
}

fn write_row(out: &mut Output, label: &str, text: &str) -> io::Result<()> {
    writeln!(out, "  {label:16}{}", safe::printable(text))
}
