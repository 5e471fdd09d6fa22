//! What the formats share about a policy's violation.

use atrx_engine::Severity;
use atrx_logs::Breach;
use serde::Serialize;

/// A policy has no severity of its own. This is the one that `--fail-on` and SARIF give its violations.
pub(super) const SEVERITY: Severity = Severity::High;

/// What stands for a rule's id in SARIF and in a baseline.
pub(super) fn id(breach: &Breach) -> String {
    format!("policy/{}/{}", breach.violation.policy, breach.violation.category.as_str())
}

/// What the log says of the call, as far as it is known.
pub(super) fn facts(breach: &Breach) -> impl Iterator<Item = (&'static str, &str)> {
    let facts = [
        ("path", breach.path.as_deref()),
        ("time", breach.time.as_deref()),
        ("session", breach.session.as_deref()),
        ("server", breach.server.as_deref()),
        ("tool", breach.tool.as_deref()),
        ("argument", argument(breach)),
        ("call", breach.cut_short.then_some("cut short")),
    ];
    facts.into_iter().filter_map(|(name, fact)| Some((name, fact?)))
}

fn argument(breach: &Breach) -> Option<&str> {
    Some(&*breach.violation.argument).filter(|path| !path.is_empty())
}

/// A violation in both JSON formats.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    policy: &'a str,
    category: &'a str,
    reason: &'a str,
    argument: Option<&'a str>,
    file: &'a str,
    line: u64,
    path: Option<&'a str>,
    time: Option<&'a str>,
    session: Option<&'a str>,
    server: Option<&'a str>,
    tool: Option<&'a str>,
    call_id: Option<&'a str>,
    cut_short: bool,
    fingerprint: &'a str,
}

impl<'a> Row<'a> {
    pub(super) fn of(breach: &'a Breach) -> Self {
        Self {
            policy: &breach.violation.policy,
            category: breach.violation.category.as_str(),
            reason: &breach.violation.reason,
            argument: argument(breach),
            file: &breach.file,
            line: breach.line,
            path: breach.path.as_deref(),
            time: breach.time.as_deref(),
            session: breach.session.as_deref(),
            server: breach.server.as_deref(),
            tool: breach.tool.as_deref(),
            call_id: breach.call_id.as_deref(),
            cut_short: breach.cut_short,
            fingerprint: &breach.fingerprint,
        }
    }
}
