//! A test run as a list of diagnostics, with a suite for each rule.

use atrx_engine::{Diagnostic, Level};
use atrx_runner::CaseResult;
use serde_json::json;

use super::json::SummaryRow;
use super::listing;
use super::run::TestRun;
use crate::diagnostics::list::{Caveat, Check, DiagnosticList, Ending, Item, Suite};
use crate::status::Status;

pub(super) fn of(run: &TestRun<'_>) -> DiagnosticList {
    let mut list = DiagnosticList {
        command: "atrx test",
        items: run.diagnostics().cloned().map(Item::new).collect(),
        verdict: run.verdict(),
        summary: json!(SummaryRow::new(run)),
        ..DiagnosticList::default()
    };
    if !run.uniqueness_checked() {
        list.verdict += " Uniqueness was not checked.";
    }
    for tested in &run.report.rules {
        let mut checks = Vec::new();
        for result in &tested.cases {
            let failure = run.failure(result);
            checks.push(check(run, result, failure.clone()));
            if let Some(failure) = failure {
                // Stale labels can run to hundreds, and must not bury a missed attack.
                list.items.push(Item {
                    is_urgent: !result.outcome.is_wrong_label(),
                    ..Item::new(failure)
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
    }

    // A broken run must never look green. When no case ran, the warnings are what explains it.
    let nothing_ran = run.nothing_ran();
    let errors = run
        .diagnostics()
        .filter(|diagnostic| nothing_ran || diagnostic.level == Level::Error);
    list.suites.push(Suite {
        name: "errors".into(),
        checks: errors.map(Check::broken).collect(),
    });
    if run.is_all_unevaluable() {
        let rule = run.report.rules[0].rule;
        let error = Diagnostic::error(
            "unevaluable",
            &rule.source,
            0..0,
            "no case could be evaluated",
        );
        list.suites.push(Suite {
            name: "nothing evaluated".into(),
            checks: vec![Check::broken(&error)],
        });
    }
    list
}

fn check(run: &TestRun<'_>, result: &CaseResult<'_>, failure: Option<Diagnostic>) -> Check {
    let ending = match (failure, run.status_of(result.outcome)) {
        (Some(failure), Status::Failed) => Ending::Failed(failure),
        (Some(failure), Status::Incomplete) => Ending::Broken(failure),
        _ => result
            .rule
            .unevaluable()
            .map_or(Ending::Passed, |reason| Ending::Skipped(reason.into())),
    };
    let check = Check::new(
        &result.case.name(),
        result.rule.source.name(),
        result.position().0,
        ending,
    );
    Check {
        remarks: listing::remarks(result, usize::MAX),
        ..check
    }
}
