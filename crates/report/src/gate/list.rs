//! The gate's findings as a list of diagnostics, with a suite for each kind.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Severity, SourceFile};
use atrx_runner::{GateFinding, GateKind, GateWeight, gate_kinds};
use serde_json::json;

use super::json::SummaryRow;
use super::run::{GateRun, NO_CORPUS, PARTIAL_CORPUS};
use crate::diagnostics::list::{Caveat, Check, DiagnosticList, Ending, Item, Suite};
use crate::sarif::Descriptor;
use crate::status::Status;

const COMMAND: &str = "atrx gate";

pub(super) fn of(run: &GateRun<'_>) -> DiagnosticList {
    let mut suites: Vec<_> = gate_kinds().map(|kind| suite(run, kind)).collect();
    if run.corpus_status != Status::Clean {
        let error = Diagnostic::error(
            "unreadable-file",
            &SourceFile::new("--benign", "").into(),
            0..0,
            PARTIAL_CORPUS,
        );
        suites.push(Suite {
            name: "errors".into(),
            checks: vec![Check::broken(&error)],
        });
    }
    DiagnosticList {
        command: COMMAND,
        items: run.report.findings.iter().map(item).collect(),
        suites,
        caveats: run
            .caveat()
            .map(|caveat| Caveat {
                title: COMMAND,
                message: caveat.into(),
            })
            .into_iter()
            .collect(),
        error: (run.status() == Status::Incomplete).then(|| run.verdict()),
        verdict: format!("{} {}", run.verdict(), run.changes()),
        summary: json!(SummaryRow::new(run)),
    }
}

fn item(finding: &GateFinding) -> Item {
    let GateFinding {
        kind,
        rule,
        attack,
        diagnostic,
    } = finding;
    let marked = diagnostic
        .source
        .text()
        .get(diagnostic.span.clone())
        .unwrap_or_default();
    let marked_words: Vec<_> = marked.split_whitespace().collect();
    Item {
        check: kind.code,
        descriptor: Descriptor {
            title: kind.title.into(),
            ..Descriptor::default()
        },
        severity: if kind.weight == GateWeight::Note {
            Severity::Low
        } else {
            Severity::High
        },
        identity: format!("{:?}", (diagnostic.code, rule, attack, marked_words)),
        properties: BTreeMap::from([("code", diagnostic.code.to_owned())]),
        ..Item::new(diagnostic.clone())
    }
}

/// A kind of regression has a suite even with no finding, so that a check that passed or was not run shows too.
fn suite(run: &GateRun<'_>, kind: &'static GateKind) -> Suite {
    let mut checks: Vec<_> = run.of_kind(kind).map(check).collect();
    if checks.is_empty() && kind.weight == GateWeight::Regression {
        let ending = if run.was_checked(kind) {
            Ending::Passed
        } else {
            Ending::Skipped(NO_CORPUS.into())
        };
        checks.push(Check::new(kind.title, &run.head.name, 1, ending));
    }
    Suite {
        name: kind.code.into(),
        checks,
    }
}

fn check(finding: &GateFinding) -> Check {
    let diagnostic = &finding.diagnostic;
    let (line, _) = diagnostic.position();
    let mut check = Check::new(
        &diagnostic.message,
        diagnostic.source.name(),
        line,
        Ending::Passed,
    );
    match finding.kind.weight {
        GateWeight::Regression => check.ending = Ending::Failed(diagnostic.clone()),
        GateWeight::Undecided => check.ending = Ending::Broken(diagnostic.clone()),
        GateWeight::Note => check.remarks.extend(
            diagnostic
                .help
                .iter()
                .flat_map(|help| help.lines())
                .map(Into::into),
        ),
    }
    check
}
