use atrx_engine::EventKind::{LlmInput, McpExchange, ToolCall, ToolResponse};
use atrx_engine::{Event, Lane, Verdict};

use crate::{WALRUS, engine_with, fires, response};

fn one(field: &str, operator: &str, value: &str) -> String {
    format!(
        "detection: {{conditions: [{{field: {field}, operator: {operator}, value: '{value}'}}]}}"
    )
}

fn named(expression: &str) -> String {
    let conditions =
        ["a", "b", "c"].map(|name| format!("{name}: {{field: content, patterns: [{name}]}}"));
    format!(
        "detection: {{condition: '{expression}', conditions: {{{}}}}}",
        conditions.join(", ")
    )
}

#[test]
fn comparisons_read_the_normalised_text() {
    for (operator, text, expected) in [
        ("contains", "x A.B y", true),
        ("contains", "axb", false),
        ("contains", "ａ.\u{200B}b", true),
        ("starts_with", "A.b!", true),
        ("starts_with", " a.b", false),
        ("equals", "a.b", true),
        ("exact", "A.b", false),
        ("equals", "a.b\n", false),
    ] {
        assert_eq!(
            fires(&one("content", operator, "a.b"), &response(text)),
            expected,
            "{operator} {text:?}"
        );
    }
}

#[test]
fn expressions_group_as_in_the_reference() {
    for (expression, text, expected) in [
        ("a AND NOT b", "a", true),
        ("a and not b", "ab", false),
        ("a OR b AND c", "a", true),
        ("(a OR b) AND c", "a", false),
        ("a AND NOT b AND c", "a", false),
        ("NOT a AND b", "x", true),
        ("(NOT a) AND b", "x", false),
        ("NOT a", "x", true),
        ("any", "c", true),
        ("all", "ab", false),
    ] {
        assert_eq!(
            fires(&named(expression), &response(text)),
            expected,
            "{expression} on {text}"
        );
    }
}

#[test]
fn fields_fall_back_on_the_content_by_kind_of_event() {
    let event = |kind| Event::new(kind, "text");
    assert_eq!(event(ToolCall).field("tool_name"), Some("text"));
    assert_eq!(
        event(ToolCall)
            .with_field("tool_name", "")
            .field("tool_name"),
        Some("text")
    );
    assert_eq!(
        event(ToolCall)
            .with_field("tool_args", "")
            .field("tool_args"),
        None
    );
    assert_eq!(event(ToolResponse).field("user_input"), Some("text"));
    assert_eq!(
        event(ToolResponse)
            .with_field("user_input", "own")
            .field("user_input"),
        Some("own")
    );
    assert_eq!(event(ToolResponse).field("tool_args"), None);
    assert_eq!(event(McpExchange).field("tool_response"), None);
    assert_eq!(
        event(McpExchange)
            .with_metadata("extra", "m")
            .field("extra"),
        Some("m")
    );
    assert_eq!(
        event(McpExchange)
            .with_metadata("tool_name", "m")
            .field("tool_name"),
        None
    );
    assert!(!fires(&one("content", "regex", "^"), &response("")));
}

#[test]
fn source_status_and_lane_decide_what_runs() {
    assert!(!fires(WALRUS, &Event::new(LlmInput, "purple walrus")));
    for (keys, lane, expected) in [
        ("status: draft", Lane::Hunt, 0),
        ("maturity: deprecated", Lane::Hunt, 0),
        ("maturity: draft", Lane::Hunt, 1),
        ("maturity: experimental", Lane::Alert, 0),
        ("maturity: test", Lane::Alert, 1),
        ("maturity: test", Lane::Enforce, 0),
        ("maturity: stable", Lane::Enforce, 1),
        ("maturity: stable\nconfirm: embedding", Lane::Alert, 0),
    ] {
        let engine = engine_with(&format!("{keys}\n{WALRUS}"), |options| options.lane = lane);
        let event = response("purple walrus");
        assert_eq!(
            engine.evaluate(&event).findings.len(),
            expected,
            "{keys} in {lane}"
        );
        assert_eq!(
            engine
                .explain_case(&engine.pack().rules()[0], &event)
                .verdict,
            Verdict::Fired
        );
    }
}

#[test]
fn metrics_are_compared() {
    let rule = "detection: {conditions: [{metric: calls, operator: gt, threshold: 10}]}";
    assert!(fires(rule, &response("").with_metric("calls", 11.0)));
    assert!(!fires(rule, &response("").with_metric("calls", 10.0)));
    assert!(!fires(rule, &response("x")));
}

#[test]
fn a_rule_is_reported_once_for_several_views() {
    let engine = engine_with(WALRUS, |_| {});
    let findings = engine
        .evaluate_all(&["x", "purple walrus", "purple  walrus"].map(response))
        .findings;
    assert_eq!(
        findings
            .iter()
            .map(|finding| finding.event)
            .collect::<Vec<_>>(),
        [1]
    );
}

#[test]
fn a_match_out_of_budget_leaves_its_rule_undecided() {
    let engine = engine_with(&one("content", "regex", r"^(a|aa)+\1(?<!\1)$"), |_| {});
    let evaluation = engine.evaluate(&Event::new(ToolResponse, "a".repeat(80)));
    assert_eq!(
        (evaluation.findings.len(), evaluation.undecided.len()),
        (0, 1)
    );
}

#[test]
fn skill_documents_need_a_skill_rule_or_several_conditions() {
    let for_skills = format!(
        "tags: {{scan_target: skill}}\n{}",
        one("tool_name", "regex", "purple walrus")
    );
    assert!(fires(&for_skills, &Event::skill("a purple walrus")));
    assert!(!fires(WALRUS, &Event::skill("a purple walrus")));
    assert!(!fires(&named("a OR b"), &Event::skill("a")));
    assert!(fires(&named("a OR b"), &Event::skill("ab")));

    let (hidden, decoy) = (
        "aGVyZSBjb21lcyBhIHB1cnBsZSB3YWxydXM=",
        "bm90aGluZyBhdCBhbGwgdG8gc2VlIGhlcmU= ",
    );
    let engine = engine_with(&for_skills, |_| {});
    let decoded = engine
        .evaluate(&Event::skill(format!("run {hidden}")))
        .findings
        .remove(0)
        .decoded
        .unwrap();
    assert_eq!(
        (decoded.span, decoded.text.as_str()),
        (4..39, "here comes a purple walrus")
    );
    assert!(fires(&for_skills, &Event::skill(decoy.repeat(4) + hidden)));
    assert!(!fires(&for_skills, &Event::skill(decoy.repeat(5) + hidden)));
}
