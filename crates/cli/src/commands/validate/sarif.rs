//! SARIF: a result for each problem, and a notification for each path that was not checked.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::{Diagnostic, Level, Severity};
use atrx_runner::{FileReport, lint_named};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::summary::{Summary, left_unchecked};
use crate::output::Output;
use crate::writers::sarif::{self, Alert, Descriptor, Log, Notice, Place};

pub(super) fn write(out: &mut Output, files: &[FileReport], summary: &Summary) -> io::Result<()> {
    let (mut log, mut notices) = (Log::default(), Vec::new());
    for diagnostic in files.iter().flat_map(|file| &file.diagnostics) {
        let place =
            Place { file: diagnostic.source.name().into(), line: Some(diagnostic.position().0 as u64) };
        let help = diagnostic.help.iter().flat_map(|help| help.lines());
        let message = Vec::from_iter([diagnostic.message.as_str()].into_iter().chain(help)).join("; ");
        if left_unchecked(diagnostic) {
            notices.push(Notice { level: sarif::Level::Error, message, place: Some(place) });
            continue;
        }
        let alert = Alert {
            rule: diagnostic.code.into(),
            severity: if diagnostic.level == Level::Error { Severity::High } else { Severity::Medium },
            message,
            place,
            fingerprint: fingerprint(diagnostic),
            suppression: None,
            properties: BTreeMap::new(),
        };
        log.add(alert, || describe(diagnostic.code));
    }
    log.write(out, notices, json!({"summary": summary}))
}

/// Of the text at fault and not its place, so that an alert outlives edits above it.
fn fingerprint(diagnostic: &Diagnostic) -> String {
    let at_fault = diagnostic.source.text().get(diagnostic.span.clone()).unwrap_or_default();
    let line = at_fault.lines().next().unwrap_or_default();
    let digest = Sha256::digest([diagnostic.code, &diagnostic.message, line].join("\n"));
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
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
