//! A test run as a list of diagnostics, with a suite for each rule.

use atrx_engine::{Diagnostic, Level};
use atrx_runner::{CaseResult, Outcome, RuleReport};
use serde_json::json;

use super::cases;
use super::json::SummaryRow;
use super::run::TestRun;
use crate::diagnostics::list::{Caveat, Check, CheckResult, DiagnosticList, Issue, Suite};
use crate::status::Status;

pub(super) fn of(run: &TestRun<'_>) -> DiagnosticList {
    let mut list = DiagnosticList {
        command: "atrx test",
        issues: run.diagnostics().cloned().map(Issue::new).collect(),
        verdict: run.verdict(),
        summary: json!(SummaryRow::new(run)),
        ..DiagnosticList::default()
    };
    if !run.uniqueness_checked() {
        list.verdict += " Uniqueness was not checked.";
    }
    for tested in &run.report.rules {
        add_rule(&mut list, run, tested);
    }
    add_errors(&mut list, run);
    list
}

fn add_rule(list: &mut DiagnosticList, run: &TestRun<'_>, tested: &RuleReport<'_>) {
    let mut checks = Vec::new();
    for result in &tested.cases {
        let failure = run.failure(result);
        checks.push(check(run, result, failure.clone()));
        if let Some(failure) = failure {
            // Stale labels can run to hundreds, and must not bury a missed attack.
            list.issues.push(Issue {
                is_urgent: !result.outcome.is_wrong_label(),
                ..Issue::new(failure)
            });
        }
    }
    list.suites.push(Suite {
        name: tested.rule.id.clone(),
        checks,
    });
    if let Some(reason) = tested.rule.unevaluable() {
        list.caveats.push(Caveat {
            title: "unevaluable",
            message: format!("{}: {reason}", tested.rule.id),
        });
    }
    if let Some(reason) = tested.rule.partly_unevaluable() {
        list.caveats.push(Caveat {
            title: "partly unevaluable",
            message: format!("{}: {reason}", tested.rule.id),
        });
    }
}

/// Adds a check for whatever kept the run from finishing, so that a broken run never looks green.
fn add_errors(list: &mut DiagnosticList, run: &TestRun<'_>) {
    // When no case ran, it is the warnings that explain why.
    let nothing_ran = run.nothing_ran();
    let errors = run
        .diagnostics()
        .filter(|diagnostic| nothing_ran || diagnostic.level == Level::Error);
    list.suites.push(Suite {
        name: "errors".into(),
        checks: errors.map(Check::broken).collect(),
    });
    if run.is_all_unevaluable() {
        let source = &run.report.rules[0].rule.source;
        let error = Diagnostic::error("unevaluable", source, 0..0, "no case could be evaluated");
        list.suites.push(Suite {
            name: "nothing evaluated".into(),
            checks: vec![Check::broken(&error)],
        });
    }
}

fn check(run: &TestRun<'_>, result: &CaseResult<'_>, failure: Option<Diagnostic>) -> Check {
    let check_result = match (failure, run.status_of(result.outcome)) {
        (Some(failure), Status::Failed) => CheckResult::Failed(failure),
        (Some(failure), Status::Incomplete) => CheckResult::Broken(failure),
        _ if result.outcome == Outcome::Unevaluable => {
            CheckResult::Skipped(result.reasons().join("; "))
        }
        _ => CheckResult::Passed,
    };
    let file = result.rule.source.name();
    let (line, _) = result.position();
    let mut check = Check::new(&result.case.name(), file, line, check_result);
    check.remarks = cases::remarks(result, usize::MAX);
    check
}
