//! The gate's findings as a list of diagnostics, with a suite for each kind.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Severity, SourceFile};
use atrx_runner::{GateFinding, GateKind, GateWeight, gate_kinds};
use serde_json::json;

use super::json::SummaryRow;
use super::run::{GateRun, PARTIAL_CORPUS, from_to};
use crate::diagnostics::help_lines;
use crate::diagnostics::list::{Caveat, Check, CheckResult, DiagnosticList, Issue, Suite};
use crate::sarif::Descriptor;
use crate::status::Status;

const COMMAND: &str = "atrx gate";

pub(super) fn of(run: &GateRun<'_>) -> DiagnosticList {
    let mut list = DiagnosticList {
        command: COMMAND,
        issues: run.report.findings.iter().map(issue).collect(),
        suites: gate_kinds().map(|kind| suite(run, kind)).collect(),
        verdict: verdict(run),
        summary: json!(SummaryRow::new(run)),
        ..DiagnosticList::default()
    };
    if run.corpus_status != Status::Clean {
        let source = SourceFile::new("--benign", "").into();
        let error = Diagnostic::error("unreadable-file", &source, 0..0, PARTIAL_CORPUS);
        list.suites.push(Suite {
            name: "errors".into(),
            checks: vec![Check::broken(&error)],
        });
    }
    if let Some(caveat) = run.caveat() {
        list.caveats.push(Caveat {
            title: COMMAND,
            message: caveat.into(),
        });
    }
    if run.status() == Status::Incomplete {
        list.error = Some(run.verdict());
    }
    list
}

fn verdict(run: &GateRun<'_>) -> String {
    let mut text = format!("{} {}", run.verdict(), run.changes());
    for gain in &run.report.gains {
        text += &format!(" Better: {} {}.", gain.name, from_to(gain.total));
    }
    text
}

fn issue(finding: &GateFinding) -> Issue {
    let GateFinding {
        kind, rule, attack, ..
    } = finding;
    let diagnostic = finding.diagnostic();
    let text = diagnostic.source.text();
    let marked = text.get(diagnostic.span.clone()).unwrap_or_default();
    // White space is left out of the identity, so that reformatting a rule keeps its alerts.
    let marked_words: Vec<_> = marked.split_whitespace().collect();
    Issue {
        code: kind.code,
        descriptor: Descriptor {
            title: kind.title.into(),
            ..Descriptor::default()
        },
        severity: if finding.weight == GateWeight::Note {
            Severity::Low
        } else {
            Severity::High
        },
        identity: format!("{:?}", (diagnostic.code, rule, attack, marked_words)),
        properties: BTreeMap::from([("code", diagnostic.code.to_owned())]),
        ..Issue::new(diagnostic.clone())
    }
}

/// A kind of regression has a suite even with no finding, so that a check that passed or was not
/// run shows too.
fn suite(run: &GateRun<'_>, kind: &'static GateKind) -> Suite {
    let mut checks: Vec<_> = run.of_kind(kind).map(check).collect();
    if checks.is_empty() && kind.weight == GateWeight::Regression {
        let result = match run.why_not_checked(kind) {
            None => CheckResult::Passed,
            Some(reason) => CheckResult::Skipped(reason.into()),
        };
        checks.push(Check::new(kind.title, &run.head.name, 1, result));
    }
    Suite {
        name: kind.code.into(),
        checks,
    }
}

fn check(finding: &GateFinding) -> Check {
    let diagnostic = &finding.diagnostic();
    let result = match finding.weight {
        GateWeight::Regression => CheckResult::Failed(diagnostic.clone()),
        GateWeight::Undecided => CheckResult::Broken(diagnostic.clone()),
        GateWeight::Note => CheckResult::Passed,
    };
    let (line, _) = diagnostic.position();
    let mut check = Check::new(&diagnostic.message, diagnostic.source.name(), line, result);
    if finding.weight == GateWeight::Note {
        check.remarks = help_lines(diagnostic).map(String::from).collect();
    }
    check
}
