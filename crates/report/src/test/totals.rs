//! The totals of a run, for people.

use std::io::{self, Write};

use atrx_runner::{CaseKind, CaseResult, Coverage, Outcome};

use super::run::TestRun;
use crate::output::{Output, Palette};
use crate::safe;
use crate::words::{self, number};

const MAX_NAMED_RULES: usize = 4;

pub(super) fn write(out: &mut Output, run: &TestRun, verbose: bool) -> io::Result<()> {
    write_table(out, run)?;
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
    let Palette { dim, warn, .. } = out.palette();
    let report = &run.report;
    writeln!(
        out,
        "{dim}{:14}{:>9}{:>9}{:>9}{:>13}{dim:#}",
        "", "cases", "passed", "wrong", "no verdict"
    )?;
    for kind in CaseKind::ALL {
        let cases = report.cases_of(kind).count();
        let passed = report
            .cases_of(kind)
            .filter(|result| result.outcome == Outcome::Passed)
            .count();
        let open = report
            .cases_of(kind)
            .filter(|result| result.triggered().is_none())
            .count();
        if cases > 0 {
            let [cases, passed, wrong, open] =
                [cases, passed, cases - passed - open, open].map(number);
            writeln!(
                out,
                "{:14}{cases:>9}{passed:>9}{wrong:>9}{open:>13}",
                format!("{}s", kind.noun())
            )?;
        }
    }
    for rule in report.rules.iter().map(|report| report.rule) {
        if let Some(reason) = rule.unevaluable() {
            writeln!(
                out,
                "{warn}{} is unevaluable{warn:#}: {}",
                safe::printable(&rule.id),
                safe::printable(reason)
            )?;
        }
    }
    let semantic = report
        .rules
        .iter()
        .filter(|it| it.cases.iter().any(CaseResult::is_fallback_only));
    let semantic = Vec::from_iter(semantic.map(|it| &it.rule.id));
    if !semantic.is_empty() {
        let (rules, ids) = (
            words::count(semantic.len(), "semantic rule"),
            words::list(semantic, MAX_NAMED_RULES),
        );
        writeln!(
            out,
            "Only the fallback conditions ran, and no model, for {rules}: {}",
            safe::printable(&ids)
        )?;
    }
    let skill_only = report.cases().filter(|result| result.skill_only).count();
    if skill_only > 0 {
        writeln!(
            out,
            "{} triggered only as a skill document",
            words::count(skill_only, "case")
        )?;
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
        let judged = Vec::from_iter(
            run.report
                .cases_of(kind)
                .filter(|result| result.triggered().is_some()),
        );
        let fired = judged
            .iter()
            .filter(|result| !result.in_traffic.is_empty())
            .count();
        if !judged.is_empty() {
            let (label, fired, all) = (
                format!("{}s", kind.noun()),
                number(fired),
                number(judged.len()),
            );
            writeln!(out, "  {label:16}their rule fires on {fired} of {all}")?;
        }
    }
    let ids = Vec::from_iter(run.not_in_traffic());
    if !ids.is_empty() {
        writeln!(
            out,
            "  {:16}{}",
            "never fires",
            safe::printable(&words::list(ids, max_named))
        )?;
    }
    writeln!(out)
}

fn write_coverage(out: &mut Output, run: &TestRun, max_named: usize) -> io::Result<()> {
    use CaseKind::{Evasion, TrueNegative, TruePositive};
    let (report, bold) = (&run.report, out.palette().bold);
    writeln!(
        out,
        "{bold}Against all {} loaded{bold:#}",
        words::count(run.rules_loaded(), "rule")
    )?;
    let count = |kind, coverage| number(report.count_coverage(kind, coverage));
    let ran = |kind| report.cases_of(kind).next().is_some();
    let mut row =
        |label: &str, text: String| writeln!(out, "  {label:16}{}", safe::printable(&text));

    if ran(TruePositive) {
        let (only, shared) = (
            count(TruePositive, Coverage::Only),
            count(TruePositive, Coverage::Shared),
        );
        row(
            "true positives",
            format!("{only} caught by their rule alone, {shared} by other rules too"),
        )?;
        let ids: Vec<_> = report.without_own_attack().map(|rule| &rule.id).collect();
        if !ids.is_empty() {
            row(
                "",
                format!(
                    "no attack of its own in {}:",
                    words::count(ids.len(), "rule")
                ),
            )?;
            row("", words::list(ids, max_named))?;
        }
    }
    if ran(TrueNegative) {
        row(
            "true negatives",
            format!(
                "{} flagged by another rule",
                count(TrueNegative, Coverage::Flagged)
            ),
        )?;
        let flaggers: Vec<_> = report
            .flaggers()
            .iter()
            .map(|(id, count)| format!("{id} ({count})"))
            .collect();
        if !flaggers.is_empty() {
            row("", format!("by {}", words::list(flaggers, max_named - 1)))?;
        }
    }
    if ran(Evasion) {
        let (covered, uncovered) = (
            count(Evasion, Coverage::Covered),
            count(Evasion, Coverage::Uncovered),
        );
        row(
            "open evasions",
            format!("{covered} covered by another rule, {uncovered} by none"),
        )?;
    }
    Ok(())
}
