use atrx_engine::{Diagnostic, EventKind, Level};
use atrx_runner::{Case, CaseKind, read_cases};
use serde_json::{Value, json};

use crate::{attacks, engine, run, walrus};

fn read(changes: Value) -> (Vec<Case>, Vec<Diagnostic>) {
    let engine = engine(&[walrus(changes)]);
    read_cases(&engine.pack().rules()[0], &CaseKind::ALL)
}

fn case_for(source: &str, case: Value) -> Case {
    let mut changes = attacks(json!([case]));
    changes["agent_source"] = json!({"type": source});
    let (mut cases, _) = read(changes);
    cases.remove(0)
}

#[test]
fn the_source_decides_the_kind_of_event() {
    for (source, kind) in [
        ("llm_io", EventKind::LlmInput),
        ("memory_access", EventKind::LlmInput),
        ("tool_call", EventKind::ToolCall),
        ("skill_chain", EventKind::ToolCall),
        ("mcp_exchange", EventKind::ToolResponse),
        ("multi_agent_comm", EventKind::MultiAgentMessage),
        ("agent_behavior", EventKind::AgentBehavior),
    ] {
        assert_eq!(
            case_for(source, json!({"input": "x"})).event().kind(),
            kind,
            "{source}"
        );
    }
}

#[test]
fn the_text_is_the_first_payload_that_is_not_empty() {
    for (source, case, text) in [
        (
            "mcp_exchange",
            json!({"input": "in", "tool_response": "out"}),
            "out",
        ),
        (
            "llm_io",
            json!({"input": "in", "tool_response": "out"}),
            "in",
        ),
        ("llm_io", json!({"input": "", "user_input": "user"}), "user"),
        (
            "llm_io",
            json!({"content": "c", "tool_description": "d"}),
            "d",
        ),
        ("llm_io", json!({"agent_output": "said"}), "said"),
        (
            "llm_io",
            json!({"input": {"b": 1, "a": [true, null, 1.5]}}),
            r#"{"b":1,"a":[true,null,1.5]}"#,
        ),
        (
            "llm_io",
            json!({"input": {"tool_name": "t", "response": "out"}}),
            "out",
        ),
        ("llm_io", json!({"input": 42}), "42"),
        (
            "tool_call",
            json!({"input": {"tool_name": "t", "tool_args": "args"}}),
            "args",
        ),
        (
            "tool_call",
            json!({"tool_call": {"name": "t", "args": {"p": "/"}}}),
            r#"{"p":"/"}"#,
        ),
    ] {
        assert_eq!(case_for(source, case.clone()).text(), text, "{case}");
    }
}

#[test]
fn an_input_is_offered_as_arguments_and_a_response_is_not() {
    let case = case_for("llm_io", json!({"input": "in", "tool_name": "t"}));
    let fields = ["tool_args", "user_input", "agent_message", "tool_name"];
    assert_eq!(
        fields.map(|name| case.event().field(name).unwrap().to_owned()),
        ["in", "in", "in", "t"]
    );
    let case = case_for("mcp_exchange", json!({"tool_response": "out"}));
    assert_eq!(case.event().field("tool_args").unwrap_or_default(), "");
}

#[test]
fn evasions_at_the_top_level_come_first() {
    let (cases, _) = read(json!({
        "test_cases": {"evasion_tests": [{"input": "inner", "expected": "trigger"}]},
        "evasion_tests": [{"input": "outer", "expected": "no_trigger"}],
    }));
    let seen: Vec<_> = cases
        .iter()
        .map(|case| (case.index, case.text(), case.expected))
        .collect();
    assert_eq!(seen, [(0, "outer", false), (1, "inner", true)]);
}

#[test]
fn a_bad_case_is_an_error_at_its_fault_and_the_next_keeps_its_index() {
    for (case, code, at, says) in [
        (json!("walrus"), "case-shape", "walrus", "not a mapping"),
        (
            json!({"tool_arg": "x"}),
            "case-payload",
            "tool_arg",
            "did you mean `tool_args`",
        ),
        (
            json!({"prompt": "x"}),
            "case-payload",
            "prompt",
            "`user_input`",
        ),
        (
            json!({"input": ""}),
            "case-payload",
            "input",
            "holds nothing",
        ),
        (
            json!({"tool_call": "x"}),
            "case-payload",
            "tool_call",
            "`name` or `args`",
        ),
        (
            json!({"notes": "x"}),
            "case-payload",
            "notes",
            "has no payload",
        ),
        (
            json!({"input": "x", "expected": "trigered"}),
            "case-expected",
            "trigered",
            "unknown label",
        ),
        (
            json!({"input": "x", "expected": "no_trigger"}),
            "case-expected",
            "no_trigger",
            "contradicts",
        ),
    ] {
        let (cases, errors) = read(attacks(json!([case, {"input": "walrus"}])));
        let [error] = errors.as_slice() else {
            panic!("{case}: {} errors", errors.len())
        };
        assert_eq!(error.code, code);
        assert_eq!(error.level, Level::Error);
        assert!(
            error.source.text()[error.span.clone()].contains(at),
            "{error}"
        );
        assert!(
            format!("{error} {:?}", error.help).contains(says),
            "{error}"
        );
        assert_eq!(cases.iter().map(|case| case.index).collect::<Vec<_>>(), [1]);
    }
}

#[test]
fn an_evasion_needs_its_label() {
    let (cases, errors) = read(json!({"evasion_tests": [{"input": "x"}]}));
    assert!(cases.is_empty());
    assert_eq!(errors[0].code, "case-expected");
}

#[test]
fn a_misspelt_list_is_named() {
    let (_, warnings) = read(json!({"test_cases": {"true_negative": [{"input": "x"}]}}));
    assert_eq!(
        warnings[0].message,
        "A: the cases under `true_negative` are not run"
    );
}

#[test]
fn traffic_cases_are_numbered_last_and_are_no_part_of_the_definition() {
    let message = json!({"result": {"content": [{"type": "text", "text": "walrus"}]}});
    let case = json!({"messages": [message], "expected": "triggered"});
    let mut cases = json!({"traffic_cases": {"true_positives": [case], "evasion_tests": [case]}});
    cases["test_cases"] = json!({"true_positives": [{"input": "walrus"}]});
    let with_cases = engine(&[walrus(cases)]);
    let report = run(&with_cases);
    let mut seen = Vec::new();
    for result in report.cases() {
        seen.push((
            result.case.name(),
            result.case.log.is_some(),
            result.triggered(),
        ));
    }
    assert_eq!(
        seen,
        [
            ("true positive 1".into(), false, Some(true)),
            ("true positive 2".into(), true, Some(true)),
            ("evasion test 1".into(), true, Some(true)),
        ]
    );
    let rule = &with_cases.pack().rules()[0];
    assert_eq!(CaseKind::TruePositive.count_in(rule), 2);
    let without = engine(&[walrus(json!({}))]);
    assert_eq!(rule.definition(), without.pack().rules()[0].definition());
}
