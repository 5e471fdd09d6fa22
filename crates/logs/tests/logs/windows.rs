//! Behavioural rules on logs.

use atrx_engine::Engine;
use atrx_logs::{Cause, Report};
use serde_json::{Value, json};

use crate::support::{
    at, call, engine_of, evidence_lines, lines, problems, rule, scan_stream, scan_with,
};

/// An engine whose rule fires on more than two calls of a session in a minute. The `changes`
/// replace parts of that rule.
fn engine(changes: Value) -> Engine {
    let mut window = json!({
        "metric": "tool_calls",
        "aggregation": "count",
        "window": "1m",
        "operator": "gt",
        "threshold": 2,
        "group_by": ["session.id"],
    });
    window
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    engine_of(&[rule(
        "aa",
        "agent_behavior",
        json!({"method": "behavioral", "behavioral": window}),
    )])
}

/// Scans a call at each of these seconds. Its argument `n` is its line.
fn scan(changes: Value, seconds: &[usize]) -> Report {
    let mut calls = Vec::new();
    for (n, &second) in (1..).zip(seconds) {
        let tool = if n % 2 == 0 { "even" } else { "odd" };
        calls.push(at("a", second, call(n, tool, json!({"n": n}))));
    }
    scan_with(&engine(changes), &calls)
}

#[test]
fn the_window_slides_in_the_log_s_own_time() {
    assert_eq!(
        evidence_lines(&scan(json!({}), &[0, 30, 61, 62, 200])),
        [[2, 3, 4]]
    );
}

#[test]
fn a_cooldown_and_a_least_number_hold_findings_back() {
    let seconds = [0, 1, 2, 3, 4, 20];
    assert_eq!(lines(&scan(json!({}), &seconds)), [3, 4, 5, 6]);
    assert_eq!(lines(&scan(json!({"cooldown": "PT10S"}), &seconds)), [3, 6]);
    assert_eq!(lines(&scan(json!({"min_events": 5}), &seconds)), [5, 6]);
}

#[test]
fn each_aggregation_has_its_value() {
    for (metric, aggregation, value) in [
        ("tool_calls", "count", 3.0),
        ("tool_calls", "rate", 0.05),
        ("tool.name", "distinct_count", 2.0),
        ("tool.args.n", "sum", 9.0),
        ("tool.args.n", "avg", 3.0),
        ("tool.args.n", "max", 4.0),
    ] {
        let changes = json!({
            "metric": metric,
            "aggregation": aggregation,
            "operator": "eq",
            "threshold": value,
            "min_events": 3,
        });
        assert_eq!(
            lines(&scan(changes, &[0, 100, 101, 102])),
            [4],
            "{aggregation}"
        );
    }
}

#[test]
fn calls_count_within_their_group_if_they_pass_the_filter() {
    assert_eq!(
        lines(&scan(json!({"group_by": ["tool.name"]}), &[0; 6])),
        [5, 6]
    );
    assert_eq!(
        lines(&scan(
            json!({"filter": {"span.kind": "TOOL", "tool.name": "even"}}),
            &[0; 6]
        )),
        [6]
    );
    let apart = ["a", "b", "a", "b"].map(|session| at(session, 0, call(1, "look", json!({}))));
    assert_eq!(lines(&scan_with(&engine(json!({})), &apart)), [0; 0]);
}

#[test]
fn calls_are_counted_in_order_of_time() {
    assert_eq!(evidence_lines(&scan(json!({}), &[10, 11, 5])), [[3, 1, 2]]);
    let skewed = scan(json!({}), &[0, 500, 1, 600, 2]);
    assert_eq!(evidence_lines(&skewed), [[1, 3, 5]]);
}

#[test]
fn a_stream_says_when_a_late_call_has_missed_its_neighbours() {
    let stream = |seconds: &[usize]| {
        let calls = seconds
            .iter()
            .map(|&second| at("a", second, call(1, "look", json!({}))));
        scan_stream(&engine(json!({})), &Vec::from_iter(calls))
    };
    let late = stream(&[10, 11, 5]);
    assert_eq!(lines(&late), [3]);
    assert_eq!(late.summary.sessions.out_of_order, 1);
    assert_eq!(lines(&stream(&[300, 200, 2, 1, 0])), [5]);
    assert_eq!(
        problems(&stream(&[0, 500, 1, 600, 2])),
        [(Some(3), Cause::OutOfOrder)]
    );
}

#[test]
fn bad_and_missing_times_are_counted() {
    let timed = |time| json!({"timestamp": time, "message": call(1, "look", json!({}))});
    let engine = engine(json!({}));
    let report = scan_with(
        &engine,
        &[json!("soon"), json!(null), json!("2026-13-45T00:00:00Z")].map(timed),
    );
    assert_eq!(lines(&report).len(), 0);
    assert_eq!(report.summary.sessions.untimed, 3);
    assert_eq!(report.summary.unevaluable.len(), 1);
}

#[test]
fn what_no_log_can_show_is_unevaluable() {
    for changes in [
        json!({"metric": "tokens_used"}),
        json!({"operator": "deviation_from_baseline"}),
    ] {
        assert!(engine(changes).pack().rules()[0].unevaluable().is_some());
    }
}
