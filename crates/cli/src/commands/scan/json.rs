//! One JSON document with the reference engine's keys.
//!
//! `results` comes first and is written a message at a time, so memory doesn't grow with the findings.

use std::io::{self, Write};

use atrx_logs::{Account, Alert, Finding};
use serde_json::{Value, json};

use super::Reporter;
use crate::output::Output;
use crate::safe;

const OPENING: &str = "{\n  \"results\": [";

#[derive(Default)]
pub(super) struct Json {
    only_skills: bool,
    /// The findings of the latest message.
    pending: Vec<Finding>,
    has_results: bool,
    /// The items of `violations`, as they will be written once `results` has ended.
    violations: String,
}

impl Json {
    pub(super) fn new(only_skills: bool) -> Self {
        Self { only_skills, ..Self::default() }
    }

    fn write_pending(&mut self, out: &mut Output) -> io::Result<()> {
        let Some(first) = self.pending.first() else { return Ok(()) };
        let mut result = json!({"file": *first.file, "content_hash": first.subject.content_hash});
        if let Some(kind) = first.subject.kind {
            let preview = &first.subject.preview;
            result["event"] =
                json!({"type": kind.as_str(), "timestamp": first.time, "content_preview": preview});
        }
        self.pending.sort_by(|a, b| {
            b.rule.severity.cmp(&a.rule.severity).then(b.confidence.total_cmp(&a.confidence))
        });
        result["matches"] = self.pending.drain(..).map(to_match).collect();
        write!(out, "{}\n    {}", if self.has_results { "," } else { OPENING }, indented(&result, "\n    "))?;
        self.has_results = true;
        Ok(())
    }
}

impl Reporter for Json {
    fn alert(&mut self, alert: Alert, out: &mut Output) -> io::Result<()> {
        let Alert::Finding(finding) = alert else {
            let separator = if self.violations.is_empty() { "\n    " } else { ",\n    " };
            self.violations.extend([separator, &indented(&json!(alert.row("")), "\n    ")]);
            return Ok(());
        };
        if self.pending.last().is_some_and(|last| last.message != finding.message) {
            self.write_pending(out)?;
        }
        self.pending.push(*finding);
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        self.write_pending(out)?;
        write!(out, "{}]", if self.has_results { "\n  " } else { OPENING })?;
        if account.summary.calls.is_some() {
            let end = if self.violations.is_empty() { "" } else { "\n  " };
            write!(out, ",\n  \"violations\": [{}{end}]", self.violations)?;
        }
        for (key, value) in [
            ("scan_type", json!(if self.only_skills { "skill" } else { "mcp" })),
            ("events_scanned", json!(account.summary.counts.messages)),
            ("skills_scanned", json!(account.summary.counts.skills)),
            ("threats_detected", json!(account.summary.findings)),
            ("rules_loaded", json!(account.rules_loaded)),
            ("summary", account.to_json()),
        ] {
            write!(out, ",\n  \"{key}\": {}", indented(&value, "\n  "))?;
        }
        writeln!(out, "\n}}")
    }
}

fn to_match(finding: Finding) -> Value {
    json!({
        "rule_id": finding.rule.id,
        "title": finding.rule.title,
        "severity": finding.rule.severity.as_str(),
        "confidence": finding.confidence,
        "matched_conditions": finding.matched_conditions,
        "message": finding.text(),
        "fingerprint": finding.fingerprint,
        "suppressed": finding.suppressed,
        "line": finding.line,
        "path": finding.path,
        "session": finding.session,
        "user": finding.user,
        "server": finding.server,
        "tool": finding.tool,
        "excerpt": finding.excerpt,
        "layers": finding.layers,
        "evidence": finding.evidence,
        "category": finding.rule.category,
        "input_identifier": finding.subject.identifier(),
        "matched_at": *finding.matched_at,
    })
}

fn indented(value: &Value, newline: &str) -> String {
    safe::json(&format!("{value:#}")).replace('\n', newline)
}
