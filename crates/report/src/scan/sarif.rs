//! SARIF: a result for each alert, and a notification for everything that was not scanned.

use std::collections::BTreeMap;
use std::io;

use anstyle::Style;
use atrx_engine::Rule;
use atrx_logs::{Alert, AlertKind, Finding, Sink, SkippedFile, Summary, UnevaluableRule};
use serde_json::json;

use super::describe;
use super::setup::Setup;
use crate::output::Output;
use crate::sarif::{Descriptor, Level, Location, Log, Notification, Related, SarifResult};
use crate::words::one_line;
use crate::{marked, safe};

pub(super) struct SarifWriter {
    out: Output,
    log: Log,
    corpus_version: String,
}

impl SarifWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> Self {
        Self {
            out,
            log: Log::default(),
            corpus_version: setup.loaded.pack.version(),
        }
    }
}

impl Sink for SarifWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.log.add(sarif_result(&alert), || descriptor(&alert));
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        let properties = json!({"corpus_version": self.corpus_version, "summary": summary});
        self.log
            .write(&mut self.out, notifications(&summary), properties)?;
        self.out.close()
    }
}

fn sarif_result(alert: &Alert) -> SarifResult {
    let mut properties = BTreeMap::from_iter(describe::details(alert));
    if let Some(handling) = alert.origin.handling {
        properties.insert("handling", handling.as_str().into());
    }
    if let Some(provenance) = describe::provenance(alert) {
        properties.insert("provenance", provenance);
    }
    let message = message(alert, &properties);
    if let Some(finding) = alert.finding() {
        add_finding_properties(finding, &mut properties);
    }
    let mut related = Vec::new();
    for evidence in alert.evidence() {
        let location = Location {
            file: evidence.file.to_string(),
            line: Some(evidence.line),
        };
        related.push(Related {
            location,
            label: format!("the {} on line {}", evidence.form.name(), evidence.line),
            message: evidence.describe(),
        });
    }
    let suppression = if alert.is_suppressed() {
        Some("The match is inside a code block.")
    } else {
        None
    };
    SarifResult {
        rule: alert.id().into(),
        severity: alert.severity(),
        message,
        location: Location {
            file: alert.origin.file.to_string(),
            line: Some(alert.origin.line),
        },
        related,
        fingerprint: alert.fingerprint.clone(),
        suppression,
        properties,
    }
}

fn add_finding_properties(finding: &Finding, properties: &mut BTreeMap<&'static str, String>) {
    // The details number the conditions from 1 for people. Programs get their names instead.
    if properties.remove("condition").is_some() || properties.contains_key("conditions") {
        let names = finding.matched_conditions.join(" ");
        properties.insert("conditions", safe::shortened(&names, 80));
    }
    properties.insert("category", safe::shortened(&finding.rule.category, 200));
    properties.insert("input_identifier", finding.subject.identifier());
    properties.insert("matched_at", finding.matched_at.to_string());
    if !finding.layers.is_empty() {
        properties.insert("layers", finding.layers.join(" "));
    }
}

fn title(alert: &Alert) -> String {
    safe::printable(&describe::title(alert)).into()
}

/// GitHub shows no properties, so the message repeats them. The rule's own words come last, as they
/// may be long.
fn message(alert: &Alert, details: &BTreeMap<&str, String>) -> String {
    let mut parts = vec![title(alert) + "."];
    match &alert.kind {
        AlertKind::Finding(finding) => {
            // A rule with evidence matches facts of the session, which would tell a reader little.
            if let Some(first) = finding.evidence.first() {
                parts.push(format!(
                    "It follows the {}",
                    safe::printable(&first.describe())
                ));
            } else if let Some(excerpt) = &finding.excerpt {
                let line = marked::line(excerpt, Style::new());
                parts.push(format!("Matched: {line}"));
            }
        }
        AlertKind::Blocked(blocked) => parts.push(safe::shortened(&blocked.violation.reason, 500)),
    }
    if !details.is_empty() {
        let details: Vec<_> = details
            .iter()
            .map(|(name, detail)| format!("{name} {detail}"))
            .collect();
        parts.push(format!("({})", details.join(", ")));
    }
    if let Some(text) = describe::rule_message(alert) {
        parts.push(format!(
            "{} {}",
            describe::RULE_MESSAGE_LABEL,
            safe::printable(&text)
        ));
    }
    if let Some(value) = alert.blocked().and_then(|blocked| blocked.value.as_ref()) {
        parts.push(format!("Value: {}", safe::printable(value)));
    }
    parts.join(" ")
}

fn descriptor(alert: &Alert) -> Descriptor {
    match &alert.kind {
        AlertKind::Finding(finding) => rule_descriptor(&finding.rule),
        AlertKind::Blocked(blocked) => {
            let help = "If the call is wanted, change the policy to allow it before you enforce \
                        the policy.";
            let category = blocked.violation.category.as_str();
            Descriptor {
                title: title(alert),
                description: title(alert) + ".",
                help: help.into(),
                tags: vec!["security".into(), "policy".into(), category.into()],
                security_severity: Some(alert.severity()),
            }
        }
    }
}

fn rule_descriptor(rule: &Rule) -> Descriptor {
    let metadata = rule.metadata();
    let description = match &metadata.description {
        Some(text) => text.value.trim(),
        None => "",
    };
    let mut help = description.to_owned();
    if !metadata.false_positives.is_empty() {
        help += "\n\nKnown false positives:";
        for case in &metadata.false_positives {
            help += &format!("\n- {}", one_line(&case.value));
        }
    }
    Descriptor {
        title: one_line(&rule.title),
        description: one_line(description),
        help,
        tags: tags(rule),
        security_severity: Some(rule.severity),
    }
}

fn tags(rule: &Rule) -> Vec<String> {
    let metadata = rule.metadata();
    let mut tags = vec!["security".to_owned(), rule.category.clone()];
    // GitHub links an alert to a weakness by a tag of this form.
    for cwe in metadata.cited("cwe").filter_map(reference_id) {
        tags.push(format!("external/cwe/{}", cwe.to_lowercase()));
    }
    for catalogue in [
        "owasp_llm",
        "owasp_agentic",
        "mitre_atlas",
        "mitre_attack",
        "cve",
    ] {
        for id in metadata.cited(catalogue).filter_map(reference_id) {
            tags.push(id.to_owned());
        }
    }
    tags
}

/// The id that a reference starts with, such as `LLM01:2025` in `LLM01:2025 - Prompt Injection`.
fn reference_id(reference: &str) -> Option<&str> {
    Some(reference.split_whitespace().next()?.trim_end_matches(':'))
}

fn notifications(summary: &Summary) -> Vec<Notification> {
    let mut notifications = Vec::new();
    if !summary.is_complete() {
        let message =
            "The scan is incomplete, so findings may be missing. Standard error gives the causes.";
        notifications.push(Notification::new(Level::Error, message));
    }
    for problem in summary.errors.iter() {
        notifications.push(Notification {
            level: Level::Error,
            message: format!("{problem}; {}", problem.advice),
            location: Some(Location {
                file: problem.file.to_string(),
                line: problem.line,
            }),
        });
    }
    for SkippedFile { file, reason } in summary.skipped.iter() {
        notifications.push(Notification {
            level: Level::Warning,
            message: format!("{file}: not scanned: {reason}"),
            location: Some(Location {
                file: file.clone(),
                line: None,
            }),
        });
    }
    for UnevaluableRule { rule, reason } in &summary.unevaluable {
        let message = format!("{rule} is unevaluable, and was not run: {reason}");
        notifications.push(Notification::new(Level::Warning, message));
    }
    for UnevaluableRule { rule, reason } in &summary.partly_unevaluable {
        let message = format!("{rule} is partly unevaluable, and was run without {reason}");
        notifications.push(Notification::new(Level::Warning, message));
    }
    for warning in summary.warnings.iter() {
        notifications.push(Notification::new(Level::Warning, warning));
    }
    for (number, label) in labelled_counts(summary) {
        if number > 0 {
            notifications.push(Notification::new(Level::Note, format!("{label}: {number}")));
        }
    }
    notifications
}

/// The counts that get a note each, unless they are zero.
fn labelled_counts(summary: &Summary) -> Vec<(u64, &'static str)> {
    let counts = &summary.counts;
    let calls = summary.calls.unwrap_or_default();
    let period = summary.period.unwrap_or_default();
    vec![
        (calls.calls_checked, "Tool calls checked against the policy"),
        (
            calls.calls_blocked,
            "Tool calls that would have been blocked",
        ),
        (
            calls.calls_undecided,
            "Tool calls cut short, so not known to be allowed",
        ),
        (
            summary.violations_baselined.unwrap_or_default(),
            "Violations in the baseline, not listed",
        ),
        (summary.problems, "Errors"),
        (summary.files_skipped, "Files not scanned"),
        (summary.baselined, "Findings in the baseline, not listed"),
        (
            summary.ignored,
            "Findings and violations that atrx.toml ignores, not listed",
        ),
        (
            period.outside_period,
            "Messages outside the period, not reported",
        ),
        (
            period.undated,
            "Messages with no time that can be read, kept in the period",
        ),
        (
            summary.files_without_traffic,
            "Files of a known kind with no message",
        ),
        (
            summary.not_applied.len() as u64,
            "Rules that read no kind of event that was met",
        ),
        (
            counts.truncated,
            "Messages cut short, and scanned as far as possible",
        ),
        (
            counts.without_payload,
            "Messages logged without their payload",
        ),
        (
            counts.unrecognised,
            "JSON objects of no known kind, not scanned",
        ),
        (
            counts.unclaimed,
            "Records with the look of tool traffic, not scanned",
        ),
        (counts.refused, "Records refused"),
        (counts.bad_bytes, "Bad byte sequences, read as U+FFFD"),
        (
            summary.sessions.evicted,
            "Messages forgotten to bound the memory of sessions",
        ),
        (
            summary.sessions.untimed,
            "Messages with no time that can be read, left out of windows",
        ),
        (
            summary.sessions.out_of_order,
            "Messages out of order in time",
        ),
        (counts.noise_lines, "Lines with no JSON, not scanned"),
    ]
}
