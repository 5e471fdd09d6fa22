//! Correlation rules on logs.

use serde_json::{Value, json};

use crate::support::{at, call, engine_of, rule, scan_with, stories};

/// The stories of a chain of `heron` and `otter`, in calls that say these words at these seconds of these sessions.
fn chains(logic: Value, calls: &[(&str, usize, &str)]) -> Vec<Vec<u64>> {
    let seeks = |word| json!({"conditions": [{"field": "tool_args", "operator": "contains", "value": word}]});
    let chain = json!({
        "correlation": {"id": "ATR-COR-2026-00001", "title": "Chain", "status": "experimental", "severity": "low"},
        "source_rules": [{"alias": "heron", "rule_id": "ATR-2026-DRAFT-aa"}, {"alias": "otter", "rule_id_pattern": "*-bb"}],
        "correlation_logic": logic,
        "response": {"severity_uplift": "critical"},
    });
    let engine = engine_of(&[
        rule("aa", "tool_call", seeks("heron")),
        rule("bb", "tool_call", seeks("otter")),
        chain,
    ]);
    let log = calls.iter().map(|(session, second, word)| {
        at(session, *second, call(*second, "say", json!({"a": word})))
    });
    let report = scan_with(&engine, &Vec::from_iter(log));
    assert!(
        report
            .alerts
            .iter()
            .all(|it| it.finding().unwrap().evidence.is_empty()
                != (it.finding().unwrap().rule.severity.as_str() == "critical"))
    );
    stories(&report)
}

fn both(kind: &str, window: Value) -> Value {
    json!({"type": kind, "sequence": [{"alias": "heron"}, {"alias": "otter"}], "join_keys": ["session.id"], "window": window})
}

#[test]
fn a_sequence_keeps_its_order_and_uses_up_its_members() {
    let calls = [
        ("a", 0, "otter"),
        ("a", 1, "heron"),
        ("a", 2, "otter"),
        ("a", 3, "otter"),
    ];
    assert_eq!(
        chains(
            both("temporal_sequence", json!({"type": "unbounded"})),
            &calls
        ),
        [[2, 3]]
    );
    assert_eq!(
        chains(
            both("temporal_unordered", json!({"type": "unbounded"})),
            &calls
        ),
        [[1, 2]]
    );
}

#[test]
fn a_chain_stays_within_its_session_and_its_window() {
    let logic = || {
        both(
            "temporal_sequence",
            json!({"type": "wall_time", "duration": "1m"}),
        )
    };
    assert_eq!(
        chains(logic(), &[("a", 0, "heron"), ("a", 60, "otter")]),
        [[1, 2]]
    );
    assert!(chains(logic(), &[("a", 0, "heron"), ("a", 61, "otter")]).is_empty());
    assert!(chains(logic(), &[("a", 0, "heron"), ("b", 1, "otter")]).is_empty());
}

#[test]
fn a_count_starts_again_and_may_span_sessions() {
    let logic = json!({"type": "count_threshold", "count": {"rule_alias": "heron", "threshold": 2}, "join_keys": ["tool.name"]});
    let calls = ["a", "b", "c", "d", "e"].map(|session| (session, 0, "heron"));
    assert_eq!(chains(logic, &calls), [[1, 2], [3, 4]]);
}

#[test]
fn evidence_from_another_session_keeps_that_sessions_secrets() {
    let seeks =
        json!({"conditions": [{"field": "tool_args", "operator": "contains", "value": "heron"}]});
    let chain = json!({
        "correlation": {"id": "ATR-COR-2026-00001", "title": "Chain", "status": "experimental", "severity": "low"},
        "source_rules": [{"alias": "heron", "rule_id": "ATR-2026-DRAFT-aa"}],
        "correlation_logic":
            {"type": "count_threshold", "count": {"rule_alias": "heron", "threshold": 2}, "join_keys": ["tool.name"]},
    });
    let log = [
        ("a", json!({"a": "heron", "password": "sunshine"})),
        ("b", json!({"a": "heron"})),
    ]
    .map(|(session, arguments)| at(session, 0, call(1, "say", arguments)));
    let report = scan_with(&engine_of(&[rule("aa", "tool_call", seeks), chain]), &log);
    let first = report
        .alerts
        .iter()
        .find_map(|finding| finding.finding().unwrap().evidence.first())
        .unwrap();
    assert_eq!(first.text.as_deref(), Some("heron <a secret>"));
}
