//! SARIF: a result for each problem, and a notification for each path that was not checked.

use std::io;

use atrx_engine::{Level, Severity};
use atrx_runner::{FileReport, lint_named};
use atrx_source::first_line;
use serde_json::json;

use super::summary::{Summary, left_unchecked};
use crate::output::Output;
use crate::writers::sarif::{self, Descriptor, Entry, Log, Notice};

pub(super) fn write(out: &mut Output, files: &[FileReport], summary: &Summary) -> io::Result<()> {
    let (mut log, mut notices) = (Log::default(), Vec::new());
    for diagnostic in files.iter().flat_map(|file| &file.diagnostics) {
        // The text at fault and not its place, so that an alert outlives edits above it.
        let at_fault = &diagnostic.source.text()[first_line(&diagnostic.source, &diagnostic.span)];
        let identity = [diagnostic.code, &diagnostic.message, at_fault].join("\n");
        let severity = if diagnostic.level == Level::Error { Severity::High } else { Severity::Medium };
        let entry = Entry::of(diagnostic, diagnostic.code, severity, &identity);
        if left_unchecked(diagnostic) {
            notices.push(Notice {
                level: sarif::Level::Error,
                message: entry.message,
                location: Some(entry.location),
            });
        } else {
            log.add(entry, || describe(diagnostic.code));
        }
    }
    log.write(out, notices, json!({"summary": summary}))
}

fn describe(code: &str) -> Descriptor {
    let (summary, explanation) = lint_named(code).map_or((code, ""), |lint| (lint.summary, lint.explanation));
    Descriptor {
        title: summary.into(),
        help: explanation.into(),
        tags: vec!["correctness".into()],
        ..Descriptor::default()
    }
}
