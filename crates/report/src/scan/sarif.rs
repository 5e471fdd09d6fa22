//! SARIF: a result for each alert, and a notification for everything that was not scanned.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::Rule;
use atrx_logs::{Alert, AlertKind, Evidence, Sink, SkippedFile, Summary, UnevaluableRule};
use serde_json::json;

use super::describe;
use super::setup::Setup;
use crate::output::Output;
use crate::sarif::{Descriptor, Entry, Level, Location, Log, Notice};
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
        let mut properties = BTreeMap::from_iter(describe::details(&alert));
        let message = message(&alert, &properties);
        if let Some(finding) = alert.finding() {
            // People count conditions from 1, and programs get their names.
            if properties
                .remove("condition")
                .or(properties.remove("conditions"))
                .is_some()
            {
                properties.insert(
                    "conditions",
                    safe::shortened(&finding.matched_conditions.join(" "), 80),
                );
            }
            properties.insert("category", safe::shortened(&finding.rule.category, 200));
            properties.insert("input_identifier", finding.subject.identifier());
            properties.insert("matched_at", finding.matched_at.to_string());
            if !finding.layers.is_empty() {
                properties.insert("layers", finding.layers.join(" "));
            }
        }
        let entry = Entry {
            rule: alert.id().into(),
            severity: alert.severity(),
            message,
            location: Location {
                file: alert.origin.file.to_string(),
                line: Some(alert.origin.line),
            },
            related: alert.evidence().iter().map(related_location).collect(),
            fingerprint: alert.fingerprint.clone(),
            suppression: alert
                .is_suppressed()
                .then_some("The match is inside a code block."),
            properties,
        };
        self.log.add(entry, || match &alert.kind {
            AlertKind::Finding(finding) => describe_rule(&finding.rule),
            AlertKind::Blocked(blocked) => Descriptor {
                title: title(&alert),
                description: title(&alert) + ".",
                help: "If the call is wanted, change the policy to allow it before you enforce the policy."
                    .into(),
                tags: ["security", "policy", blocked.violation.category.as_str()].map(str::to_owned).into(),
                security_severity: Some(alert.severity()),
            },
        });
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        let properties = json!({"corpus_version": self.corpus_version, "summary": summary});
        self.log
            .write(&mut self.out, notices(&summary), properties)?;
        self.out.close()
    }
}

fn related_location(evidence: &Evidence) -> (Location, String) {
    (
        Location {
            file: evidence.file.to_string(),
            line: Some(evidence.line),
        },
        evidence.describe(),
    )
}

fn title(alert: &Alert) -> String {
    safe::printable(&describe::title(alert)).into()
}

/// GitHub shows no properties, so the message repeats them. The rule's own words come last, as they may be long.
fn message(alert: &Alert, details: &BTreeMap<&str, String>) -> String {
    let mut parts = vec![title(alert) + "."];
    match &alert.kind {
        AlertKind::Finding(finding) => {
            if let Some(excerpt) = &finding.excerpt {
                parts.push(format!(
                    "Matched: {}",
                    marked::line(excerpt, Default::default())
                ));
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
    if let Some(text) = describe::own_words(alert) {
        parts.push(format!(
            "{} {}",
            describe::OWN_WORDS,
            safe::printable(&text)
        ));
    }
    if let Some(value) = alert.blocked().and_then(|blocked| blocked.value.as_ref()) {
        parts.push(format!("Value: {}", safe::printable(value)));
    }
    parts.join(" ")
}

fn describe_rule(rule: &Rule) -> Descriptor {
    let metadata = rule.metadata();
    let description = metadata
        .description
        .as_ref()
        .map_or("", |text| text.value.trim());
    let listed = |catalogue| metadata.cited(catalogue);

    let mut tags = vec!["security".to_owned(), rule.category.clone()];
    // GitHub links an alert to a weakness by a tag of this form.
    tags.extend(
        listed("cwe")
            .filter_map(id)
            .map(|cwe| format!("external/cwe/{}", cwe.to_lowercase())),
    );
    let catalogues = [
        "owasp_llm",
        "owasp_agentic",
        "mitre_atlas",
        "mitre_attack",
        "cve",
    ];
    tags.extend(
        catalogues
            .into_iter()
            .flat_map(listed)
            .filter_map(id)
            .map(str::to_owned),
    );

    let harmless: String = metadata
        .false_positives
        .iter()
        .map(|case| format!("\n- {}", one_line(&case.value)))
        .collect();
    let heading = if harmless.is_empty() {
        ""
    } else {
        "\n\nKnown false positives:"
    };
    Descriptor {
        title: one_line(&rule.title),
        description: one_line(description),
        help: format!("{description}{heading}{harmless}"),
        tags,
        security_severity: Some(rule.severity),
    }
}

/// `LLM01:2025` from `LLM01:2025 - Prompt Injection`.
fn id(reference: &str) -> Option<&str> {
    Some(reference.split_whitespace().next()?.trim_end_matches(':'))
}

fn notices(summary: &Summary) -> Vec<Notice> {
    let mut notices = Vec::new();
    let mut add = |level, message, location| {
        notices.push(Notice {
            level,
            message,
            location,
        })
    };
    if !summary.is_complete() {
        let message =
            "The scan is incomplete, so findings may be missing. Standard error gives the causes.";
        add(Level::Error, message.to_owned(), None);
    }
    for problem in summary.errors.iter() {
        let location = Location {
            file: problem.file.to_string(),
            line: problem.line,
        };
        add(
            Level::Error,
            format!("{problem}; {}", problem.advice),
            Some(location),
        );
    }
    for SkippedFile { file, reason } in summary.skipped.iter() {
        add(
            Level::Warning,
            format!("{file}: not scanned: {reason}"),
            Some(Location {
                file: file.clone(),
                line: None,
            }),
        );
    }
    for UnevaluableRule { rule, reason } in &summary.unevaluable {
        add(
            Level::Warning,
            format!("{rule} is unevaluable, and was not run: {reason}"),
            None,
        );
    }
    summary
        .warnings
        .iter()
        .for_each(|warning| add(Level::Warning, warning.clone(), None));
    let counts = &summary.counts;
    let (calls, period) = (
        summary.calls.unwrap_or_default(),
        summary.period.unwrap_or_default(),
    );
    for (number, what) in [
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
    ] {
        if number > 0 {
            add(Level::Note, format!("{what}: {number}"), None);
        }
    }
    notices
}
