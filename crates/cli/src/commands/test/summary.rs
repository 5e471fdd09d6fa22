//! The totals of a run, for people.

use std::io::{self, Write};

use atrx_runner::{CaseKind, Coverage, Outcome};

use super::run::TestRun;
use crate::output::{Output, Palette};
use crate::safe;
use crate::words::{self, number};

const MAX_NAMED_RULES: usize = 4;

pub(super) fn write(out: &mut Output, run: &TestRun, verbose: bool) -> io::Result<()> {
    write_table(out, run)?;
    if run.uniqueness_checked() {
        write_coverage(out, run, if verbose { usize::MAX } else { MAX_NAMED_RULES })?;
    } else {
        writeln!(out, "Uniqueness was not checked: no other rule is loaded. Add a pack with --rules.")?;
    }
    writeln!(out)
}

fn write_table(out: &mut Output, run: &TestRun) -> io::Result<()> {
    let Palette { dim, warn, .. } = out.palette();
    let report = &run.report;
    writeln!(out, "{dim}{:14}{:>9}{:>9}{:>9}{:>13}{dim:#}", "", "cases", "passed", "wrong", "no verdict")?;
    for kind in CaseKind::ALL {
        let cases = report.cases_of(kind).count();
        let passed = report.cases_of(kind).filter(|result| result.outcome == Outcome::Passed).count();
        let open = report.cases_of(kind).filter(|result| result.triggered().is_none()).count();
        if cases > 0 {
            let [cases, passed, wrong, open] = [cases, passed, cases - passed - open, open].map(number);
            writeln!(out, "{:14}{cases:>9}{passed:>9}{wrong:>9}{open:>13}", format!("{}s", kind.noun()))?;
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
    let skill_only = report.cases().filter(|result| result.skill_only).count();
    if skill_only > 0 {
        writeln!(out, "{} triggered only as a skill document", words::count(skill_only, "case"))?;
    }
    writeln!(out)
}

fn write_coverage(out: &mut Output, run: &TestRun, max_named: usize) -> io::Result<()> {
    use CaseKind::{Evasion, TrueNegative, TruePositive};
    let (report, bold) = (&run.report, out.palette().bold);
    writeln!(out, "{bold}Against all {} loaded{bold:#}", words::count(run.rules_loaded(), "rule"))?;
    let count = |kind, coverage| number(report.count_coverage(kind, coverage));
    let ran = |kind| report.cases_of(kind).next().is_some();
    let mut row = |label: &str, text: String| writeln!(out, "  {label:16}{}", safe::printable(&text));

    if ran(TruePositive) {
        let (only, shared) = (count(TruePositive, Coverage::Only), count(TruePositive, Coverage::Shared));
        row("true positives", format!("{only} caught by their rule alone, {shared} by other rules too"))?;
        let ids: Vec<_> = report.without_own_attack().map(|rule| &rule.id).collect();
        if !ids.is_empty() {
            row("", format!("no attack of its own in {}:", words::count(ids.len(), "rule")))?;
            row("", words::list(ids, max_named))?;
        }
    }
    if ran(TrueNegative) {
        row("true negatives", format!("{} flagged by another rule", count(TrueNegative, Coverage::Flagged)))?;
        let flaggers: Vec<_> =
            report.flaggers().iter().map(|(id, count)| format!("{id} ({count})")).collect();
        if !flaggers.is_empty() {
            row("", format!("by {}", words::list(flaggers, max_named - 1)))?;
        }
    }
    if ran(Evasion) {
        let (covered, uncovered) = (count(Evasion, Coverage::Covered), count(Evasion, Coverage::Uncovered));
        row("open evasions", format!("{covered} covered by another rule, {uncovered} by none"))?;
    }
    Ok(())
}
