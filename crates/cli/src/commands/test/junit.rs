//! JUnit: a suite for each rule, and one for the errors, so that a broken run never looks green.

use std::io;

use atrx_engine::{Diagnostic, Level};
use atrx_runner::CaseResult;

use super::listing;
use super::run::TestRun;
use crate::output::Output;
use crate::status::Status;
use crate::writers::junit::{Check, Ending, Junit};

pub(super) fn write(out: &mut Output, run: &TestRun) -> io::Result<()> {
    let mut junit = Junit::new("atrx test");
    for report in run.report.rules.iter().filter(|report| !report.cases.is_empty()) {
        let failures: Vec<_> = report.cases.iter().map(|result| run.failure(result)).collect();
        let checks = report.cases.iter().zip(&failures);
        junit
            .add_suite(&report.rule.id, checks.map(|(result, failure)| check(run, result, failure.as_ref())));
    }
    // When no case ran, the warnings are what explains it.
    let nothing_ran = run.nothing_ran().is_some();
    let errors: Vec<_> =
        run.diagnostics().filter(|found| nothing_ran || found.level == Level::Error).collect();
    if !errors.is_empty() {
        junit.add_suite("errors", errors.into_iter().map(Check::broken));
    }
    if run.is_all_unevaluable() {
        let rule = run.report.rules[0].rule;
        let error = Diagnostic::error("unevaluable", &rule.source, 0..0, "no case could be evaluated");
        junit.add_suite("nothing evaluated", [Check::broken(&error)]);
    }
    junit.write(out)
}

fn check<'a>(run: &TestRun, result: &'a CaseResult, failure: Option<&'a Diagnostic>) -> Check<'a> {
    let ending = match (failure, run.status_of(result.outcome)) {
        (Some(failure), Status::Failed) => Ending::Failed(failure),
        (Some(failure), Status::Incomplete) => Ending::Broken(failure),
        _ => result.rule.unevaluable().map_or(Ending::Passed, Ending::Skipped),
    };
    let check = Check::new(&result.case.name(), result.rule.source.name(), result.position().0, ending);
    Check { remarks: listing::remarks(result, usize::MAX), ..check }
}
