//! One JSON document with the reference engine's keys.
//!
//! `results` comes first and is written a message at a time, so memory doesn't grow with the
//! findings.

use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Alert, AlertKind, Finding, Handling, Sink, Summary};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::rows::{EvidenceRow, ExcerptRow, SummaryRow, ViolationRow, indented, provenance};
use super::setup::Setup;
use crate::output::Output;
use crate::schema;

const OPENING: &str = "{\n  \"results\": [";
const ITEM_INDENT: &str = "\n    ";

/// The schema of `scan --format json`.
pub fn document_schema() -> Schema {
    schema::of::<Document<'_>>()
}

pub(super) struct JsonWriter {
    out: Output,
    only_skills: bool,
    /// The findings of the latest message.
    pending: Vec<Alert>,
    has_results: bool,
    /// The items of `violations`, as they will be written once `results` has ended.
    violations: Vec<String>,
}

impl JsonWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> Self {
        let only_skills = setup.scope.only_skills;
        Self {
            out,
            only_skills,
            pending: Vec::new(),
            has_results: false,
            violations: Vec::new(),
        }
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let Some(result) = MessageResult::new(&self.pending) else {
            return Ok(());
        };
        let before = if self.has_results { "," } else { OPENING };
        let result = indented(&result, ITEM_INDENT)?;
        write!(self.out, "{before}{ITEM_INDENT}{result}")?;
        self.has_results = true;
        self.pending.clear();
        Ok(())
    }

    fn write_violations(&mut self) -> io::Result<()> {
        write!(self.out, ",\n  \"violations\": [")?;
        if !self.violations.is_empty() {
            write!(self.out, "{}\n  ", self.violations.join(","))?;
        }
        write!(self.out, "]")
    }
}

impl Sink for JsonWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        match &alert.kind {
            AlertKind::Blocked(blocked) => {
                let row = indented(&ViolationRow::new(&alert, blocked), ITEM_INDENT)?;
                self.violations.push(format!("{ITEM_INDENT}{row}"));
            }
            AlertKind::Finding(finding) => {
                let last = self.pending.last().and_then(Alert::finding);
                if last.is_some_and(|last| last.message_number != finding.message_number) {
                    self.write_pending()?;
                }
                self.pending.push(alert);
            }
        }
        Ok(())
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.write_pending()?;
        let before = if self.has_results { "\n  " } else { OPENING };
        write!(self.out, "{before}]")?;
        if summary.calls.is_some() {
            self.write_violations()?;
        }
        let totals = Totals {
            scan_type: if self.only_skills { "skill" } else { "mcp" },
            events_scanned: summary.counts.messages,
            skills_scanned: summary.counts.skills,
            threats_detected: summary.findings,
            rules_loaded: summary.rules_loaded,
            summary: SummaryRow { summary: &summary },
        };
        // The totals are more keys of the open document, so their own opening brace is left out.
        writeln!(self.out, ",{}", &indented(&totals, "\n")?[1..])?;
        self.out.close()
    }
}

/// The reference engine's keys, with more about each match and a summary.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "The output of atrx scan --format json", deny_unknown_fields)]
struct Document<'a> {
    /// There is one for each message or skill document with a match.
    results: Vec<MessageResult<'a>>,
    /// It is there only with a policy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    violations: Vec<ViolationRow<'a>>,
    #[serde(flatten)]
    totals: Totals<'a>,
}

#[derive(Serialize, JsonSchema)]
struct Totals<'a> {
    #[schemars(extend("enum" = ["mcp", "skill"]))]
    scan_type: &'static str,
    events_scanned: u64,
    skills_scanned: u64,
    threats_detected: u64,
    rules_loaded: usize,
    summary: SummaryRow<'a>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "result", deny_unknown_fields)]
struct MessageResult<'a> {
    file: &'a str,
    #[schemars(pattern(r"^[0-9a-f]{64}$"))]
    content_hash: &'a str,
    /// A skill document has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<EventKeys<'a>>,
    #[schemars(length(min = 1))]
    matches: Vec<MatchRow<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct EventKeys<'a> {
    r#type: &'static str,
    timestamp: Option<&'a str>,
    content_preview: &'a str,
}

impl<'a> MessageResult<'a> {
    /// The result of one message's findings, if it has any.
    fn new(alerts: &'a [Alert]) -> Option<Self> {
        let mut findings: Vec<_> = alerts
            .iter()
            .filter_map(|alert| Some((alert, alert.finding()?)))
            .collect();
        let &(first, Finding { subject, .. }) = findings.first()?;
        // The worst come first, and among equals the most confident.
        findings.sort_by(|(_, a), (_, b)| {
            let by_severity = b.rule.severity.cmp(&a.rule.severity);
            by_severity.then(b.confidence.total_cmp(&a.confidence))
        });
        let event = subject.kind.map(|kind| EventKeys {
            r#type: kind.as_str(),
            timestamp: first.origin.time.as_deref(),
            content_preview: &subject.preview,
        });
        let matches = findings
            .into_iter()
            .map(|(alert, finding)| MatchRow::new(alert, finding))
            .collect();
        Some(Self {
            file: &first.origin.file,
            content_hash: &subject.content_hash,
            event,
            matches,
        })
    }
}

/// Its keys mean the same as in a finding's row of JSON Lines.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "match", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&[
    "user", "layers", "evidence", "category", "input_identifier", "matched_at", "provenance",
]))]
struct MatchRow<'a> {
    rule_id: &'a str,
    title: &'a str,
    #[schemars(extend("enum" = Severity::ALL.map(Severity::as_str)))]
    severity: &'static str,
    #[schemars(range(min = 0, max = 1))]
    confidence: f64,
    matched_conditions: &'a [String],
    message: String,
    #[schemars(pattern(r"^[0-9a-f]{32}$"))]
    fingerprint: &'a str,
    suppressed: bool,
    #[schemars(range(min = 1))]
    line: u64,
    path: Option<&'a str>,
    session: Option<&'a str>,
    user: Option<&'a str>,
    server: Option<&'a str>,
    tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    handling: Option<&'static str>,
    excerpt: Option<ExcerptRow<'a>>,
    layers: &'a [String],
    evidence: Vec<EvidenceRow<'a>>,
    provenance: Vec<BTreeMap<&'a str, &'a str>>,
    category: &'a str,
    #[schemars(pattern(r"^sha256:[0-9a-f]{64}$"))]
    input_identifier: String,
    matched_at: &'a str,
}

impl<'a> MatchRow<'a> {
    fn new(alert: &'a Alert, finding: &'a Finding) -> Self {
        let origin = &alert.origin;
        Self {
            rule_id: &finding.rule.id,
            title: &finding.rule.title,
            severity: finding.rule.severity.as_str(),
            confidence: finding.confidence,
            matched_conditions: &finding.matched_conditions,
            message: alert.text(),
            fingerprint: &alert.fingerprint,
            suppressed: finding.suppressed,
            line: origin.line,
            path: origin.path.as_deref(),
            session: origin.session.as_deref(),
            user: origin.user.as_deref(),
            server: origin.server.as_deref(),
            tool: origin.tool.as_deref(),
            handling: origin.handling.map(Handling::as_str),
            excerpt: finding.excerpt.as_ref().map(ExcerptRow::new),
            layers: &finding.layers,
            evidence: finding.evidence.iter().map(EvidenceRow::new).collect(),
            provenance: provenance(finding),
            category: &finding.rule.category,
            input_identifier: finding.subject.identifier(),
            matched_at: &finding.matched_at,
        }
    }
}
