//! What is known of an alert, for people.

use atrx_logs::{Alert, AlertKind, Finding, Origin};
use jiff::Timestamp;

use crate::{safe, words};

/// What stands before a rule's own message, which may claim that a call "has been blocked".
pub(super) const OWN_WORDS: &str = "Rule's text (a scan blocks nothing):";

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
pub(super) fn own_words(alert: &Alert) -> Option<String> {
    let title = &alert.finding()?.rule.title;
    let text = alert.text();
    (text != *title).then(|| words::abridged(&words::one_line(&text), 500).into())
}

/// Such as `session 7f3a in agent.jsonl, user ana`, printable. With no id, a file is one session.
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

/// A log's time in UTC, or as it was written if it can't be read. It is printable.
pub(super) fn time(written: &str) -> String {
    atrx_logs::time::parse(written)
        .map_or_else(|| safe::shortened(written, 30), |time| utc(time) + "Z")
}

/// Such as `2026-03-01 09:30:00`, in UTC.
pub(super) fn utc(instant: Timestamp) -> String {
    instant.strftime("%F %T").to_string()
}

/// Each detail by its name, printable and cut short.
pub(super) fn details(alert: &Alert) -> Vec<(&'static str, String)> {
    let origin = &alert.origin;
    let mut details = Vec::new();
    let mut add = |name, detail: Option<&str>| {
        details.extend(detail.map(|detail| (name, safe::shortened(detail, 80))))
    };
    add("path", origin.path.as_deref());
    add("time", origin.time.as_deref());
    add("session", origin.session.as_deref());
    add("user", origin.user.as_deref());
    add("server", origin.server.as_deref());
    add("tool", origin.tool.as_deref());
    match &alert.kind {
        AlertKind::Finding(finding) => {
            let labels = conditions(finding);
            if !labels.is_empty() {
                add(
                    if finding.matched_conditions.len() == 1 {
                        "condition"
                    } else {
                        "conditions"
                    },
                    Some(&labels),
                );
            }
        }
        AlertKind::Blocked(blocked) => {
            add("argument", blocked.argument());
            add("call", blocked.cut_short.then_some("cut short"));
        }
    }
    details
}

/// Such as `$.result, tool read_file, condition 2`, with only the details whose names are `wanted`.
pub(super) fn whereabouts(alert: &Alert, wanted: impl Fn(&str) -> bool) -> String {
    let mut shown = Vec::new();
    for (name, detail) in details(alert) {
        if wanted(name) {
            shown.push(if matches!(name, "path" | "time") {
                detail
            } else {
                format!("{name} {detail}")
            });
        }
    }
    words::list(shown, usize::MAX)
}

/// The labels of those that matched. Their names are in the rule's order.
fn conditions(finding: &Finding) -> String {
    let mut names = finding.matched_conditions.iter().peekable();
    let matched = finding
        .rule
        .conditions
        .iter()
        .filter(|condition| names.next_if_eq(&&condition.name).is_some());
    matched
        .map(|condition| condition.label())
        .collect::<Vec<_>>()
        .join(" ")
}
