//! A validation as a list of diagnostics, with a suite for each file.

use atrx_engine::{Diagnostic, Level};
use atrx_runner::{FileReport, lint_named};
use atrx_source::first_line;
use serde_json::json;

use super::summary::{Summary, left_unchecked};
use crate::diagnostics::list::{Check, DiagnosticList, Ending, Item, Suite};
use crate::sarif::Descriptor;

pub(super) fn of(files: &[FileReport], summary: &Summary) -> DiagnosticList {
    DiagnosticList {
        command: "atrx validate",
        items: files
            .iter()
            .flat_map(|file| &file.diagnostics)
            .map(item)
            .collect(),
        suites: files.iter().map(suite).collect(),
        verdict: summary.verdict(),
        summary: json!(summary),
        ..DiagnosticList::default()
    }
}

fn item(diagnostic: &Diagnostic) -> Item {
    let at_fault = &diagnostic.source.text()[first_line(&diagnostic.source, &diagnostic.span)];
    let (title, help) = lint_named(diagnostic.code).map_or((diagnostic.code, ""), |lint| {
        (lint.summary, lint.explanation)
    });
    Item {
        descriptor: Descriptor {
            title: title.into(),
            help: help.into(),
            tags: vec!["correctness".into()],
            ..Descriptor::default()
        },
        identity: [diagnostic.code, &diagnostic.message, at_fault].join("\n"),
        is_urgent: diagnostic.level == Level::Error,
        is_unchecked: left_unchecked(diagnostic),
        ..Item::new(diagnostic.clone())
    }
}

/// Each error is a failed check. Warnings are remarks on the first check, which may be a passing one.
fn suite(report: &FileReport) -> Suite {
    let file = report.source.name();
    let mut checks = Vec::new();
    for error in report.errors() {
        let ending = if left_unchecked(error) {
            Ending::Broken
        } else {
            Ending::Failed
        };
        checks.push(Check::new(
            &label(error),
            file,
            error.position().0,
            ending(error.clone()),
        ));
    }
    if checks.is_empty() {
        checks.push(Check::new("valid", file, 1, Ending::Passed));
    }
    let warnings = report
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.level == Level::Warning);
    checks[0]
        .remarks
        .extend(warnings.map(|warning| format!("{}: {}", label(warning), warning.message)));
    Suite {
        name: file.into(),
        checks,
    }
}

fn label(diagnostic: &Diagnostic) -> String {
    let (line, column) = diagnostic.position();
    format!("{} at {line}:{column}", diagnostic.code)
}
