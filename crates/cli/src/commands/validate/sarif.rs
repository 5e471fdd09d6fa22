//! SARIF: a result for each problem, and a notification for each path that was not checked.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::{Diagnostic, Level, Severity};
use atrx_runner::{FileReport, lint_named};
use serde_json::json;

use super::summary::{Summary, left_unchecked};
use crate::output::Output;
use crate::writers::sarif::{self, Descriptor, Entry, Log, Notice};

pub(super) fn write(out: &mut Output, files: &[FileReport], summary: &Summary) -> io::Result<()> {
    let (mut log, mut notices) = (Log::default(), Vec::new());
    for diagnostic in files.iter().flat_map(|file| &file.diagnostics) {
        let (location, message) =
            (sarif::diagnostic::location(diagnostic), sarif::diagnostic::message(diagnostic));
        if left_unchecked(diagnostic) {
            notices.push(Notice { level: sarif::Level::Error, message, location: Some(location) });
            continue;
        }
        let entry = Entry {
            rule: diagnostic.code.into(),
            severity: if diagnostic.level == Level::Error { Severity::High } else { Severity::Medium },
            message,
            location,
            fingerprint: fingerprint(diagnostic),
            suppression: None,
            properties: BTreeMap::new(),
        };
        log.add(entry, || describe(diagnostic.code));
    }
    log.write(out, notices, json!({"summary": summary}))
}

/// Of the text at fault and not its place, so that an alert outlives edits above it.
fn fingerprint(diagnostic: &Diagnostic) -> String {
    let at_fault = diagnostic.source.text().get(diagnostic.span.clone()).unwrap_or_default();
    let line = at_fault.lines().next().unwrap_or_default();
    sarif::diagnostic::fingerprint(&[diagnostic.code, &diagnostic.message, line].join("\n"))
}

fn describe(code: &str) -> Descriptor {
    let (summary, explanation) = lint_named(code).map_or((code, ""), |lint| (lint.summary, lint.explanation));
    Descriptor {
        title: summary.into(),
        description: summary.into(),
        help: explanation.into(),
        tags: vec!["correctness".into()],
        security_severity: None,
    }
}
