//! SARIF: a result for each finding, and a notification for everything that was not scanned.

use std::collections::BTreeMap;
use std::io;

use atrx_engine::{Pack, Rule};
use atrx_logs::{Breach, Excerpt, Finding};
use serde_json::json;

use super::reporter::{Account, Reporter};
use super::violation;
use crate::output::Output;
use crate::safe;
use crate::words::one_line;
use crate::writers::sarif::{Alert, Descriptor, Level, Log, Notice, Place};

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
    fn finding(&mut self, finding: Finding, _: &mut Output) -> io::Result<()> {
        let properties = facts(&finding);
        let alert = Alert {
            rule: finding.rule.id.clone(),
            severity: finding.rule.severity,
            message: message(&finding, &properties),
            place: Place { file: finding.file.to_string(), line: Some(finding.line) },
            fingerprint: finding.fingerprint,
            suppression: finding.suppressed.then_some("The match is inside a code block."),
            properties,
        };
        self.log.add(alert, || describe(&finding.rule));
        Ok(())
    }

    fn violation(&mut self, breach: Breach, _: &mut Output) -> io::Result<()> {
        let (policy, category) = (&breach.violation.policy, breach.violation.category.as_str());
        let title = format!("The policy {} would block this call: {category}", safe::shortened(policy, 100));
        let properties =
            violation::facts(&breach).map(|(name, fact)| (name, safe::shortened(fact, 80))).collect();
        let reason = safe::shortened(&breach.violation.reason, 500);
        let alert = Alert {
            rule: violation::id(&breach),
            severity: violation::SEVERITY,
            message: [format!("{title}."), reason]
                .into_iter()
                .chain(listed(&properties))
                .collect::<Vec<_>>()
                .join(" "),
            place: Place { file: breach.file.to_string(), line: Some(breach.line) },
            fingerprint: breach.fingerprint,
            suppression: None,
            properties,
        };
        self.log.add(alert, || Descriptor {
            description: format!("{title}."),
            title,
            help: "If the call is wanted, change the policy to allow it before you enforce the policy."
                .into(),
            tags: ["security", "policy", category].map(str::to_owned).into(),
            security_severity: Some(violation::SEVERITY),
        });
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        let properties = json!({"corpus_version": self.corpus_version, "summary": account.to_json()});
        self.log.write(out, notices(account), properties)
    }
}

/// What the log says of the message. Each is cut short, since results are held until the scan ends.
fn facts(finding: &Finding) -> BTreeMap<&'static str, String> {
    let conditions = Some(finding.matched_conditions.join(" ")).filter(|names| !names.is_empty());
    let facts = [
        ("conditions", &conditions),
        ("path", &finding.path),
        ("server", &finding.server),
        ("session", &finding.session),
        ("time", &finding.time),
        ("tool", &finding.tool),
    ];
    facts.into_iter().filter_map(|(name, fact)| Some((name, safe::shortened(fact.as_ref()?, 80)))).collect()
}

/// GitHub shows no properties, so the message repeats them. The rule's own words come last, as they may be long.
fn message(finding: &Finding, facts: &BTreeMap<&str, String>) -> String {
    let mut sentences =
        vec![format!("{}.", safe::shortened(finding.rule.title.trim().trim_end_matches('.'), 200))];
    if let Some(Excerpt { before, matched, after, decoded, .. }) = &finding.excerpt {
        let note = if *decoded { " in base64" } else { "" };
        sentences.push(format!("Matched{note}: {before}»{matched}«{after}"));
    }
    sentences.extend(listed(facts));
    let text = finding.text();
    if text != finding.rule.title {
        sentences.push(safe::shortened(&one_line(&text), 500));
    }
    sentences.join(" ")
}

fn listed(facts: &BTreeMap<&str, String>) -> Option<String> {
    let facts: Vec<_> = facts.iter().map(|(name, fact)| format!("{name} {fact}")).collect();
    (!facts.is_empty()).then(|| format!("({})", facts.join(", ")))
}

fn describe(rule: &Rule) -> Descriptor {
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
    let mut add = |level, message, place| notices.push(Notice { level, message, place });
    if !account.is_complete {
        let message = "The scan is incomplete, so findings may be missing. Standard error gives the causes.";
        add(Level::Error, message.to_owned(), None);
    }
    for problem in &account.problems {
        let place = Place { file: problem.file.to_string(), line: problem.line };
        add(Level::Error, format!("{problem}; {}", problem.cause.advice()), Some(place));
    }
    for (file, skip) in &account.skipped {
        add(
            Level::Warning,
            format!("{file}: not scanned: {skip}"),
            Some(Place { file: file.clone(), line: None }),
        );
    }
    for (rule, reason) in &account.unevaluable {
        add(Level::Warning, format!("{rule} is unevaluable, and was not run: {reason}"), None);
    }
    let (summary, counts) = (&account.summary, &account.summary.counts);
    let calls = summary.calls.unwrap_or_default();
    for (number, what) in [
        (calls.calls_checked, "Tool calls checked against the policy"),
        (calls.calls_blocked, "Tool calls that would have been blocked"),
        (calls.calls_undecided, "Tool calls cut short, so not known to be allowed"),
        (account.violations_baselined, "Violations in the baseline, not listed"),
        (summary.problems, "Errors"),
        (summary.files_skipped, "Files not scanned"),
        (account.baselined, "Findings in the baseline, not listed"),
        (summary.files_without_traffic, "Files of a known kind with no message"),
        (account.not_applied.len() as u64, "Rules that read no kind of event that was met"),
        (counts.truncated, "Messages cut short, and scanned as far as possible"),
        (counts.without_payload, "Messages logged without their payload"),
        (counts.unrecognised, "JSON objects of no known kind, not scanned"),
        (counts.noise_lines, "Lines with no JSON, not scanned"),
    ] {
        if number > 0 {
            add(Level::Note, format!("{what}: {number}"), None);
        }
    }
    notices
}
