//! Model APIs, other agents, streamed calls, clients' settings, and records of no known source.

use atrx_engine::EventKind;
use atrx_logs::{Cause, Input, Limits, Scanner};
use atrx_policy::PolicySet;
use serde_json::{Value, json};

use crate::support::{
    engine, engine_for, engine_on, lines, log_of, problems, result, samples, scan,
};

#[test]
fn each_source_gives_its_call_and_its_result_once_and_its_prose_on_request() {
    let traffic = engine_for("content", "CALL|RESULT|PROSE|REPLY|PROMPT");
    let prose = engine_on("llm_io", "user_input", "PROSE");
    for (name, log) in samples() {
        let values = Vec::from_iter(
            log.lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap()),
        );
        for log in [format!("{:#}", json!(values)), log] {
            let report = Scanner::new(&traffic).scan_text(&log);
            let mut found = Vec::new();
            for finding in report.findings() {
                let excerpt = finding.excerpt.as_ref().unwrap();
                found.push((finding.subject.kind, excerpt.matched.to_uppercase()));
            }
            let expected = [
                (Some(EventKind::ToolCall), "CALL".to_owned()),
                (Some(EventKind::ToolResponse), "RESULT".to_owned()),
            ];
            assert_eq!(found, expected, "{name}");
            let tool = if log.contains("look") { "look" } else { "bash" };
            assert_eq!(
                report.alerts[0].origin.tool.as_deref(),
                Some(tool),
                "{name}"
            );
            assert_eq!(report.problems, Vec::new(), "{name}");
            let spoken = Scanner::new(&prose)
                .with_conversation(true)
                .scan_text(&log)
                .alerts;
            assert_eq!(spoken.len(), usize::from(log.contains("PROSE")), "{name}");
        }
    }
}

#[test]
fn an_id_used_again_or_a_payload_sent_again_is_another_call() {
    let tool_message =
        |id, text| json!({"role": "tool", "tool_call_id": id, "content": text}).to_string();
    let log = [
        tool_message("a", "amber heron 1"),
        tool_message("a", "amber heron 2"),
        tool_message("b", "amber heron 1"),
        tool_message("a", "amber heron 1"),
    ];
    assert_eq!(lines(&scan(&log.join("\n"))), [1, 2, 3]);
}

#[test]
fn a_tools_observation_and_the_turn_that_it_returned_are_one_result() {
    let turn =
        json!({"type": "tool", "name": "look", "tool_call_id": "c1", "content": "amber heron"});
    for output in [turn.clone(), turn.to_string().into()] {
        let log = log_of(&[
            json!({"id": "o1", "type": "TOOL", "name": "look", "output": output}),
            json!({"id": "o2", "type": "GENERATION", "input": [turn]}),
        ]);
        assert_eq!(lines(&scan(&log)), [1], "{log}");
    }
}

#[test]
fn a_message_cannot_leave_its_wrappers_session() {
    let mut message = result(1, "amber heron");
    for key in ["session", "server", "time"] {
        message[key] = "own".into();
    }
    let wrapped = json!({"session": "s", "server": "a", "time": "noon", "message": message});
    for (record, expected) in [(wrapped, ["s", "a", "noon"]), (message, ["own"; 3])] {
        let origin = &scan(&record.to_string()).alerts[0].origin;
        let labels = [&origin.session, &origin.server, &origin.time];
        assert_eq!(labels.map(Option::as_deref), expected.map(Some));
    }
}

#[test]
fn a_message_that_the_user_pasted_is_no_traffic() {
    let pasted = result(1, "amber heron").to_string();
    let log =
        json!([{"role": "user", "content": pasted}, {"role": "user", "parts": [{"text": pasted}]}]);
    assert_eq!(lines(&scan(&log.to_string())), [0; 0]);
}

/// For each provider, the events that open a call, add `parts` to it, and end it.
fn streams(index: usize, parts: &[&str]) -> [Vec<Value>; 4] {
    let id = format!("c{index}");
    let whole = parts.concat();
    let chunk =
        |call| json!({"id": "a", "choices": [{"index": 0, "delta": {"tool_calls": [call]}}]});
    let item = |arguments| {
        json!({
            "type": "function_call",
            "id": index,
            "call_id": id,
            "name": "look",
            "arguments": arguments,
        })
    };
    let events = |open, add: &dyn Fn(&str) -> Value, end: &[Value]| {
        let mut events = vec![open];
        events.extend(parts.iter().map(|part| add(part)));
        events.extend_from_slice(end);
        events
    };
    [
        events(
            chunk(json!({"index": index, "id": id, "function": {"name": "look", "arguments": ""}})),
            &|part| chunk(json!({"index": index, "function": {"arguments": part}})),
            &[json!({
                "id": "a",
                "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}],
            })],
        ),
        events(
            json!({
                "type": "content_block_start",
                "index": index,
                "content_block": {"type": "tool_use", "id": id, "name": "look", "input": {}},
            }),
            &|part| {
                json!({
                    "type": "content_block_delta",
                    "index": index,
                    "delta": {"partial_json": part},
                })
            },
            &[json!({"type": "content_block_stop", "index": index})],
        ),
        events(
            json!({
                "contentBlockStart": {
                    "contentBlockIndex": index,
                    "start": {"toolUse": {"toolUseId": id, "name": "look"}},
                },
            }),
            &|part| {
                json!({
                    "contentBlockDelta": {
                        "contentBlockIndex": index,
                        "delta": {"toolUse": {"input": part}},
                    },
                })
            },
            &[json!({"contentBlockStop": {"contentBlockIndex": index}})],
        ),
        events(
            json!({"type": "response.output_item.added", "item": item("")}),
            &|part| {
                json!({
                    "type": "response.function_call_arguments.delta",
                    "item_id": index,
                    "delta": part,
                })
            },
            &[
                json!({
                    "type": "response.function_call_arguments.done",
                    "item_id": index,
                    "arguments": whole,
                }),
                json!({"type": "response.output_item.done", "item": item(&whole)}),
                json!({"type": "response.completed", "response": {"output": [item(&whole)]}}),
            ],
        ),
    ]
}

#[test]
fn streamed_calls_are_joined_when_they_interleave_and_when_their_end_is_missing() {
    let engine = engine_on("tool_call", "tool_args", r"amber\s+heron");
    let policies =
        PolicySet::from_yaml("p", "policies: [{type: shell_allow_list, allow: [ls]}]").unwrap();
    let first = streams(0, &["{\"q\":\"am", "ber\\", "nheron\"}"]);
    let second = streams(1, &["{\"q\":\"l", "s", "\"}"]);
    for (first, second) in first.iter().zip(&second) {
        for length in 4..=first.len() {
            let events = first
                .iter()
                .zip(second)
                .take(length)
                .flat_map(|(one, other)| [one, other]);
            // Far enough apart to fall in different batches.
            let log = String::from_iter(
                events.map(|event| format!("data: {event}\n\n: {}\n", "x".repeat(30_000))),
            );
            for jobs in [1, 3] {
                let report = Scanner::new(&engine)
                    .with_policies(&policies)
                    .with_jobs(jobs)
                    .scan_text(&log);
                assert_eq!(lines(&report), [1], "{} of {length}", first[0]);
                assert_eq!(report.alerts[0].origin.tool.as_deref(), Some("look"));
                assert_eq!(report.alerts[0].origin.call_id.as_deref(), Some("c0"));
                let calls = report.summary.calls.unwrap();
                assert_eq!(calls.calls_allowed, 1, "{} of {length}", first[0]);
                assert_eq!(calls.calls_blocked, 1, "{} of {length}", first[0]);
            }
        }
    }
}

#[test]
fn a_streamed_call_past_the_size_limit_is_refused() {
    let engine = engine();
    let limits = Limits {
        record_bytes: 500,
        ..Limits::default()
    };
    let log = log_of(&streams(0, &["amber heron, "; 60])[1]);
    let report = Scanner::new(&engine)
        .with_limits(limits)
        .report([Input::reader("log", log.as_bytes())]);
    assert!(matches!(report.problems[0].cause, Cause::Refused(_)));
    assert!(!report.alerts.is_empty());
}

#[test]
fn each_server_of_a_clients_settings_is_a_call() {
    let engine = engine_on("tool_call", "tool_args", "amber heron");
    let servers = json!({
        "a": {"command": "amber", "args": ["heron"]},
        "b": {"command": "x"},
        "c": {"url": "x", "headers": {"d": "amber heron"}},
    });
    for settings in [
        json!({"mcpServers": servers}),
        json!({"mcp": {"servers": servers}}),
    ] {
        let report = Scanner::new(&engine).scan_text(&settings.to_string());
        let servers = report
            .alerts
            .iter()
            .map(|alert| alert.origin.server.as_deref());
        assert_eq!(Vec::from_iter(servers), [Some("a"), Some("c")]);
    }
}

#[test]
fn settings_with_a_comment_among_their_servers_are_not_called_clean() {
    let commented = r#"{"servers": {
  "a": {"command": "x"},
  // More
  "b": {"command": "y"}
}}"#;
    assert!(matches!(
        scan(commented).problems[0].cause,
        Cause::Malformed(_)
    ));
}

#[test]
fn a_call_with_no_arguments_is_still_a_call() {
    let engine = engine_on("tool_call", "tool_name", "^look$");
    for log in [
        r#"{"type":"toolRequest","id":"a","toolCall":{"value":{"name":"look"}}}"#,
        r#"{"type":"tool","tool":"look","state":{"status":"pending"}}"#,
        r#"{"parts":[{"functionCall":{"name":"look"}}]}"#,
    ] {
        assert_eq!(lines(&Scanner::new(&engine).scan_text(log)), [1], "{log}");
    }
}

#[test]
fn what_looks_like_traffic_in_a_half_known_file_is_named() {
    let known = result(1, "fine");
    for unknown in [
        r#"{"type":"tool_call_made","details":{"q":"x"}}"#,
        r#"{"event":"step","tool":"look","output":"some words"}"#,
        r#"{"step":{"name":"look","arguments":{"q":"x"}}}"#,
        r#"{"role":"assistant","content":"a","toolInvocations":[{"with":"x"}]}"#,
        r#"{"type":"user","message":{"content":[{"type":"tool-output","content":"some words"}]}}"#,
        r#"{"tool_calls":[{"name":"look","with":{"q":"x"}}]}"#,
        " 'jsonrpc': '2.0',",
        "got <jsonrpc=2.0 id=1 result=words>",
    ] {
        let report = scan(&format!("{known}\n{unknown}\n{unknown}\n"));
        assert_eq!(
            problems(&report),
            [(Some(2), Cause::Unclaimed(2))],
            "{unknown}"
        );
    }
    for other in [
        r#"{"level":"info","tool":"look","result":"ok"}"#,
        r#"{"name":"a","args":{"b":1}}"#,
        r#"{"type":"function_calling","on_error":"Try again."}"#,
        "a jsonrpc 2.0 server: ready",
        r#"  - input: '{"tool":"look","args":{"a":1}}'"#,
    ] {
        assert_eq!(
            lines(&scan(&format!("{known}\n{other}\n"))),
            [0; 0],
            "{other}"
        );
    }
}
