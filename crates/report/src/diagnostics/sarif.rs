//! SARIF: a result for each issue, and a notification for whatever was not checked.

use std::io::{self, Write};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::help_lines;
use super::list::{DiagnosticList, Issue};
use crate::sarif::{Level, Location, Log, Notification, SarifResult};

pub(crate) fn write(out: &mut impl Write, list: &DiagnosticList) -> io::Result<()> {
    let mut log = Log::default();
    let mut notifications = Vec::new();
    for issue in &list.issues {
        let result = sarif_result(issue);
        if issue.is_unchecked {
            notifications.push(Notification {
                level: Level::Error,
                message: result.message,
                location: Some(result.location),
            });
        } else {
            log.add(result, || issue.descriptor.clone());
        }
    }
    for caveat in &list.caveats {
        notifications.push(Notification::new(Level::Warning, &caveat.message));
    }
    if let Some(error) = &list.error {
        notifications.push(Notification::new(Level::Error, error));
    }
    log.write(out, notifications, json!({"summary": list.summary}))
}

fn sarif_result(issue: &Issue) -> SarifResult {
    let diagnostic = &issue.diagnostic;
    let mut lines = vec![diagnostic.message.as_str()];
    lines.extend(help_lines(diagnostic));
    let (line, _) = diagnostic.position();
    SarifResult {
        rule: issue.code.into(),
        severity: issue.severity,
        message: lines.join("; "),
        location: Location {
            file: diagnostic.source.name().into(),
            line: Some(line as u64),
        },
        related: Vec::new(),
        fingerprint: hex::encode(&Sha256::digest(&issue.identity)[..8]),
        suppression: None,
        properties: issue.properties.clone(),
    }
}
