//! The phrases that describe an alert, which the formats for people share.

use atrx_logs::{Alert, AlertKind, Finding, Handling, Origin};
use jiff::Timestamp;

use crate::{safe, words};

/// The label before a rule's own message, which may claim that a call "has been blocked".
pub(super) const RULE_MESSAGE_LABEL: &str = "Rule's text (a scan blocks nothing):";

/// The rule's title, or what a policy would do. It is short, and not yet printable.
pub(super) fn title(alert: &Alert) -> String {
    match &alert.kind {
        AlertKind::Finding(finding) => {
            words::abridged(finding.rule.title.trim().trim_end_matches('.'), 200).into()
        }
        AlertKind::Blocked(blocked) => {
            let policy = words::abridged(&blocked.violation.policy, 100);
            format!(
                "The policy {policy} would block this call: {}",
                blocked.violation.category
            )
        }
    }
}

/// The rule's message, if it says more than the title.
pub(super) fn rule_message(alert: &Alert) -> Option<String> {
    let title = &alert.finding()?.rule.title;
    let text = alert.text();
    if text == *title {
        return None;
    }
    Some(words::abridged(&words::one_line(&text), 500).into())
}

/// Where the indicators that matched come from, if a signature rule says. It is printable.
pub(super) fn provenance(alert: &Alert) -> Option<String> {
    let each: Vec<_> = alert
        .finding()?
        .provenance()
        .map(ToString::to_string)
        .collect();
    if each.is_empty() {
        return None;
    }
    Some(safe::shortened(&each.join("; "), 500))
}

/// A session's printable name, such as `session 7f3a in agent.jsonl, user ana`. A file with no
/// session ids is one session.
pub(super) fn session(origin: &Origin) -> String {
    let mut text = safe::printable(&origin.file).into_owned();
    if let Some(id) = &origin.session {
        text = format!("session {} in {text}", safe::printable(id));
    }
    if let Some(user) = &origin.user {
        text += &format!(", user {}", safe::shortened(user, 80));
    }
    text
}

/// A line, with its file unless that is `own_file`. It is printable.
pub(super) fn line(file: &str, line: u64, own_file: &str) -> String {
    if file == own_file {
        format!("line {line}")
    } else {
        format!("{}:{line}", safe::printable(file))
    }
}

/// A log's time in UTC, or as it was written if it can't be read. It is printable.
pub(super) fn time(written: &str) -> String {
    match atrx_logs::time::parse(written) {
        Some(time) => utc(time) + "Z",
        None => safe::shortened(written, 30),
    }
}

/// A time in UTC, such as `2026-03-01 09:30:00`.
pub(super) fn utc(instant: Timestamp) -> String {
    instant.strftime("%F %T").to_string()
}

/// What atrx's proxy or hook did with a message.
pub(super) fn handling(handling: Handling) -> &'static str {
    match handling {
        Handling::Forwarded => "forwarded by atrx",
        Handling::WouldRefuse => "atrx would have refused it",
        Handling::Asked => "atrx asked the user",
        Handling::Refused | Handling::Answered => "refused by atrx",
    }
}

/// Each detail by its name, printable and cut short.
pub(super) fn details(alert: &Alert) -> Vec<(&'static str, String)> {
    let origin = &alert.origin;
    let mut details = Vec::new();
    let mut add = |name, detail: Option<&str>| {
        if let Some(detail) = detail {
            details.push((name, safe::shortened(detail, 80)));
        }
    };
    add("path", origin.path.as_deref());
    add("time", origin.time.as_deref());
    add("session", origin.session.as_deref());
    add("user", origin.user.as_deref());
    add("server", origin.server.as_deref());
    add("tool", origin.tool.as_deref());
    add("handling", origin.handling.map(handling));
    match &alert.kind {
        AlertKind::Finding(finding) => {
            let labels = condition_labels(finding);
            if !labels.is_empty() {
                let is_single = finding.matched_conditions.len() == 1;
                let name = if is_single { "condition" } else { "conditions" };
                add(name, Some(&labels));
            }
        }
        AlertKind::Blocked(blocked) => {
            add("argument", blocked.argument());
            if blocked.cut_short {
                add("call", Some("cut short"));
            }
        }
    }
    details
}

/// The details whose names are `wanted`, such as `$.result, tool read_file, condition 2`.
pub(super) fn selected_details(alert: &Alert, wanted: impl Fn(&str) -> bool) -> String {
    let mut shown = Vec::new();
    for (name, detail) in details(alert) {
        if !wanted(name) {
            continue;
        }
        if matches!(name, "path" | "time" | "handling") {
            shown.push(detail);
        } else {
            shown.push(format!("{name} {detail}"));
        }
    }
    shown.join(", ")
}

/// The labels of the conditions that matched.
fn condition_labels(finding: &Finding) -> String {
    // The matched names are in the rule's order, so one pass finds them all.
    let mut names = finding.matched_conditions.iter().peekable();
    let mut labels = Vec::new();
    for condition in &finding.rule.conditions {
        if names.next_if_eq(&&condition.name).is_some() {
            labels.push(condition.label());
        }
    }
    labels.join(" ")
}
