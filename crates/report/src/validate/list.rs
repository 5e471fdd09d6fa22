//! A validation as a list of diagnostics, with a suite for each file.

use atrx_engine::{Diagnostic, Level};
use atrx_runner::{FileReport, lint_named};
use atrx_source::first_line;
use serde_json::json;

use super::summary::{ValidationSummary, left_unchecked};
use crate::diagnostics::list::{Check, CheckResult, DiagnosticList, Issue, Suite};
use crate::sarif::Descriptor;

pub(super) fn of(files: &[FileReport], summary: &ValidationSummary) -> DiagnosticList {
    DiagnosticList {
        command: "atrx validate",
        issues: files
            .iter()
            .flat_map(|file| &file.diagnostics)
            .map(issue)
            .collect(),
        suites: files.iter().map(suite).collect(),
        verdict: summary.verdict(),
        summary: json!(summary),
        ..DiagnosticList::default()
    }
}

fn issue(diagnostic: &Diagnostic) -> Issue {
    let at_fault = &diagnostic.source.text()[first_line(&diagnostic.source, &diagnostic.span)];
    let (title, help) = match lint_named(diagnostic.code) {
        Ok(lint) => (lint.summary, lint.explanation),
        Err(_) => (diagnostic.code, ""),
    };
    Issue {
        descriptor: Descriptor {
            title: title.into(),
            help: help.into(),
            tags: vec!["correctness".into()],
            ..Descriptor::default()
        },
        identity: [diagnostic.code, &diagnostic.message, at_fault].join("\n"),
        is_urgent: diagnostic.level == Level::Error,
        is_unchecked: left_unchecked(diagnostic),
        ..Issue::new(diagnostic.clone())
    }
}

/// Each error is a failed check. Warnings are remarks on the first check, which may be a passing
/// one.
fn suite(report: &FileReport) -> Suite {
    let file = report.source.name();
    let mut checks = Vec::new();
    for error in report.errors() {
        let result = if left_unchecked(error) {
            CheckResult::Broken(error.clone())
        } else {
            CheckResult::Failed(error.clone())
        };
        let (line, _) = error.position();
        checks.push(Check::new(&label(error), file, line, result));
    }
    if checks.is_empty() {
        checks.push(Check::new("valid", file, 1, CheckResult::Passed));
    }
    for diagnostic in &report.diagnostics {
        if diagnostic.level == Level::Warning {
            let remark = format!("{}: {}", label(diagnostic), diagnostic.message);
            checks[0].remarks.push(remark);
        }
    }
    Suite {
        name: file.into(),
        checks,
    }
}

fn label(diagnostic: &Diagnostic) -> String {
    let (line, column) = diagnostic.position();
    format!("{} at {line}:{column}", diagnostic.code)
}
