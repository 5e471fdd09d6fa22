//! SARIF: a result for each alert, and a notification for everything that was not scanned.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::{Pack, Rule};
use atrx_logs::{Account, Alert, Excerpt};
use serde_json::json;

use super::{Reporter, facts};
use crate::output::Output;
use crate::words::one_line;
use crate::writers::sarif::{Descriptor, Entry, Level, Location, Log, Notice};
use crate::{marked, safe};

pub(super) struct Sarif {
    log: Log,
    corpus_version: String,
}

impl Sarif {
    pub(super) fn new(pack: &Pack) -> Self {
        Self { log: Log::default(), corpus_version: pack.version() }
    }
}

impl Reporter for Sarif {
    fn alert(&mut self, alert: Alert, _: &mut Output) -> io::Result<()> {
        let mut properties = BTreeMap::from_iter(facts::of(&alert));
        let message = message(&alert, &properties);
        // People count conditions from 1, and programs get their names.
        if let Alert::Finding(finding) = &alert
            && properties.remove("condition").or(properties.remove("conditions")).is_some()
        {
            properties.insert("conditions", safe::shortened(&finding.matched_conditions.join(" "), 80));
        }
        if let Alert::Finding(finding) = &alert {
            properties.extend([
                ("category", safe::shortened(&finding.rule.category, 200)),
                ("input_identifier", finding.subject.identifier()),
                ("matched_at", finding.matched_at.to_string()),
            ]);
            properties.extend((!finding.layers.is_empty()).then(|| ("layers", finding.layers.join(" "))));
        }
        let entry = Entry {
            rule: alert.id().into(),
            severity: alert.severity(),
            message,
            location: Location { file: alert.origin().file.to_string(), line: Some(alert.origin().line) },
            related: story(&alert),
            fingerprint: alert.fingerprint().into(),
            suppression: alert.is_suppressed().then_some("The match is inside a code block."),
            properties,
        };
        self.log.add(entry, || match &alert {
            Alert::Finding(finding) => describe_rule(&finding.rule),
            Alert::Breach(breach) => Descriptor {
                title: title(&alert),
                description: title(&alert) + ".",
                help: "If the call is wanted, change the policy to allow it before you enforce the policy."
                    .into(),
                tags: ["security", "policy", breach.violation.category.as_str()].map(str::to_owned).into(),
                security_severity: Some(alert.severity()),
            },
        });
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        let properties = json!({"corpus_version": self.corpus_version, "summary": account.to_json()});
        self.log.write(out, notices(account), properties)
    }
}

fn story(alert: &Alert) -> Vec<(Location, String)> {
    alert
        .evidence()
        .iter()
        .map(|it| (Location { file: it.file.to_string(), line: Some(it.line) }, it.told()))
        .collect()
}

fn title(alert: &Alert) -> String {
    safe::printable(&facts::title(alert)).into()
}

/// GitHub shows no properties, so the message repeats them. The rule's own words come last, as they may be long.
fn message(alert: &Alert, facts: &BTreeMap<&str, String>) -> String {
    let (cause, own_words) = match alert {
        Alert::Finding(finding) => {
            let matched = finding.excerpt.as_ref().map(|Excerpt { before, matched, after, .. }| {
                format!(
                    "Matched: {}",
                    marked::line([before, matched, after], &finding.layers, Default::default())
                )
            });
            (
                matched,
                facts::own_words(finding)
                    .map(|text| format!("{} {}", facts::OWN_WORDS, safe::printable(&text))),
            )
        }
        Alert::Breach(breach) => {
            let value = breach.value.as_ref().map(|value| format!("Value: {}", safe::printable(value)));
            (Some(safe::shortened(&breach.violation.reason, 500)), value)
        }
    };
    let facts: Vec<_> = facts.iter().map(|(name, fact)| format!("{name} {fact}")).collect();
    let facts = (!facts.is_empty()).then(|| format!("({})", facts.join(", ")));
    [Some(title(alert) + "."), cause, facts, own_words].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn describe_rule(rule: &Rule) -> Descriptor {
    let metadata = rule.metadata();
    let description = metadata.description.as_ref().map_or("", |text| text.value.trim());
    let listed = |catalogue| metadata.cited(catalogue);

    let mut tags = vec!["security".to_owned(), rule.category.clone()];
    // GitHub links an alert to a weakness by a tag of this form.
    tags.extend(listed("cwe").filter_map(id).map(|cwe| format!("external/cwe/{}", cwe.to_lowercase())));
    let catalogues = ["owasp_llm", "owasp_agentic", "mitre_atlas", "mitre_attack", "cve"];
    tags.extend(catalogues.into_iter().flat_map(listed).filter_map(id).map(str::to_owned));

    let harmless: String =
        metadata.false_positives.iter().map(|case| format!("\n- {}", one_line(&case.value))).collect();
    let heading = if harmless.is_empty() { "" } else { "\n\nKnown false positives:" };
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

fn notices(account: &Account) -> Vec<Notice> {
    let mut notices = Vec::new();
    let mut add = |level, message, location| notices.push(Notice { level, message, location });
    if !account.is_complete {
        let message = "The scan is incomplete, so findings may be missing. Standard error gives the causes.";
        add(Level::Error, message.to_owned(), None);
    }
    for problem in &account.problems {
        let location = Location { file: problem.file.to_string(), line: problem.line };
        add(Level::Error, format!("{problem}; {}", problem.cause.advice()), Some(location));
    }
    for (file, skip) in &account.skipped {
        add(
            Level::Warning,
            format!("{file}: not scanned: {skip}"),
            Some(Location { file: file.clone(), line: None }),
        );
    }
    for (rule, reason) in &account.unevaluable {
        add(Level::Warning, format!("{rule} is unevaluable, and was not run: {reason}"), None);
    }
    account.warnings.iter().for_each(|warning| add(Level::Warning, warning.clone(), None));
    let (summary, counts) = (&account.summary, &account.summary.counts);
    let (calls, period) = (summary.calls.unwrap_or_default(), summary.period.unwrap_or_default());
    for (number, what) in [
        (calls.calls_checked, "Tool calls checked against the policy"),
        (calls.calls_blocked, "Tool calls that would have been blocked"),
        (calls.calls_undecided, "Tool calls cut short, so not known to be allowed"),
        (account.violations_baselined, "Violations in the baseline, not listed"),
        (summary.problems, "Errors"),
        (summary.files_skipped, "Files not scanned"),
        (account.baselined, "Findings in the baseline, not listed"),
        (account.ignored.iter().sum(), "Findings and violations that atrx.toml ignores, not listed"),
        (period.outside_period, "Messages outside the period, not reported"),
        (period.undated, "Messages with no time that can be read, kept in the period"),
        (summary.files_without_traffic, "Files of a known kind with no message"),
        (account.not_applied.len() as u64, "Rules that read no kind of event that was met"),
        (counts.truncated, "Messages cut short, and scanned as far as possible"),
        (counts.without_payload, "Messages logged without their payload"),
        (counts.unrecognised, "JSON objects of no known kind, not scanned"),
        (summary.sessions.evicted, "Messages forgotten to bound the memory of sessions"),
        (summary.sessions.untimed, "Messages with no time that can be read, left out of windows"),
        (summary.sessions.out_of_order, "Messages out of order in time"),
        (counts.noise_lines, "Lines with no JSON, not scanned"),
    ] {
        if number > 0 {
            add(Level::Note, format!("{what}: {number}"), None);
        }
    }
    notices
}
