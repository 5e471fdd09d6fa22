//! JUnit: a suite for each rule, and one for the errors, so that a broken run never looks green.

use std::io;

use atrx_engine::{Diagnostic, Level};
use atrx_runner::CaseResult;

use super::listing;
use super::session::Session;
use crate::output::Output;
use crate::status::Status;
use crate::writers::junit::{Check, Ending, Junit};

pub(super) fn write(out: &mut Output, session: &Session) -> io::Result<()> {
    let mut junit = Junit::new("atrx test");
    for report in session.report.rules.iter().filter(|report| !report.cases.is_empty()) {
        let failures: Vec<_> = report.cases.iter().map(|result| session.failure(result)).collect();
        let checks = report.cases.iter().zip(&failures);
        junit.add_suite(
            &report.rule.id,
            checks.map(|(result, failure)| check(session, result, failure.as_ref())),
        );
    }
    // When no case ran, the warnings are what explains it.
    let nothing_ran = session.nothing_ran().is_some();
    let errors: Vec<_> =
        session.diagnostics().filter(|found| nothing_ran || found.level == Level::Error).collect();
    if !errors.is_empty() {
        junit.add_suite("errors", errors.into_iter().map(Check::broken));
    }
    junit.write(out)
}

fn check<'a>(session: &Session, result: &'a CaseResult, failure: Option<&'a Diagnostic>) -> Check<'a> {
    let ending = match (failure, session.status_of(result.outcome)) {
        (Some(failure), Status::Failed) => Ending::Failed(failure),
        (Some(failure), Status::Incomplete) => Ending::Broken(failure),
        _ => result.rule.unevaluable().map_or(Ending::Passed, Ending::Skipped),
    };
    Check {
        name: result.case.name(),
        file: result.rule.source.name(),
        line: result.position().0,
        ending,
        remarks: listing::remarks(result, usize::MAX),
    }
}
