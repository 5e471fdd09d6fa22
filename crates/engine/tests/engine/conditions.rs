//! Conditions, the fields that they read, and what decides whether a rule runs.

use atrx_engine::EventKind::{LlmInput, McpExchange, ToolCall, ToolResponse};
use atrx_engine::{Event, Lane, Options, Verdict};

use crate::{WALRUS, engine, engine_with, fires, response};

fn one_condition(field: &str, operator: &str, value: &str) -> String {
    format!(
        "detection: {{conditions: [{{field: {field}, operator: {operator}, value: '{value}'}}]}}"
    )
}

fn with_expression(expression: &str) -> String {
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
            fires(&one_condition("content", operator, "a.b"), &response(text)),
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
            fires(&with_expression(expression), &response(text)),
            expected,
            "{expression} on {text}"
        );
    }
}

#[test]
fn fields_fall_back_on_the_content_by_kind_of_event() {
    let call = || Event::new(ToolCall, "text");
    assert_eq!(call().field("tool_name"), Some("text"));
    let empty_name = call().with_field("tool_name", "");
    assert_eq!(empty_name.field("tool_name"), Some("text"));
    let empty_args = call().with_field("tool_args", "");
    assert_eq!(empty_args.field("tool_args"), None);

    assert_eq!(response("text").field("user_input"), Some("text"));
    assert_eq!(response("text").field("tool_args"), None);
    let own_input = response("text").with_field("user_input", "own");
    assert_eq!(own_input.field("user_input"), Some("own"));

    let exchange = || Event::new(McpExchange, "text");
    assert_eq!(exchange().field("tool_response"), None);
    let extra = exchange().with_metadata("extra", "m");
    assert_eq!(extra.field("extra"), Some("m"));
    let standard_name = exchange().with_metadata("tool_name", "m");
    assert_eq!(standard_name.field("tool_name"), None);

    assert!(!fires(
        &one_condition("content", "regex", "^"),
        &response("")
    ));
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
        let options = Options {
            lane,
            ..Options::default()
        };
        let engine = engine_with(&format!("{keys}\n{WALRUS}"), options);
        let event = response("purple walrus");
        assert_eq!(
            engine.evaluate(&event).findings.len(),
            expected,
            "{keys} in {lane}"
        );
        let explanation = engine.explain_case(&engine.pack().rules()[0], &event);
        assert_eq!(explanation.verdict, Verdict::Fired);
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
    let engine = engine(WALRUS);
    let views = ["x", "purple walrus", "purple  walrus"].map(response);
    let findings = engine.evaluate_all(&views).findings;
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0].event, 1);
}

#[test]
fn a_match_out_of_budget_leaves_its_rule_undecided() {
    let engine = engine(&one_condition("content", "regex", r"^(a|aa)+\1(?<!\1)$"));
    let evaluation = engine.evaluate(&Event::new(ToolResponse, "a".repeat(80)));
    assert!(evaluation.findings.is_empty());
    assert_eq!(evaluation.undecided.len(), 1);
}

#[test]
fn skill_documents_need_a_skill_rule_or_several_conditions() {
    let for_skills = format!(
        "tags: {{scan_target: skill}}\n{}",
        one_condition("tool_name", "regex", "purple walrus")
    );
    assert!(fires(&for_skills, &Event::skill("a purple walrus")));
    assert!(!fires(WALRUS, &Event::skill("a purple walrus")));
    assert!(!fires(&with_expression("a OR b"), &Event::skill("a")));
    assert!(fires(&with_expression("a OR b"), &Event::skill("ab")));

    let hidden = "aGVyZSBjb21lcyBhIHB1cnBsZSB3YWxydXM=";
    let decoy = "bm90aGluZyBhdCBhbGwgdG8gc2VlIGhlcmU= ";
    let engine = engine(&for_skills);
    let evaluation = engine.evaluate(&Event::skill(format!("run {hidden}")));
    let decoded = evaluation.findings[0].decoded.as_ref().unwrap();
    assert_eq!(decoded.span, 4..39);
    assert_eq!(decoded.text, "here comes a purple walrus");
    assert!(fires(&for_skills, &Event::skill(decoy.repeat(4) + hidden)));
    assert!(!fires(&for_skills, &Event::skill(decoy.repeat(5) + hidden)));
}
