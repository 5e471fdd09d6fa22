//! Correlation rules on logs.

use serde_json::{Value, json};

use crate::support::{at, call, engine_of, evidence_lines, rule, scan_with};

/// The lines of the evidence of each correlation of `heron` and `otter`. Each call is given as its
/// session, its second and the word that it says.
fn correlated_lines(logic: Value, calls: &[(&str, usize, &str)]) -> Vec<Vec<u64>> {
    let seeks = |word| {
        json!({
            "conditions": [{"field": "tool_args", "operator": "contains", "value": word}],
        })
    };
    let correlation = json!({
        "correlation": {
            "id": "ATR-COR-2026-00001",
            "title": "Correlation",
            "status": "experimental",
            "severity": "low",
        },
        "source_rules": [
            {"alias": "heron", "rule_id": "ATR-2026-DRAFT-aa"},
            {"alias": "otter", "rule_id_pattern": "*-bb"},
        ],
        "correlation_logic": logic,
        "response": {"severity_uplift": "critical"},
    });
    let engine = engine_of(&[
        rule("aa", "tool_call", seeks("heron")),
        rule("bb", "tool_call", seeks("otter")),
        correlation,
    ]);
    let mut log = Vec::new();
    for &(session, second, word) in calls {
        log.push(at(session, second, call(second, "say", json!({"a": word}))));
    }
    let report = scan_with(&engine, &log);
    for finding in report.findings() {
        // Only the correlation has evidence, and only its severity is raised.
        let is_critical = finding.rule.severity.as_str() == "critical";
        assert_eq!(!finding.evidence.is_empty(), is_critical);
    }
    evidence_lines(&report)
}

fn both(kind: &str, window: Value) -> Value {
    json!({
        "type": kind,
        "sequence": [{"alias": "heron"}, {"alias": "otter"}],
        "join_keys": ["session.id"],
        "window": window,
    })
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
        correlated_lines(
            both("temporal_sequence", json!({"type": "unbounded"})),
            &calls
        ),
        [[2, 3]]
    );
    assert_eq!(
        correlated_lines(
            both("temporal_unordered", json!({"type": "unbounded"})),
            &calls
        ),
        [[1, 2]]
    );
}

#[test]
fn a_correlation_stays_within_its_session_and_its_window() {
    let logic = || {
        both(
            "temporal_sequence",
            json!({"type": "wall_time", "duration": "1m"}),
        )
    };
    assert_eq!(
        correlated_lines(logic(), &[("a", 0, "heron"), ("a", 60, "otter")]),
        [[1, 2]]
    );
    assert!(correlated_lines(logic(), &[("a", 0, "heron"), ("a", 61, "otter")]).is_empty());
    assert!(correlated_lines(logic(), &[("a", 0, "heron"), ("b", 1, "otter")]).is_empty());
}

#[test]
fn a_flood_of_one_link_pushes_out_nothing() {
    let mut calls = vec![("a", 0, "heron"); 2500];
    calls.push(("a", 1, "otter"));
    let logic = both("temporal_sequence", json!({"type": "unbounded"}));
    assert_eq!(correlated_lines(logic, &calls), [[1, 2501]]);
}

#[test]
fn a_count_starts_again_and_may_span_sessions() {
    let logic = json!({
        "type": "count_threshold",
        "count": {"rule_alias": "heron", "threshold": 2},
        "join_keys": ["tool.name"],
    });
    let calls = ["a", "b", "c", "d", "e"].map(|session| (session, 0, "heron"));
    assert_eq!(correlated_lines(logic, &calls), [[1, 2], [3, 4]]);
}

#[test]
fn evidence_from_another_session_keeps_that_sessions_secrets() {
    let seeks =
        json!({"conditions": [{"field": "tool_args", "operator": "contains", "value": "heron"}]});
    let correlation = json!({
        "correlation": {
            "id": "ATR-COR-2026-00001",
            "title": "Correlation",
            "status": "experimental",
            "severity": "low",
        },
        "source_rules": [{"alias": "heron", "rule_id": "ATR-2026-DRAFT-aa"}],
        "correlation_logic": {
            "type": "count_threshold",
            "count": {"rule_alias": "heron", "threshold": 2},
            "join_keys": ["tool.name"],
        },
    });
    let log = [
        ("a", json!({"a": "heron", "password": "sunshine"})),
        ("b", json!({"a": "heron"})),
    ]
    .map(|(session, arguments)| at(session, 0, call(1, "say", arguments)));
    let report = scan_with(
        &engine_of(&[rule("aa", "tool_call", seeks), correlation]),
        &log,
    );
    let first = report
        .findings()
        .find_map(|finding| finding.evidence.first())
        .unwrap();
    assert_eq!(first.text.as_deref(), Some("heron <a secret>"));
}
