//! What is known of an alert, for people.

use atrx_logs::{Alert, Finding, Origin};

use super::moment;
use crate::{safe, words};

/// What stands before a rule's own message, which may claim that a call "has been blocked".
pub(super) const OWN_WORDS: &str = "Rule's text (a scan blocks nothing):";

/// The rule's title, or what a policy would do. It is short, and not yet printable.
pub(super) fn title(alert: &Alert) -> String {
    match alert {
        Alert::Finding(finding) => {
            words::abridged(finding.rule.title.trim().trim_end_matches('.'), 200).into()
        }
        Alert::Breach(breach) => {
            let policy = words::abridged(&breach.violation.policy, 100);
            format!("The policy {policy} would block this call: {}", breach.violation.category)
        }
    }
}

/// The rule's message, if it says more than the title.
pub(super) fn own_words(finding: &Finding) -> Option<String> {
    Some(finding.text())
        .filter(|text| *text != finding.rule.title)
        .map(|text| words::abridged(&words::one_line(&text), 500).into())
}

/// Such as `session 7f3a in agent.jsonl, user ana`, printable. With no id, a file is one session.
pub(super) fn session(id: Option<&str>, file: &str, user: Option<&str>) -> String {
    let id = id.map(|id| format!("session {} in ", safe::printable(id))).unwrap_or_default();
    let user = user.map(|user| format!(", user {}", safe::shortened(user, 80))).unwrap_or_default();
    format!("{id}{}{user}", safe::printable(file))
}

/// A log's time in UTC, or as it was written if it can't be read. It is printable.
pub(super) fn time(written: &str) -> String {
    atrx_logs::time::parse(written)
        .map_or_else(|| safe::shortened(written, 30), |time| moment::shown(time) + "Z")
}

/// Each fact by its name, printable and cut short.
pub(super) fn of(alert: &Alert) -> Vec<(&'static str, String)> {
    let Origin { path, time, session, server, tool, user, .. } = alert.origin();
    let mut facts = vec![
        ("path", path),
        ("time", time),
        ("session", session),
        ("user", user),
        ("server", server),
        ("tool", tool),
    ];
    let labels;
    match alert {
        Alert::Finding(finding) => {
            labels = conditions(finding);
            let name = if finding.matched_conditions.len() == 1 { "condition" } else { "conditions" };
            facts.push((name, Some(&*labels).filter(|labels| !labels.is_empty())));
        }
        Alert::Breach(breach) => {
            facts
                .extend([("argument", breach.argument()), ("call", breach.cut_short.then_some("cut short"))]);
        }
    }
    facts.into_iter().filter_map(|(name, fact)| Some((name, safe::shortened(fact?, 80)))).collect()
}

/// Such as `$.result, tool read_file, condition 2`, with only the facts whose names are `wanted`.
pub(super) fn whereabouts(alert: &Alert, wanted: impl Fn(&str) -> bool) -> String {
    let facts = of(alert).into_iter().filter(|(name, _)| wanted(name));
    let facts = facts
        .map(|(name, fact)| if matches!(name, "path" | "time") { fact } else { format!("{name} {fact}") });
    words::list(facts, usize::MAX)
}

/// The labels of those that matched. Their names are in the rule's order.
fn conditions(finding: &Finding) -> String {
    let mut names = finding.matched_conditions.iter().peekable();
    let matched =
        finding.rule.conditions.iter().filter(|condition| names.next_if_eq(&&condition.name).is_some());
    matched.map(|condition| condition.label()).collect::<Vec<_>>().join(" ")
}
