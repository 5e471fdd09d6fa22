//! What is known of an alert, for people.

use atrx_logs::{Alert, Finding, Origin};

use crate::safe;

/// Each fact by its name, printable and cut short.
pub(super) fn of(alert: &Alert) -> Vec<(&'static str, String)> {
    let Origin { path, time, session, server, tool, .. } = alert.origin();
    let mut facts =
        vec![("path", path), ("time", time), ("session", session), ("server", server), ("tool", tool)];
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

/// The labels of those that matched. Their names are in the rule's order.
fn conditions(finding: &Finding) -> String {
    let mut names = finding.matched_conditions.iter().peekable();
    let matched =
        finding.rule.conditions.iter().filter(|condition| names.next_if_eq(&&condition.name).is_some());
    matched.map(|condition| condition.label()).collect::<Vec<_>>().join(" ")
}
