//! Recorded attacks that the base finds, and the head misses.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, SourceFile};
use atrx_source::words;

use super::change::Change;
use super::finding::{GateFinding, MAX_EXAMPLES, Remark};
use super::kind::{GateKind, GateWeight, Needs, UNDECIDED};

pub(super) const MISSED_SESSION: &GateKind = &GateKind {
    code: "missed-session",
    title: "Recorded attacks that are now missed",
    weight: GateWeight::Regression,
    needs: Needs::AttackLogs,
    summary: "a session of `--attacks` had a finding, and now has none",
    explanation: "\
The base found something in these recorded attacks, and the head finds nothing. Each is listed \
under the changed rules that found it.

Catch them again; `atrx add-case` turns a line of a log into a true positive.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let before = &change.before.sessions;
    let after = &change.after.sessions;
    let mut findings = unscanned(change);

    let mut by_rule: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for missed in before.not_in(after) {
        for (id, session) in missed {
            by_rule.entry(id).or_default().push(session);
        }
    }
    for (id, mut sessions) in by_rule {
        sessions.sort_by_key(|session| session.place());
        let Some(old) = change.base.engine.pack().get(id) else {
            continue;
        };
        let rule = change.pairing.latest(old);
        let count = words::count(sessions.len(), "session");
        let claim = Remark::words(format!("found {count} of attacks that no rule finds now"));
        let examples = sessions.iter().take(MAX_EXAMPLES);
        let finding = GateFinding::at(
            MISSED_SESSION,
            rule,
            &rule.metadata().spans.detection,
            claim,
        );
        findings
            .push(finding.with_details(examples.map(|session| Remark::quoted(session.describe()))));
    }
    findings
}

/// What keeps the two scans from showing every session that is missed.
fn unscanned(change: &Change) -> Vec<GateFinding> {
    let before = &change.before.sessions;
    let after = &change.after.sessions;
    let problems = if after.problems.is_empty() {
        &before.problems
    } else {
        &after.problems
    };
    let mut findings: Vec<_> = problems.iter().map(GateFinding::of_problem).collect();

    let read =
        [before, after].map(|side| side.summary.counts.messages + side.summary.counts.skills);
    // A pipe has nothing left for the second scan.
    let is_unread = read[0] != read[1] || read[0] == 0;
    if findings.is_empty() && is_unread && !change.options.attack_logs.is_empty() {
        let source = SourceFile::new("--attacks", "").into();
        let message = "the logs of attacks hold no traffic, or could not be read twice";
        let error = Diagnostic::error(UNDECIDED.code, &source, 0..0, message);
        findings.push(GateFinding::of_diagnostic(UNDECIDED, None, error));
    }
    findings
}
