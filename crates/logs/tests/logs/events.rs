//! The reference engine's events, and skill documents.

use atrx_logs::{Cause, Input, Scanner};
use serde_json::json;

use crate::support::{engine, engine_for, excerpt, places, scan};

#[test]
fn an_array_of_events_is_read_with_its_fields() {
    let events = json!([
        {"type": "tool_response", "content": "fine"},
        {
            "type": "tool_call",
            "content": "x",
            "fields": {"tool_args": "amber heron"},
            "sessionId": "s1",
        },
        {"kind": "something else"},
    ]);
    let report = Scanner::new(&engine_for("tool_args", "heron")).scan_text(&format!("{events:#}"));
    assert_eq!(places(&report), ["6 $[1]"]);
    assert_eq!(report.alerts[0].origin.session.as_deref(), Some("s1"));
    assert_eq!(report.summary.counts.messages, 2);
    assert_eq!(report.summary.counts.unrecognised, 1);
}

#[test]
fn events_that_differ_only_in_fields_have_different_hashes() {
    let event = |args| {
        json!({
            "type": "tool_call",
            "content": "amber heron",
            "fields": {"tool_args": args},
        })
    };
    let report = scan(&json!([event("a"), event("b"), event("a")]).to_string());
    let hashes: Vec<_> = report
        .findings()
        .map(|finding| &finding.subject.content_hash)
        .collect();
    assert_ne!(hashes[0], hashes[1]);
    assert_eq!(hashes[0], hashes[2]);
}

#[test]
fn a_trace_that_cannot_be_read_is_a_problem() {
    let report = scan(r#"{"type":"tool_response","content":"amber heron","trace":7}"#);
    assert!(matches!(report.problems[0].cause, Cause::Malformed(_)));
    assert_eq!(report.alerts.len(), 1);
}

#[test]
fn a_finding_in_a_skill_has_the_line_and_excerpt_of_its_match() {
    let document = "# Title\n\nSee the amber heron fly.";
    let report = Scanner::new(&engine())
        .report([Input::reader("SKILL.md", document.as_bytes()).into_skill()]);
    assert_eq!(places(&report), ["3 -"]);
    let excerpt = excerpt(&report, 0);
    assert_eq!(
        [&excerpt.before, &excerpt.matched, &excerpt.after],
        ["# Title\n\nSee the ", "amber heron", " fly."]
    );
}
