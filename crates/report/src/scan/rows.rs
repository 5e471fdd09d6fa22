//! The rows of a scan's JSON Lines. Its other JSON formats and the Python package use them too.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::Severity;
use atrx_logs::{
    Alert, AlertKind, BlockedCall, Evidence, Excerpt, Finding, Handling, Origin, Summary,
};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::{safe, schema};

/// The schema of a row of `scan --format jsonl`.
pub fn row_schema() -> Schema {
    schema::of::<Row<'_>>()
}

/// A finding, a violation of a policy, or the summary that comes last.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "A row of atrx scan --format jsonl")]
pub enum Row<'a> {
    /// A rule fired.
    Finding(Box<FindingRow<'a>>),
    /// A policy would have blocked a call.
    Violation(Box<ViolationRow<'a>>),
    /// The scan has ended.
    Summary(SummaryRow<'a>),
}

impl<'a> Row<'a> {
    /// The row of an alert. `corpus_version` is that of the pack as it was loaded.
    pub fn of(alert: &'a Alert, corpus_version: &'a str) -> Self {
        match &alert.kind {
            AlertKind::Finding(finding) => {
                Self::Finding(FindingRow::new(alert, finding, corpus_version).into())
            }
            AlertKind::Blocked(blocked) => {
                Self::Violation(ViolationRow::new(alert, blocked).into())
            }
        }
    }
}

/// What the scan did and didn't cover.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "summary", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&[
    "unclaimed", "evicted", "untimed", "out_of_order", "ignored", "warnings",
    "partly_unevaluable",
]))]
pub struct SummaryRow<'a> {
    #[serde(flatten)]
    pub(super) summary: &'a Summary,
}

/// A rule that fired on a message or a skill document.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "finding", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["user", "layers", "evidence", "provenance"]))]
pub struct FindingRow<'a> {
    rule_id: &'a str,
    title: &'a str,
    /// The rule's message_template, filled in.
    message: String,
    #[schemars(extend("enum" = Severity::ALL.map(Severity::as_str)))]
    severity: &'a str,
    category: &'a str,
    #[serde(flatten)]
    origin: OriginKeys<'a>,
    /// An ATR event type, or skill.
    event_type: &'a str,
    /// Their names, or their indices from 0.
    matched_conditions: &'a [String],
    /// As the reference engine works it out.
    #[schemars(range(min = 0, max = 1))]
    confidence: f64,
    /// The first match. It is null if that has no place in the text, or with --redact.
    excerpt: Option<ExcerptRow<'a>>,
    /// The encodings that were undone to reach the match, outermost first: json, base64, hex,
    /// percent, entities, tags or invisible.
    layers: &'a [String],
    /// The messages that it rests on, in order, its own last. It is empty if none came earlier.
    evidence: Vec<EvidenceRow<'a>>,
    /// For a signature rule, the provenance of each indicator that matched and has one.
    provenance: Vec<BTreeMap<&'a str, &'a str>>,
    /// It is the same wherever the same payload matches the same rule.
    #[schemars(pattern(r"^[0-9a-f]{32}$"))]
    fingerprint: &'a str,
    /// It is a match in Markdown code, shown by --show-suppressed.
    suppressed: bool,
    /// A digest of the pack.
    corpus_version: &'a str,
    /// The hash of the event's content, with its fields if the log gave any.
    #[schemars(pattern(r"^sha256:[0-9a-f]{64}$"))]
    input_identifier: String,
    /// When the scan started, in RFC 3339 form.
    matched_at: &'a str,
}

impl<'a> FindingRow<'a> {
    fn new(alert: &'a Alert, finding: &'a Finding, corpus_version: &'a str) -> Self {
        Self {
            rule_id: &finding.rule.id,
            title: &finding.rule.title,
            message: alert.text(),
            severity: finding.rule.severity.as_str(),
            category: &finding.rule.category,
            origin: OriginKeys::new(&alert.origin),
            event_type: finding.subject.kind.map_or("skill", |kind| kind.as_str()),
            matched_conditions: &finding.matched_conditions,
            confidence: finding.confidence,
            excerpt: finding.excerpt.as_ref().map(ExcerptRow::new),
            layers: &finding.layers,
            evidence: finding.evidence.iter().map(EvidenceRow::new).collect(),
            provenance: provenance(finding),
            fingerprint: &alert.fingerprint,
            suppressed: finding.suppressed,
            corpus_version,
            input_identifier: finding.subject.identifier(),
            matched_at: &finding.matched_at,
        }
    }
}

pub(super) fn provenance(finding: &Finding) -> Vec<BTreeMap<&str, &str>> {
    let each = finding.provenance();
    each.map(|provenance| provenance.entries().collect())
        .collect()
}

/// One objection of a policy to a call.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "violation", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["user", "value"]))]
pub struct ViolationRow<'a> {
    policy: &'a str,
    /// A stable name, such as not_allowlisted.
    category: &'a str,
    reason: &'a str,
    /// The value's path within the arguments.
    argument: Option<&'a str>,
    /// The start of the value at fault, with credentials masked.
    value: Option<&'a str>,
    #[serde(flatten)]
    origin: OriginKeys<'a>,
    /// The log holds only part of the call.
    cut_short: bool,
    /// It is the same wherever the same call breaks the same policy.
    #[schemars(pattern(r"^[0-9a-f]{32}$"))]
    fingerprint: &'a str,
}

impl<'a> ViolationRow<'a> {
    pub(super) fn new(alert: &'a Alert, blocked: &'a BlockedCall) -> Self {
        Self {
            policy: &blocked.violation.policy,
            category: blocked.violation.category.as_str(),
            reason: &blocked.violation.reason,
            argument: blocked.argument(),
            value: blocked.value.as_deref(),
            origin: OriginKeys::new(&alert.origin),
            cut_short: blocked.cut_short,
            fingerprint: &alert.fingerprint,
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct OriginKeys<'a> {
    file: &'a str,
    /// Where the payload starts. In a skill document it is the line of the match.
    #[schemars(range(min = 1))]
    line: u64,
    /// The payload's JSON path.
    path: Option<&'a str>,
    /// As the log wrote it.
    time: Option<&'a str>,
    session: Option<&'a str>,
    server: Option<&'a str>,
    tool: Option<&'a str>,
    call_id: Option<&'a str>,
    user: Option<&'a str>,
    /// What atrx's proxy or hook did with the message: refused, would_refuse or asked. It is left
    /// out unless the log is their record and says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    handling: Option<&'static str>,
}

impl<'a> OriginKeys<'a> {
    fn new(origin: &'a Origin) -> Self {
        Self {
            file: &origin.file,
            line: origin.line,
            path: origin.path.as_deref(),
            time: origin.time.as_deref(),
            session: origin.session.as_deref(),
            server: origin.server.as_deref(),
            tool: origin.tool.as_deref(),
            call_id: origin.call_id.as_deref(),
            user: origin.user.as_deref(),
            handling: origin.handling.map(Handling::as_str),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "excerpt", deny_unknown_fields)]
pub(super) struct ExcerptRow<'a> {
    field: &'a str,
    before: &'a str,
    matched: &'a str,
    after: &'a str,
    /// The text was decoded, as `layers` says.
    decoded: bool,
}

impl<'a> ExcerptRow<'a> {
    pub(super) fn new(excerpt: &'a Excerpt) -> Self {
        Self {
            field: &excerpt.field,
            before: &excerpt.before,
            matched: &excerpt.matched,
            after: &excerpt.after,
            decoded: !excerpt.layers.is_empty(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub(super) struct EvidenceRow<'a> {
    file: &'a str,
    #[schemars(range(min = 1))]
    line: u64,
    #[schemars(extend("enum" = ["call", "result", "definition", "skill", "event"]))]
    kind: &'static str,
    tool: Option<&'a str>,
    /// The words that matter, with credentials masked. It is null with --redact.
    text: Option<&'a str>,
}

impl<'a> EvidenceRow<'a> {
    pub(super) fn new(evidence: &'a Evidence) -> Self {
        Self {
            file: &evidence.file,
            line: evidence.line,
            kind: evidence.form.name(),
            tool: evidence.tool.as_deref(),
            text: evidence.text.as_deref(),
        }
    }
}

/// A row of a document that is written a piece at a time, with `newline` in place of each line
/// break.
pub(super) fn indented(row: &impl Serialize, newline: &str) -> io::Result<String> {
    let json = serde_json::to_string_pretty(row)?;
    Ok(safe::json(&json).replace('\n', newline))
}
