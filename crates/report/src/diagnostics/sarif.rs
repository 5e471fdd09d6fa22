//! SARIF: a result for each item, and a notification for whatever was not checked.

use std::io::{self, Write};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::list::{DiagnosticList, Item};
use crate::sarif::{Entry, Level, Location, Log, Notice};

pub(crate) fn write(out: &mut impl Write, list: &DiagnosticList) -> io::Result<()> {
    let mut log = Log::default();
    let mut notices = Vec::new();
    for item in &list.items {
        let entry = entry(item);
        if item.is_unchecked {
            notices.push(Notice {
                level: Level::Error,
                message: entry.message,
                location: Some(entry.location),
            });
        } else {
            log.add(entry, || item.descriptor.clone());
        }
    }
    for caveat in &list.caveats {
        notices.push(Notice {
            level: Level::Warning,
            message: caveat.message.clone(),
            location: None,
        });
    }
    if let Some(error) = &list.error {
        notices.push(Notice {
            level: Level::Error,
            message: error.clone(),
            location: None,
        });
    }
    log.write(out, notices, json!({"summary": list.summary}))
}

fn entry(item: &Item) -> Entry {
    let diagnostic = &item.diagnostic;
    let mut lines = vec![diagnostic.message.as_str()];
    lines.extend(diagnostic.help.iter().flat_map(|help| help.lines()));
    let (line, _) = diagnostic.position();
    Entry {
        rule: item.check.into(),
        severity: item.severity,
        message: lines.join("; "),
        location: Location {
            file: diagnostic.source.name().into(),
            line: Some(line as u64),
        },
        related: Vec::new(),
        fingerprint: hex::encode(&Sha256::digest(&item.identity)[..8]),
        suppression: None,
        properties: item.properties.clone(),
    }
}
